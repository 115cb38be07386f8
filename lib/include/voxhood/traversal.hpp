// A top-down traversal of a grid's levels that your code steers, for queries that the library lacks. One
// thread runs it: in a kernel, or on the host for a CPU grid.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/traversal_action.hpp"

namespace voxhood {

/// A cube of 1, 4, 16, 64... voxels a side, some of which are set.
struct GridCell {
  Int3 min_voxel;
  std::int32_t side;  ///< In voxels; 1 for a voxel itself.
  Box box;            ///< In world space.
  bool is_full;  ///< All its voxels are set. True for a voxel; a larger cell may be full without saying so.
};

struct Traversal {
  /// Only cells that meet or touch this box, in world space, are visited. Its sides may be infinite.
  Box within{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};

  /// Cells along any line in this direction are visited front to back.
  Double3 direction{};

  /// With a filter, a cell larger than a voxel may turn out to be empty.
  InstanceFilter filter{};
};

/// Calls visit(const GridCell&) depth first; it returns a TraversalAction. If it enters every cell, each set
/// voxel is visited once. Nothing is visited if `traversal.within` has a NaN, or its min exceeds its max.
template <class Visitor>
VOXHOOD_HD void traverse(const GridView& grid, Visitor visit, const Traversal& traversal = {}) {
  const GridSpace& space = grid.space();
  const detail::Aabb within{detail::to_voxels(space, traversal.within.min),
                            detail::to_voxels(space, traversal.within.max)};
  for (int axis = 0; axis < 3; ++axis) {
    const bool is_in_order = within.low[axis] <= within.high[axis];
    if (!is_in_order) return;
  }
  detail::walk_cubes(
      detail::VoxelTree(grid, traversal.filter), within, detail::Vec::of(traversal.direction),
      [&](const detail::Cube& cube, bool is_full) {
        const detail::Aabb box = cube.box();
        return visit(GridCell{cube.low,
                              1 << 2 * cube.level,
                              {detail::to_world(space, box.low), detail::to_world(space, box.high)},
                              is_full});
      });
}

}  // namespace voxhood
