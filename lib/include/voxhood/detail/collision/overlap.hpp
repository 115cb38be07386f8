#pragma once

#include <cstdint>

#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/collision/in_voxels.hpp"
#include "voxhood/detail/visit.hpp"

namespace voxhood::detail {

template <class Convex>
VOXHOOD_HD bool meets(const Convex& shape, const Aabb& box) {
  return shape.gap_to(box).distance <= 0;
}

template <class Convex>
VOXHOOD_HD bool encloses(const Convex& shape, const Aabb& box) {
  for (int corner = 0; corner < 8; ++corner) {
    if (!shape.contains(box.corner(corner))) return false;
  }
  return true;
}

/// Calls visit(Cube) for the full cubes that a shape meets. `visit` returns a TraversalAction.
template <class Tree, class Convex, class Visit>
VOXHOOD_HD void walk_overlaps(const Tree& tree, const Convex& shape, Visit visit) {
  if (!shape.is_valid()) return;
  walk_cubes(tree, shape.bounds(), {}, [&](const Cube& cube, bool is_full) {
    if (!meets(shape, cube.box())) return TraversalAction::skip;
    return is_full ? visit(cube) : TraversalAction::enter;
  });
}

template <class Tree, class Convex>
VOXHOOD_HD bool overlaps(const Tree& tree, const Convex& shape) {
  bool is_met = false;
  walk_overlaps(tree, shape, [&](const Cube& /*cube*/) {
    is_met = true;
    return TraversalAction::stop;
  });
  return is_met;
}

template <class Convex>
VOXHOOD_HD std::uint64_t count_overlaps(const VoxelTree& tree, const Convex& shape) {
  if (!shape.is_valid() || tree.is_empty()) return 0;
  if (!tree.is_filtered() && encloses(shape, tree.bounds())) return tree.table().voxel_count();
  std::uint64_t count = 0;
  walk_cubes(tree, shape.bounds(), {}, [&](const Cube& cube, bool is_full) {
    const bool is_enclosed = cube.level > 0 && encloses(shape, cube.box());
    if (!is_enclosed && !meets(shape, cube.box())) return TraversalAction::skip;
    const bool counts_whole = is_enclosed && (is_full || cube.level == 1);
    if (cube.level > 0 && !counts_whole) return TraversalAction::enter;
    count +=
        is_full ? voxels_in_cell(cube.level) : count_bits(tree.child(BrickKey::of_voxel(cube.low)).cells);
    return TraversalAction::skip;
  });
  return count;
}

template <class Convex, class Visit>
VOXHOOD_HD void for_each_overlap(const VoxelTree& tree, const Convex& shape, Visit& visit) {
  walk_overlaps(tree, shape, [&](const Cube& cube) {
    if (cube.level > 0) return TraversalAction::enter;
    return goes_on_after(visit, cube.low) ? TraversalAction::skip : TraversalAction::stop;
  });
}

}  // namespace voxhood::detail
