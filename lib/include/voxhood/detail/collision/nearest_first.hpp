// A search that always enters a brick's nearest cell first, so that it soon has a tight bound, and leaves a
// brick as soon as its nearest remaining cell is past that bound. It measures in single precision.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/table/nearest_cell.hpp"

namespace voxhood::detail {

/// Calls take(Cube, squared distance) for full cubes whose squared distance is below the bound, and takes
/// what it returns as the new bound. The range must hold all such cubes, and not be empty.
template <class Tree, class Take>
VOXHOOD_HD void search_nearest_first(const Tree& tree, const AnchoredPoint& center, const VoxelRange& range,
                                     float bound, Take take) {
  // The bricks that cover the range are taken as the cells of one more brick, which need not be aligned.
  const TopBricks tops = TopBricks::covering(range, /*visits_bricks=*/false);
  const std::uint32_t top = tops.lowest.level + 1;
  BrickKey first = tops.lowest;  // The current brick's lowest cell, as a brick; its level is unused.
  std::uint32_t level = top;
  std::uint64_t above[kLevels + 1];
  std::uint64_t left = tops.cells;
  while (true) {
    const auto voxel_of = [&](const Ints& cell) {
      return (Ints::of(first) + cell) * (1 << 2 * level) - Ints::all(kCoordinateLimit);
    };
    const NearestCell nearest =
        nearest_cell(left, center.corner_of(voxel_of({})), static_cast<float>(1 << 2 * level), center.offset);
    if (nearest.squared_distance < bound) {
      const Ints cell = cell_offset(nearest.cell);
      const auto at = Triple<std::uint32_t>::of(Ints::of(first) + cell);
      const BrickKey key{at.x, at.y, at.z, level - 1};
      Node below{kAllCells, true};
      if (level > 0) below = level == top ? tree.node(key) : tree.child(key);
      left ^= std::uint64_t{1} << nearest.cell;
      if (!below.is_full) {
        above[level--] = left;
        first = key.child(0);
        left = below.cells;
        continue;
      }
      bound = take(Cube{voxel_of(cell), level}, nearest.squared_distance);
      // The brick's other cells are no nearer, but a bound with some slack may still admit them.
      if (nearest.squared_distance < bound && left != 0) continue;
    }
    do {
      if (level == top) return;
      left = above[++level];
      first = {first.x >> 4 << 2, first.y >> 4 << 2, first.z >> 4 << 2, 0};
      if (level == top) first = tops.lowest;
    } while (left == 0);
  }
}

}  // namespace voxhood::detail
