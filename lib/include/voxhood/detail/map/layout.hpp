#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <string>

#include "voxhood/detail/map/table.hpp"
#include "voxhood/detail/table/slot_locks.hpp"
#include "voxhood/error.hpp"

namespace voxhood::detail {

inline void check_load_factor(double load_factor) {
  if (std::isnan(load_factor) || load_factor < 0.05 || load_factor > 1) {
    throw Error("the load factor is " + std::to_string(load_factor) + "; it must be from 0.05 to 1");
  }
}

/// The sizes of a map's block: its state, guide words, slots and locks, in that order.
struct MapLayout {
  static constexpr std::size_t kMaxSlots = std::size_t{1} << 31;
  static constexpr std::uint32_t kWidestBucket = 16;
  static constexpr double kMaxSparseLoad = 0.75;

  /// Past this many bytes of slots, or of guide words, few caches hold them, and buckets widen. These do not
  /// come from the device, since a table's bytes must be the same on all.
  static constexpr std::size_t kLargeSlotBytes = 24 << 20;
  static constexpr std::size_t kLargeGuideBytes = 14 << 20;

  TableShape shape{};
  bool is_sparse;
  std::uint32_t longest_probe = 0;
  std::uint32_t slot_count = 0;
  std::uint32_t listing_stride = 0;
  std::size_t slots_offset = 0;
  std::size_t locks_offset = 0;
  std::size_t bytes = 0;

  MapLayout(std::size_t capacity, double load_factor, std::size_t slot_bytes)
      : is_sparse(load_factor <= kMaxSparseLoad) {
    check_load_factor(load_factor);
    const double wanted = larger(std::ceil(static_cast<double>(capacity) / load_factor), 1.0);
    if (wanted > kMaxSlots) {
      throw Error("a capacity of " + std::to_string(capacity) + " at this load factor is past the limit of " +
                  std::to_string(kMaxSlots) + " slots");
    }
    const auto home_slots = static_cast<std::uint32_t>(wanted);
    shape.bucket_slots = sector_slots(slot_bytes);
    if (!is_sparse) {
      while (shape.bucket_slots < kWidestBucket &&
             home_slots / shape.bucket_slots * sizeof(std::uint32_t) > kLargeGuideBytes) {
        shape.bucket_slots += 2;
      }
    } else if (home_slots > kLargeSlotBytes / slot_bytes) {
      shape.bucket_slots *= 2;  // One access to memory.
    }
    shape.buckets = divide_up(home_slots, shape.bucket_slots);
    // In a table with no slot to spare, a good hash exceeds 4 sqrt(n) less than once in 10^11 builds.
    longest_probe =
        static_cast<std::uint32_t>(smaller(static_cast<double>(capacity), 1024 + 4 * std::sqrt(capacity)));
    slot_count =
        divide_up(shape.buckets * shape.bucket_slots + longest_probe + 1, kWidestGroup) * kWidestGroup;
    // Steps of the golden ratio spread any stretch of them evenly.
    const std::uint32_t groups = slot_count / kWidestGroup;
    listing_stride = static_cast<std::uint32_t>(groups / std::numbers::phi);
    while (std::gcd(listing_stride, groups) != 1) ++listing_stride;
    slots_offset = sizeof(MapState) + divide_up<std::size_t>(shape.buckets * sizeof(std::uint32_t), 64) * 64;
    locks_offset = slots_offset + slot_count * slot_bytes;
    bytes = locks_offset + divide_up(slot_count, kSlotsPerLock) * sizeof(std::uint32_t);
  }

  /// A large GPU's L2 cache has two halves, which may each hold a copy of a line.
  [[nodiscard]] bool fits_cache(std::size_t cache_bytes) const {
    return locks_offset - slots_offset <= cache_bytes / 2;
  }
};

}  // namespace voxhood::detail
