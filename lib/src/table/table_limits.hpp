#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

/// How large a table of up to `capacity` bricks can get.
struct TableLimits {
  /// Probes never wrap, so the last buckets push their entries past the end. At load 0.99 the chance that
  /// they need more than this is about 1e-9; it is then reported as an overflow.
  static constexpr std::uint32_t kTailSlots = 1024;

  std::uint32_t capacity;
  bool has_index;
  double load_factor;
  std::uint32_t spare_bricks = 0;  ///< For edits in place. If not zero, the table also gets all tail slots.
  bool has_blocks = false;         ///< Whether its bricks are a field's, which have all their voxels set.

  /// The elements that a brick of capacity gives each layer.
  [[nodiscard]] VOXHOOD_HD std::uint32_t indices_per_brick() const { return has_blocks ? 64 : 16; }

  [[nodiscard]] VOXHOOD_HD std::uint32_t buckets_for(std::uint32_t bricks) const {
    return static_cast<std::uint32_t>(
        std::ceil(smaller(bricks + spare_bricks, capacity) / (load_factor * kBucketSlots)));
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t max_buckets() const { return buckets_for(capacity); }
  [[nodiscard]] VOXHOOD_HD std::uint32_t max_slots() const {
    return max_buckets() * kBucketSlots + kTailSlots;
  }
  [[nodiscard]] std::size_t bytes() const { return table_bytes(max_buckets(), max_slots(), has_index); }
  [[nodiscard]] VOXHOOD_HD std::size_t max_indices() const {
    return smaller<std::size_t>(std::size_t{capacity} * indices_per_brick(), kNoIndex);
  }

  /// A capacity whose table has this many slots.
  [[nodiscard]] VOXHOOD_HD std::uint32_t capacity_for_slots(std::uint32_t slots) const {
    return static_cast<std::uint32_t>(std::ceil(slots * load_factor));
  }

  /// Exceeds every grid's capacity if the indices would not fit in 32 bits.
  [[nodiscard]] VOXHOOD_HD std::uint64_t capacity_for_indices(std::uint64_t indices) const {
    return indices < kNoIndex ? divide_up<std::uint64_t>(indices, indices_per_brick()) : indices;
  }
};

}  // namespace voxhood::detail
