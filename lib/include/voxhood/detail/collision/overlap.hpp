#pragma once

#include <cstdint>

#include "voxhood/detail/collision/anchored_shapes.hpp"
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

/// What the walks below ask of a shape in doubles. anchored_shapes.hpp has the same for floats.
template <class Convex>
struct OverlapOfConvex {
  Convex shape;

  [[nodiscard]] VOXHOOD_HD bool is_valid() const { return shape.is_valid(); }

  template <class Tree>
  [[nodiscard]] VOXHOOD_HD VoxelRange range_in(const Tree& tree) const {
    return VoxelRange::touching(tree, shape.bounds());
  }

  [[nodiscard]] VOXHOOD_HD bool meets_cube(const Cube& cube) const { return meets(shape, cube.box()); }
  [[nodiscard]] VOXHOOD_HD bool encloses_all(const VoxelRange& voxels) const {
    return encloses(shape, voxels.box());
  }
};

template <class Convex>
VOXHOOD_HD OverlapOfConvex<Convex> overlap_of(const Convex& shape) {
  return {shape};
}

/// Calls visit(Cube) for the full cubes that a shape meets. `visit` returns a TraversalAction.
template <class Tree, class Test, class Visit>
VOXHOOD_HD void walk_overlaps(const Tree& tree, const Test& test, Visit visit) {
  if (!test.is_valid()) return;
  walk_range(tree, test.range_in(tree), [&](const Cube& cube, bool is_full) {
    if (!test.meets_cube(cube)) return TraversalAction::skip;
    return is_full ? visit(cube) : TraversalAction::enter;
  });
}

template <class Tree, class Test>
VOXHOOD_HD bool has_overlap(const Tree& tree, const Test& test) {
  bool is_met = false;
  walk_overlaps(tree, test, [&](const Cube& /*cube*/) {
    is_met = true;
    return TraversalAction::stop;
  });
  return is_met;
}

template <class Test>
VOXHOOD_HD std::uint64_t count_overlaps(const VoxelTree& tree, const Test& test) {
  if (!test.is_valid() || tree.is_empty()) return 0;
  if (!tree.is_filtered() && test.encloses_all(VoxelRange::bounds_of(tree))) {
    return tree.table().voxel_count();
  }
  std::uint64_t count = 0;
  walk_range(tree, test.range_in(tree), [&](const Cube& cube, bool is_full) {
    const bool is_enclosed = cube.level > 0 && test.encloses_all(VoxelRange::of(cube));
    if (!is_enclosed && !test.meets_cube(cube)) return TraversalAction::skip;
    const bool counts_whole = is_enclosed && (is_full || cube.level == 1);
    if (cube.level > 0 && !counts_whole) return TraversalAction::enter;
    count +=
        is_full ? voxels_in_cell(cube.level) : count_bits(tree.child(BrickKey::of_voxel(cube.low)).cells);
    return TraversalAction::skip;
  });
  return count;
}

template <class Test, class Visit>
VOXHOOD_HD void for_each_overlap(const VoxelTree& tree, const Test& test, Visit& visit) {
  walk_overlaps(tree, test, [&](const Cube& cube) {
    if (cube.level > 0) return TraversalAction::enter;
    return goes_on_after(visit, cube.low) ? TraversalAction::skip : TraversalAction::stop;
  });
}

}  // namespace voxhood::detail
