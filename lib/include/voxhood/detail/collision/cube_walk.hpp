// Descends through the set cells that meet a box.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/voxel_tree.hpp"
#include "voxhood/traversal_action.hpp"

namespace voxhood::detail {

/// The voxels of a grid's bounds that touch a box, with both corners included.
struct VoxelRange {
  Int3 low;
  Int3 high;
  bool is_empty;

  template <class Tree>
  VOXHOOD_HD static VoxelRange touching(const Tree& tree, const Aabb& box) {
    const Aabb bounds = tree.bounds();
    if (tree.is_empty() || largest(box.low - bounds.high) > 0 || largest(bounds.low - box.high) > 0) {
      return {{}, {}, true};
    }
    return {bounds.voxel_near(Vec::from([&](int axis) { return std::ceil(box.low[axis]) - 1; })),
            bounds.voxel_near(box.high), false};
  }

  VOXHOOD_HD static VoxelRange of(const Cube& cube) {
    return {cube.low, Ints::of(cube.low) + Ints::all((1 << 2 * cube.level) - 1), false};
  }

  VOXHOOD_HD static VoxelRange bounds_of(const VoxelTree& tree) {
    return {tree.table().lowest_voxel(), tree.table().highest_voxel(), tree.is_empty()};
  }

  /// The part that lies within a grid's bounds.
  [[nodiscard]] VOXHOOD_HD VoxelRange within(const VoxelTree& tree) const {
    const VoxelRange bounds = bounds_of(tree);
    const Ints first =
        Ints::from([&, this](int axis) { return larger(Ints::of(low)[axis], Ints::of(bounds.low)[axis]); });
    const Ints last = Ints::from(
        [&, this](int axis) { return smaller(Ints::of(high)[axis], Ints::of(bounds.high)[axis]); });
    return {first, last, is_empty || bounds.is_empty || (first - last).largest() > 0};
  }

  [[nodiscard]] VOXHOOD_HD Aabb box() const { return {corner_of(low), corner_of(high) + Vec::all(1)}; }

  /// The brick must meet the range.
  [[nodiscard]] VOXHOOD_HD std::uint64_t cells_of(BrickKey key) const {
    const Int3 corner = key.voxel(0);
    const std::uint32_t shift = 2 * key.level;
    return cells_between<0>((low.x - corner.x) >> shift, (high.x - corner.x) >> shift) &
           cells_between<1>((low.y - corner.y) >> shift, (high.y - corner.y) >> shift) &
           cells_between<2>((low.z - corner.z) >> shift, (high.z - corner.z) >> shift);
  }
};

/// The cell of a mask that comes first in the order of cell ^ mirror.
VOXHOOD_HD inline std::uint32_t first_cell(std::uint64_t cells, std::uint32_t mirror) {
  if (mirror == 0) return lowest_bit(cells);
  const auto end = [&](std::uint64_t bits, std::uint32_t axis_bits) {
    return ((mirror & axis_bits) != 0 ? highest_bit(bits) : lowest_bit(bits));
  };
  const std::uint32_t slice = end(cells, 48) & 48;
  const std::uint32_t row = end(cells >> slice & 0xffff, 12) & 12;
  return slice + row + end(cells >> (slice + row) & 0xf, 3);
}

/// Returns false if the visitor stopped.
template <class Tree, class Visit>
VOXHOOD_HD bool walk_below(const Tree& tree, const VoxelRange& range, BrickKey key, std::uint32_t mirror,
                           Visit& visit) {
  const std::uint32_t top = key.level;
  const Node first = tree.node(key);
  std::uint64_t above[kLevels];
  std::uint64_t left = first.cells & range.cells_of(key);
  // The bricks below this level lie in a full cell.
  std::uint32_t full_below = first.is_full ? top + 1 : 0;
  while (true) {
    if (left == 0) {
      if (key.level == top) return true;
      key = key.parent();
      left = above[key.level];
      if (key.level >= full_below) full_below = 0;
      continue;
    }
    const std::uint32_t cell = first_cell(left, mirror);
    left ^= std::uint64_t{1} << cell;
    const Node below =
        key.level == 0 || key.level < full_below ? Node{kAllCells, true} : tree.child(key.child(cell));
    const TraversalAction action =
        below.cells == 0 ? TraversalAction::skip : visit(Cube{key.voxel(cell), key.level}, below.is_full);
    if (action == TraversalAction::stop) return false;
    if (action == TraversalAction::skip || key.level == 0) continue;
    if (below.is_full) full_below = larger(full_below, key.level);
    above[key.level] = left;
    key = key.child(cell);
    left = below.cells & range.cells_of(key);
  }
}

/// Up to 2x2x2 bricks of one level that cover a range.
struct TopBricks {
  BrickKey lowest;
  std::uint64_t cells;  ///< A mask whose cell 0 is the lowest brick.

  /// With `visits_bricks`, the level is at least 1.
  VOXHOOD_HD static TopBricks covering(const VoxelRange& range, bool visits_bricks) {
    BrickKey low = BrickKey::of_voxel(range.low);
    BrickKey high = BrickKey::of_voxel(range.high);
    while (high.x - low.x > 1 || high.y - low.y > 1 || high.z - low.z > 1 ||
           (visits_bricks && low.level == 0)) {
      low = low.parent();
      high = high.parent();
    }
    return {low, cells_between<0>(0, static_cast<int>(high.x - low.x)) &
                     cells_between<1>(0, static_cast<int>(high.y - low.y)) &
                     cells_between<2>(0, static_cast<int>(high.z - low.z))};
  }
};

/// As walk_cubes, for a range within the bounds. Cells come in the order of cell ^ mirror.
template <class Tree, class Visit>
VOXHOOD_HD void walk_range(const Tree& tree, const VoxelRange& range, Visit visit, std::uint32_t mirror = 0,
                           bool visits_bricks = false) {
  if (range.is_empty) return;
  const TopBricks tops = TopBricks::covering(range, visits_bricks);
  const BrickKey low = tops.lowest;
  for (std::uint64_t left = tops.cells; left != 0;) {
    const std::uint32_t top = first_cell(left, mirror);
    left ^= std::uint64_t{1} << top;
    if (!walk_below(tree, range, {low.x + (top & 3), low.y + (top >> 2 & 3), low.z + (top >> 4), low.level},
                    mirror, visit)) {
      return;
    }
  }
}

/// Calls visit(Cube, bool is_full) for the cubes that hold voxels near the box, and for the children of each
/// cube that `visit` enters. A cube that is not full may turn out to be empty. Cubes along a line in
/// `direction` come roughly front to back. For a small box the walk starts at the voxels, unless
/// `visits_bricks`.
template <class Tree, class Visit>
VOXHOOD_HD void walk_cubes(const Tree& tree, const Aabb& box, const Vec& direction, Visit visit,
                           bool visits_bricks = false) {
  const std::uint32_t mirror =
      cell_index(direction[0] < 0 ? 3U : 0U, direction[1] < 0 ? 3U : 0U, direction[2] < 0 ? 3U : 0U);
  walk_range(tree, VoxelRange::touching(tree, box), visit, mirror, visits_bricks);
}

}  // namespace voxhood::detail
