// A histogram of a sample of the triangles' sizes. The mean size hides fine cloth among many huge triangles,
// and this finds it.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/table/mixing.hpp"

namespace voxhood::detail::triangles {

struct SizedTriangle {
  std::uint32_t triangle;
  float size;
};

/// All zeros for none. Each class spans a factor of four.
class SizeClasses {
 public:
  /// Any number of threads may add at once. `total` is the number of all triangles.
  VOXHOOD_HD void add(SizedTriangle member, std::uint32_t total) {
    const std::uint32_t hash = mix(member.triangle);
    if (scale_hash(hash, total) >= kSamples) return;
    const std::uint32_t own = class_of(member.size);
    atomic_add(counts_[own], 1U);
    atomic_max(members_[own], std::uint64_t{hash} << 32 | with_same_bits<std::uint32_t>(member.size));
    if (atomic_load(from_smallest_) < kClasses - own) atomic_max(from_smallest_, kClasses - own);
  }

  /// A random member of the fullest class up to that of `size`. Its size is 0 if no class has many triangles.
  [[nodiscard]] VOXHOOD_HD SizedTriangle common_up_to(float size, std::uint32_t total) const {
    constexpr std::uint32_t kMany = 32;
    std::uint32_t most = (kMany - 1) / divide_up(total, kSamples);
    std::uint64_t member = 0;
    for (std::uint32_t next = kClasses - from_smallest_; next <= class_of(size); ++next) {
      if (counts_[next] <= most) continue;
      most = counts_[next];
      member = members_[next];
    }
    return {unmix(static_cast<std::uint32_t>(member >> 32)),
            with_same_bits<float>(static_cast<std::uint32_t>(member))};
  }

 private:
  static constexpr std::uint32_t kClasses = 128;
  static constexpr std::uint32_t kSamples = 2048;

  VOXHOOD_HD static std::uint32_t class_of(float size) { return with_same_bits<std::uint32_t>(size) >> 24; }

  std::uint64_t members_[kClasses];  ///< The hash of a triangle, and its size.
  std::uint32_t counts_[kClasses];
  std::uint32_t from_smallest_;  ///< How many classes there are from the smallest that is not empty.
};

}  // namespace voxhood::detail::triangles
