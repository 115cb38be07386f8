// The moments of a brick's cells, from population counts.
#pragma once

#include <cstdint>

#include "voxhood/detail/table/faces.hpp"
#include "voxhood/mass.hpp"

namespace voxhood::detail {

/// The cells whose coordinate within the brick, along an axis, has bit 0 or 1 set.
VOXHOOD_HD constexpr std::uint64_t cells_with_bit(int axis, int bit) {
  return cells_on(2 * axis) << (stride_of(axis) << bit) | cells_on(2 * axis + 1);
}

/// The sum of that coordinate over some cells.
VOXHOOD_HD inline std::int64_t sum_along(std::uint64_t cells, int axis) {
  return count_bits(cells & cells_with_bit(axis, 0)) + 2 * count_bits(cells & cells_with_bit(axis, 1));
}

/// The same for the product of two coordinates.
VOXHOOD_HD inline std::int64_t sum_along(std::uint64_t cells, int axis, int other_axis) {
  return sum_along(cells & cells_with_bit(axis, 0), other_axis) +
         2 * sum_along(cells & cells_with_bit(axis, 1), other_axis);
}

/// Of whole cells, at any level. `sign` is 1, or -1 to take them away.
VOXHOOD_HD inline Moments moments_of(BrickKey key, std::uint64_t cells, std::int64_t sign = 1) {
  // In half voxels, the cells' centres are `step` apart from `first` on. Sums over 64 of them need 51 bits.
  const std::int64_t side = std::int64_t{1} << 2 * key.level;
  const std::int64_t step = 2 * side;
  const Int3 corner = key.voxel(0);
  const std::int64_t first[3] = {2 * std::int64_t{corner.x} + side, 2 * std::int64_t{corner.y} + side,
                                 2 * std::int64_t{corner.z} + side};
  const std::int64_t count = count_bits(cells);
  const auto for_all_voxels = [&](std::int64_t sum) { return Wide::of(sign * sum, 6 * key.level); };
  const auto centers = [&](int a) { return count * first[a] + step * sum_along(cells, a); };
  const auto products = [&](int a, int b) {
    return first[a] * centers(b) + step * (first[b] * sum_along(cells, a) + step * sum_along(cells, a, b));
  };
  // The variance of a cell's voxels about its centre.
  const std::int64_t spread = (side * side - 1) / 3;
  Moments moments{};
  moments.sums[0] = for_all_voxels(count);
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    moments.sums[1 + axis] = for_all_voxels(centers(axis));
    moments.sums[4 + axis] = for_all_voxels(products(axis, axis) + count * spread);
    moments.sums[7 + axis] = for_all_voxels(products(axis, (axis + 1) % 3));
  }
  return moments;
}

}  // namespace voxhood::detail
