// A brick is 4x4x4 cells, stored as a key and a 64-bit mask. At level 0 the cells are voxels; at level
// k + 1 they are the bricks of level k. One brick of the top level covers the whole coordinate range.
#pragma once

#include <cstdint>

#include "voxhood/detail/mixing.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood::detail {

/// A brick's place in the table's order: its hash above the rest of its key.
using Order = std::uint64_t;
inline constexpr Order kEmptyOrder = ~Order{0};

VOXHOOD_HD constexpr std::uint32_t hash_in(Order order) { return static_cast<std::uint32_t>(order >> 32); }

inline constexpr std::uint32_t kLevels = 11;
static_assert(1 << 2 * kLevels == 2 * kCoordinateLimit);

/// A cell's bit in its brick's mask, from the cell's coordinates at that level.
VOXHOOD_HD constexpr std::uint32_t cell_index(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  return (x & 3) | (y & 3) << 2 | (z & 3) << 4;
}

VOXHOOD_HD constexpr std::uint32_t cell_index(Int3 voxel) {
  return cell_index(static_cast<std::uint32_t>(voxel.x), static_cast<std::uint32_t>(voxel.y),
                    static_cast<std::uint32_t>(voxel.z));
}

/// Coordinates count bricks of this level from the lowest corner of the range, in 20 bits at most.
struct BrickKey {
  std::uint32_t x;
  std::uint32_t y;
  std::uint32_t z;
  std::uint32_t level;

  /// The level-0 brick of a voxel within the coordinate range.
  VOXHOOD_HD static constexpr BrickKey of_voxel(Int3 voxel) {
    return {static_cast<std::uint32_t>(voxel.x + kCoordinateLimit) >> 2,
            static_cast<std::uint32_t>(voxel.y + kCoordinateLimit) >> 2,
            static_cast<std::uint32_t>(voxel.z + kCoordinateLimit) >> 2, 0};
  }

  /// The inverse of order().
  VOXHOOD_HD static constexpr BrickKey of_order(Order order) {
    const auto high = static_cast<std::uint32_t>(order);
    const std::uint32_t low = unmix(hash_in(order)) ^ scramble(high);
    return {low & 0xfffff, low >> 20 | (high & 0xff) << 12, high >> 8 & 0xfffff, high >> 28};
  }

  /// The hash above the key's high word. That determines the key, so slots store nothing else of it.
  /// No level is 15, so no order is kEmptyOrder.
  [[nodiscard]] VOXHOOD_HD constexpr Order order() const {
    const std::uint32_t low = x | y << 20;
    const std::uint32_t high = y >> 12 | z << 8 | level << 28;
    return Order{mix(low ^ scramble(high))} << 32 | high;
  }

  [[nodiscard]] VOXHOOD_HD constexpr BrickKey parent() const { return {x >> 2, y >> 2, z >> 2, level + 1}; }

  [[nodiscard]] VOXHOOD_HD constexpr std::uint64_t bit_in_parent() const {
    return std::uint64_t{1} << cell_index(x, y, z);
  }

  /// The voxel at a cell of a level-0 brick.
  [[nodiscard]] VOXHOOD_HD constexpr Int3 voxel(std::uint32_t cell) const {
    return {static_cast<std::int32_t>(x << 2 | (cell & 3)) - kCoordinateLimit,
            static_cast<std::int32_t>(y << 2 | (cell >> 2 & 3)) - kCoordinateLimit,
            static_cast<std::int32_t>(z << 2 | cell >> 4) - kCoordinateLimit};
  }

 private:
  VOXHOOD_HD static constexpr std::uint32_t scramble(std::uint32_t high) {
    const std::uint32_t product = (high ^ high >> 8) * 0x9e3779b1U;
    return product ^ product >> 15;
  }
};

struct alignas(16) BrickSlot {
  Order order = kEmptyOrder;
  std::uint64_t mask = 0;

  [[nodiscard]] VOXHOOD_HD constexpr bool is_empty() const { return order == kEmptyOrder; }

  /// The mask of a level-0 brick; zero for coarser bricks and empty slots.
  [[nodiscard]] VOXHOOD_HD constexpr std::uint64_t voxel_mask() const {
    return static_cast<std::uint32_t>(order) >> 28 == 0 ? mask : 0;
  }
};

}  // namespace voxhood::detail
