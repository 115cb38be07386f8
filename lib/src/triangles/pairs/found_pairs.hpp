// The pairs that a search has found. Threads append them in any order, and a sort then fixes it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "exec/add_together.hpp"
#include "triangles/pairs/features.hpp"
#include "voxhood/detail/exec/on_backend.hpp"

#ifdef __CUDACC__
#include <cub/device/device_merge_sort.cuh>
#endif

namespace voxhood::detail::triangles {

/// Two triangles' numbers, or two features as kind << 31 | triangle << 2 | corner. All ones sort last.
struct FoundPair {
  std::uint32_t first;
  std::uint32_t second;
  float time;

  VOXHOOD_HD static FoundPair of(const Features& features, float time) {
    const auto pack = [](CornerName name) { return name.triangle << 2 | name.corner; };
    return {static_cast<std::uint32_t>(features.kind) << 31 | pack(features.first), pack(features.second),
            time};
  }

  [[nodiscard]] VOXHOOD_HD Features features() const {
    const auto unpack = [](std::uint32_t bits) { return CornerName{bits << 1 >> 3, bits & 3}; };
    return {static_cast<FeatureKind>(first >> 31), unpack(first), unpack(second)};
  }
};

struct ComesBefore {
  VOXHOOD_HD bool operator()(const FoundPair& a, const FoundPair& b) const {
    return a.first != b.first ? a.first < b.first : a.second < b.second;
  }
};

struct FoundPairs {
  FoundPair* pairs;
  std::size_t capacity;
  std::uint64_t* count;  ///< It goes on beyond the capacity.

  VOXHOOD_HD void add(const FoundPair& pair) const {
    if (const std::uint64_t position = reserve_together(*count, 1); position < capacity) {
      pairs[position] = pair;
    }
  }

  /// None unless all fit.
  [[nodiscard]] VOXHOOD_HD std::size_t listed() const { return *count <= capacity ? *count : 0; }
};

inline std::size_t sort_found_bytes(Cpu /*cpu*/, std::size_t /*capacity*/) { return 0; }

inline void sort_found(Cpu /*cpu*/, const FoundPairs& found, std::span<std::byte> /*scratch*/) {
  std::sort(found.pairs, found.pairs + found.listed(), ComesBefore{});
}

#ifdef __CUDACC__
/// It sorts the whole capacity, whose unused part must hold ones. Without scratch, CUB only returns how
/// much it needs.
inline std::size_t sort_found(Gpu on, const FoundPairs& found, std::span<std::byte> scratch) {
  std::size_t bytes = scratch.size();
  gpu::check(
      cub::DeviceMergeSort::SortKeys(scratch.data(), bytes, found.pairs,
                                     static_cast<std::uint32_t>(found.capacity), ComesBefore{}, on.stream),
      "sort the pairs");
  return bytes;
}

inline std::size_t sort_found_bytes(Gpu on, std::size_t capacity) {
  return sort_found(on, {nullptr, capacity, nullptr}, {});
}
#endif

}  // namespace voxhood::detail::triangles
