#pragma once

#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/collision/in_voxels.hpp"
#include "voxhood/detail/collision/nearest_first.hpp"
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

/// Whether one of two separate cubes comes before the other in the order of cells, from the root down.
VOXHOOD_HD inline bool is_walked_before(const Cube& a, const Cube& b) {
  const auto from_corner = [](Int3 voxel) {
    return Triple<std::uint32_t>::of(Ints::of(voxel) + Ints::all(kCoordinateLimit));
  };
  const Triple<std::uint32_t> first = from_corner(a.low);
  const Triple<std::uint32_t> second = from_corner(b.low);
  const std::uint32_t shift =
      highest_bit((first.x ^ second.x) | (first.y ^ second.y) | (first.z ^ second.z)) / 2 * 2;
  return cell_index(first.x >> shift, first.y >> shift, first.z >> shift) <
         cell_index(second.x >> shift, second.y >> shift, second.z >> shift);
}

/// A search of this radius in voxels meets so few cells that putting them in order costs more than it saves.
inline constexpr double kNarrowSearch = 3;

/// Within this many voxels of the bounds, single precision leaves few cubes in doubt.
inline constexpr double kFloatSearchRange = 1 << 16;

/// As nearest_cube, and several times as fast for a wide search. Floats choose where to go, with enough slack
/// for their rounding, and doubles decide among the cubes that they reach.
VOXHOOD_HD inline Nearest nearest_cube_by_floats(const VoxelTree& tree, const Vec& center, double most) {
  const VoxelRange range = VoxelRange::touching(tree, {center - Vec::all(most), center + Vec::all(most)});
  if (range.is_empty) return {};
  const Ints voxel =
      Ints::from([&](int axis) { return static_cast<std::int32_t>(std::floor(center[axis])); });
  const AnchoredPoint anchored{
      voxel, Floats::from([&](int axis) { return static_cast<float>(center[axis] - voxel[axis]); })};
  const auto bound_for = [](double squared) {
    return static_cast<float>(squared) * (1 + 0x1p-19F) + 0x1p-20F;
  };
  double least = smaller(most * most, 1e30);
  Nearest nearest{};
  search_nearest_first(facing(tree, center), anchored, range, bound_for(least),
                       [&](const Cube& cube, float /*rough*/) {
                         const Vec away = center - cube.box().nearest_to(center);
                         const double squared = dot(away, away);
                         const bool wins_tie = !nearest.exists || is_walked_before(cube, nearest.cube);
                         if (squared < least || (squared == least && wins_tie)) {
                           least = squared;
                           nearest = {true, cube};
                         }
                         return bound_for(least);
                       });
  return nearest;
}

VOXHOOD_HD inline Hit closest_point(const VoxelTree& tree, const Sphere& around) {
  const Round<PointCore> sphere =
      in_voxels(tree.space(), Sphere{around.center, smaller(around.radius, DBL_MAX)});
  if (!sphere.is_valid() || tree.is_empty()) return {};
  const Vec center = sphere.core.center;
  const bool suits_floats = sphere.radius > kNarrowSearch &&
                            is_within(center - tree.bounds().nearest_to(center), kFloatSearchRange);
  const Nearest nearest = suits_floats ? nearest_cube_by_floats(tree, center, sphere.radius)
                                       : nearest_cube(tree, center, sphere.radius);
  if (!nearest.exists) return {};
  const Aabb box = nearest.cube.box();
  const Vec point = sphere.point_shared_with(box);
  const Gap gap = Round<PointCore>{sphere.core, 0}.gap_to(box);
  return tree.hit(gap.distance, point, gap.normal, box.voxel_near(point), gap.distance == 0);
}

}  // namespace voxhood::detail
