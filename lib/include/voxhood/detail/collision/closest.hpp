#pragma once

#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/collision/in_voxels.hpp"
#include "voxhood/detail/collision/tree_views.hpp"

namespace voxhood::detail {

struct Nearest {
  bool exists;
  Cube cube;
};

template <class Tree>
VOXHOOD_HD Nearest nearest_cube(const Tree& tree, const Vec& center, double most) {
  const auto squared_to = [&](const Aabb& box) {
    const Vec away = center - box.nearest_to(center);
    return dot(away, away);
  };
  // The traversal is not ordered by distance, so a wide search could visit much of the grid before it
  // narrows.
  const double to_bounds = std::sqrt(squared_to(tree.bounds()));
  Nearest nearest{};
  double radius = -1;
  for (std::uint32_t round = 0; !nearest.exists && radius < most; ++round) {
    radius = round > 2 * kLevels + 1 ? most : smaller(to_bounds + (1U << round), most);
    double least = radius * radius;
    const Aabb box{center - Vec::all(radius), center + Vec::all(radius)};
    walk_cubes(facing(tree, center), box, {}, [&](const Cube& cube, bool is_full) {
      const double squared = squared_to(cube.box());
      if (squared > least || (nearest.exists && squared == least)) return TraversalAction::skip;
      if (!is_full) return TraversalAction::enter;
      least = squared;
      nearest = {true, cube};
      return TraversalAction::skip;
    });
  }
  return nearest;
}

VOXHOOD_HD inline Hit closest_point(const VoxelTree& tree, const Sphere& around) {
  const Round<PointCore> sphere =
      in_voxels(tree.space(), Sphere{around.center, smaller(around.radius, DBL_MAX)});
  if (!sphere.is_valid() || tree.is_empty()) return {};
  const Nearest nearest = nearest_cube(tree, sphere.core.center, sphere.radius);
  if (!nearest.exists) return {};
  const Aabb box = nearest.cube.box();
  const Vec point = sphere.point_shared_with(box);
  const Gap gap = Round<PointCore>{sphere.core, 0}.gap_to(box);
  return tree.hit(gap.distance, point, gap.normal, box.voxel_near(point), gap.distance == 0);
}

}  // namespace voxhood::detail
