// A walk down a grid's levels that your own code steers, for queries that the library does not have. One
// thread runs it: in a kernel, or on the host for a grid on the CPU.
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
  bool is_full;  ///< All of its voxels are set. A voxel is full; a larger cell may be so without saying it.
};

struct Traversal {
  /// Only cells that meet or touch this box, in world space, are visited. Its sides may be infinite.
  Box within{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}};

  /// The cells that a line in this direction meets come in its order, front to back.
  Double3 direction{};

  /// With a filter, a cell that is no voxel may turn out to be empty.
  InstanceFilter filter{};
};

/// Calls visit(const GridCell&), which returns a TraversalAction, depth first. Entering every cell reaches
/// each set voxel once. A box with a NaN, or whose min is past its max, meets nothing.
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
