// Sorts points or queries by bucket. The sort is stable, so the order is the same on every run.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "grid/locations.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"
#include "voxhood/detail/exec/sort.hpp"
#include "voxhood/detail/neighbors/buckets.hpp"

namespace voxhood::detail {

/// At least two buckets for each point, up to 2^31. The size depends on nothing else, so neither does the
/// sorted order.
inline BucketRing ring_for(std::size_t points) {
  const auto bits = static_cast<std::uint32_t>(std::countr_zero(std::bit_ceil(2 * points)));
  return {std::clamp(bits, BucketRing::kFewestBits, 31U)};
}

/// Positions and their groups.
struct GroupedPoints {
  Locations positions;
  const std::uint32_t* groups;  ///< Null if all are in group 0.

  [[nodiscard]] VOXHOOD_HD std::uint32_t group(std::size_t number) const {
    return groups != nullptr ? groups[number] : 0;
  }
};

class BucketSort {
 public:
  BucketSort(const Context& context, std::size_t count, BucketRing ring, ScratchLayout& layout)
      : count_(static_cast<std::uint32_t>(count)),
        ring_(ring),
        keys_(layout.take<std::uint32_t>(count)),
        numbers_(layout.take<std::uint32_t>(count)),
        scratch_(layout.take<std::byte>(sort_bytes<std::uint32_t>(context, count_))) {}

  [[nodiscard]] VOXHOOD_HD BucketRing ring() const { return ring_; }

  /// The bucket fills a key's high bits, since the sort can skip low ones.
  VOXHOOD_HD void put(std::uint32_t number, std::uint32_t bucket) const {
    keys_[number] = bucket << (32 - ring_.bits);
    numbers_[number] = number;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t bucket_in(std::uint32_t key) const {
    return key >> (32 - ring_.bits);
  }

  /// For a position that has no bucket. Many of them in one bucket would slow the queries that read it.
  VOXHOOD_HD void put_anywhere(std::uint32_t number) const { put(number, number & (ring_.size() - 1)); }

  void enqueue(const Context& context, std::uint32_t* sorted_keys, std::uint32_t* sorted_numbers) const {
    sort_pairs<std::uint32_t>(
        context, {keys_, numbers_, sorted_keys, sorted_numbers, count_, 32 - ring_.bits}, scratch_);
  }

 private:
  std::uint32_t count_;
  BucketRing ring_;
  std::uint32_t* keys_;
  std::uint32_t* numbers_;
  std::byte* scratch_;
};

}  // namespace voxhood::detail
