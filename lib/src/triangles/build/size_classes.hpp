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

/// Up to kSeats random triangles whose sizes lie within a factor of four.
struct SizeClass {
  static constexpr std::uint32_t kSeats = 32;

  std::uint64_t seats[kSeats];  ///< A triangle's hash and its size, or zero.

  /// Its size is 0 for an empty seat.
  [[nodiscard]] VOXHOOD_HD SizedTriangle member(std::uint32_t seat) const {
    return {unmix(static_cast<std::uint32_t>(seats[seat] >> 32)),
            with_same_bits<float>(static_cast<std::uint32_t>(seats[seat]))};
  }
};

/// All zeros for none.
class SizeClasses {
 public:
  /// Any number of threads may add at once. `total` is the number of all triangles.
  VOXHOOD_HD void add(SizedTriangle member, std::uint32_t total) {
    const std::uint32_t hash = mix(member.triangle);
    if (scale_hash(hash, total) >= kSamples) return;
    const std::uint32_t own = class_of(member.size);
    atomic_add(counts_[own], 1U);
    atomic_max(classes_[own].seats[hash % SizeClass::kSeats],
               std::uint64_t{hash} << 32 | with_same_bits<std::uint32_t>(member.size));
    if (atomic_load(from_smallest_) < kClasses - own) atomic_max(from_smallest_, kClasses - own);
  }

  /// The fullest class up to that of `size`; null if none has many triangles.
  [[nodiscard]] VOXHOOD_HD const SizeClass* fullest_up_to(float size, std::uint32_t total) const {
    constexpr std::uint32_t kMany = 32;
    std::uint32_t most = (kMany - 1) / divide_up(total, kSamples);
    const SizeClass* fullest = nullptr;
    for (std::uint32_t next = kClasses - from_smallest_; next <= class_of(size); ++next) {
      if (counts_[next] <= most) continue;
      most = counts_[next];
      fullest = classes_ + next;
    }
    return fullest;
  }

 private:
  static constexpr std::uint32_t kClasses = 128;
  static constexpr std::uint32_t kSamples = 2048;

  VOXHOOD_HD static std::uint32_t class_of(float size) { return with_same_bits<std::uint32_t>(size) >> 24; }

  SizeClass classes_[kClasses];
  std::uint32_t counts_[kClasses];
  std::uint32_t from_smallest_;  ///< How many classes there are from the smallest that is not empty.
};

}  // namespace voxhood::detail::triangles
