#pragma once

#include <cstdint>

#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/collision/in_voxels.hpp"

namespace voxhood::detail {

/// Calls visit(Cube) for the full cubes that a shape meets; it says what then.
template <class Convex, class Visit>
VOXHOOD_HD void walk_overlaps(const VoxelTree& tree, const Convex& shape, Visit visit) {
  if (!shape.is_sound()) return;
  walk_cubes(tree, shape.bounds(), {}, [&](const Cube& cube, bool is_full) {
    if (shape.gap_to(cube.box()).distance > 0) return Then::go_on;
    return is_full ? visit(cube) : Then::enter;
  });
}

template <class Convex>
VOXHOOD_HD bool encloses(const Convex& shape, const Aabb& box) {
  for (int corner = 0; corner < 8; ++corner) {
    if (!shape.contains(box.corner(corner))) return false;
  }
  return true;
}

template <class Convex>
VOXHOOD_HD bool overlaps(const VoxelTree& tree, const Convex& shape) {
  bool meets = false;
  walk_overlaps(tree, shape, [&](const Cube& /*cube*/) {
    meets = true;
    return Then::stop;
  });
  return meets;
}

template <class Convex>
VOXHOOD_HD std::uint64_t count_overlaps(const VoxelTree& tree, const Convex& shape) {
  if (shape.is_sound() && !tree.is_filtered() && encloses(shape, tree.bounds())) {
    return tree.table().voxel_count();
  }
  std::uint64_t count = 0;
  walk_overlaps(tree, shape, [&](const Cube& cube) {
    if (cube.level > 0 && !encloses(shape, cube.box())) return Then::enter;
    count += voxels_in_cell(cube.level);
    return Then::go_on;
  });
  return count;
}

template <class Convex, class Visit>
VOXHOOD_HD void for_each_overlap(const VoxelTree& tree, const Convex& shape, Visit& visit) {
  walk_overlaps(tree, shape, [&](const Cube& cube) {
    if (cube.level > 0) return Then::enter;
    return visit(cube.low) ? Then::go_on : Then::stop;
  });
}

}  // namespace voxhood::detail
