// A brick is 4x4x4 cells, stored as a key and a 64-bit mask. At level 0 the cells are voxels; at level
// k + 1 they are the bricks of level k. One brick of the top level covers the whole coordinate range.
#pragma once

#include <cstdint>
#include <type_traits>

#include "voxhood/detail/table/mixing.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood::detail {

/// A brick's sort key in the table: its hash in the high 32 bits, and the high word of its key below.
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

inline constexpr std::uint64_t kAllCells = ~std::uint64_t{0};

/// The 32 bits of a mask from cell `first` on, with that cell in the lowest bit.
VOXHOOD_HD inline std::uint32_t cells_from(std::uint64_t cells, std::uint32_t first) {
#ifdef __CUDA_ARCH__
  // One instruction. The compiler would shift the bit that is tested instead, which takes four.
  std::uint32_t word = 0;
  asm("{ .reg .b64 wide; shr.u64 wide, %1, %2; cvt.u32.u64 %0, wide; }"
      : "=r"(word)
      : "l"(cells), "r"(first));
  return word;
#else
  return static_cast<std::uint32_t>(cells >> first);
#endif
}

VOXHOOD_HD inline bool has_cell(std::uint64_t cells, std::uint32_t cell) {
  return (cells_from(cells, cell) & 1) != 0;
}

template <class Visit>
VOXHOOD_HD void for_each_cell(std::uint64_t cells, Visit visit) {
  for (; cells != 0; cells &= cells - 1) visit(lowest_bit(cells));
}

/// How far apart in a mask the bits of neighbours along an axis are.
template <int Axis>
inline constexpr int kStride = 1 << 2 * Axis;

/// Multiplying by this repeats a brick's lowest slice along the axis.
template <int Axis>
inline constexpr std::uint64_t kExtrude =
    1 | 1ULL << kStride<Axis> | 1ULL << 2 * kStride<Axis> | 1ULL << 3 * kStride<Axis>;

/// The cells of the slices from `first` to `last` along an axis. That range must meet 0 to 3.
template <int Axis>
VOXHOOD_HD constexpr std::uint64_t cells_between(int first, int last) {
  // Unsigned wrap-around makes this right for the top slice too.
  using Word = std::conditional_t<Axis == 2, std::uint64_t, std::uint32_t>;
  const Word slices = (Word{1} << kStride<Axis> << kStride<Axis> * smaller(last, 3)) -
                      (Word{1} << kStride<Axis> * larger(first, 0));
  if constexpr (Axis == 0) return slices * kExtrude<1> * kExtrude<2>;
  if constexpr (Axis == 1) return slices * kExtrude<2>;
  return slices;
}

/// The voxels in a cell of this level, modulo 2^64.
VOXHOOD_HD constexpr std::uint64_t voxels_in_cell(std::uint32_t level) {
  return std::uint64_t{1} << 3 * level << 3 * level;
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

  /// The same from coordinates that count bricks from the grid's origin.
  VOXHOOD_HD static constexpr BrickKey of_brick(Int3 brick) {
    return of_voxel({brick.x * 4, brick.y * 4, brick.z * 4});
  }

  /// The inverse of order().
  VOXHOOD_HD static constexpr BrickKey of_order(Order order) {
    const auto high = static_cast<std::uint32_t>(order);
    const std::uint32_t low = unmix(hash_in(order)) ^ scramble(high);
    return {low & 0xfffff, low >> 20 | (high & 0xff) << 12, high >> 8 & 0xfffff, high >> 28};
  }

  /// The hash, followed by the key's high word. The two determine the key, so a slot stores nothing else of
  /// it. No level is 15, so no order equals kEmptyOrder.
  [[nodiscard]] VOXHOOD_HD constexpr Order order() const {
    const std::uint32_t low = x | y << 20;
    const std::uint32_t high = y >> 12 | z << 8 | level << 28;
    return Order{mix(low ^ scramble(high))} << 32 | high;
  }

  [[nodiscard]] VOXHOOD_HD constexpr BrickKey parent() const { return {x >> 2, y >> 2, z >> 2, level + 1}; }

  [[nodiscard]] VOXHOOD_HD constexpr bool is_in_range() const {
    return level < kLevels && (x | y | z) >> 2 * (kLevels - 1 - level) == 0;
  }

  [[nodiscard]] VOXHOOD_HD constexpr bool is_root() const { return level + 1 == kLevels; }
  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t cell_in_parent() const { return cell_index(x, y, z); }
  [[nodiscard]] VOXHOOD_HD constexpr std::uint64_t bit_in_parent() const {
    return std::uint64_t{1} << cell_in_parent();
  }

  /// The brick at a cell of a coarser one.
  [[nodiscard]] VOXHOOD_HD constexpr BrickKey child(std::uint32_t cell) const {
    return {x << 2 | (cell & 3), y << 2 | (cell >> 2 & 3), z << 2 | cell >> 4, level - 1};
  }

  /// The lowest voxel of a cell.
  [[nodiscard]] VOXHOOD_HD constexpr Int3 voxel(std::uint32_t cell) const {
    const auto coordinate = [&](std::uint32_t brick, std::uint32_t within) {
      return static_cast<std::int32_t>((brick << 2 | (within & 3)) << 2 * level) - kCoordinateLimit;
    };
    return {coordinate(x, cell), coordinate(y, cell >> 2), coordinate(z, cell >> 4)};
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

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t level() const {
    return static_cast<std::uint32_t>(order) >> 28;
  }

  /// The mask of a level-0 brick; zero for coarser bricks and empty slots.
  [[nodiscard]] VOXHOOD_HD constexpr std::uint64_t voxel_mask() const { return level() == 0 ? mask : 0; }
};

}  // namespace voxhood::detail
