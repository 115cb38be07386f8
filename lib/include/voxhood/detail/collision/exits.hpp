// The ways out of the set voxels, from a point among them.
#pragma once

#include "voxhood/detail/collision/closest.hpp"
#include "voxhood/detail/collision/contact_finder.hpp"

namespace voxhood::detail {

struct Exit {
  Vec point;        ///< On the surface.
  Vec normal;       ///< Zero if there is no exit.
  double distance;  ///< From the point within.
  Int3 voxel;       ///< The last that is set on the way.
};

/// The nearest exit into the empty voxels of a region, which must hold `start`, a set voxel at the point.
VOXHOOD_HD VOXHOOD_NO_INLINE inline Exit nearest_exit(VoxelTree tree, const Aabb& region, const Vec& from,
                                                      Int3 start, double most) {
  const Nearest nearest = nearest_cube(EmptyVoxels{&tree, region}, from, most);
  if (!nearest.exists) return {};
  const Aabb empty = nearest.cube.box();
  const Vec point = empty.nearest_to(from);
  const Heading way = Heading::of(point - from);
  constexpr double kStepBack = 1e-3;
  if (way.length > kStepBack) {
    // On a border between voxels, only the one in line with the empty voxel is open towards it.
    const Vec within = empty.widened(-kFlat).nearest_to(point);
    return {point, way.unit, way.length, region.voxel_near(within - way.unit * kStepBack)};
  }
  if (way.length > 0) return {point, way.unit, way.length, start};
  const Vec middle = Cube{start, 0}.box().center();
  return {point, Heading::of(empty.nearest_to(middle) - middle).unit, 0, start};
}

/// The point must lie in a set voxel.
VOXHOOD_HD inline Exit nearest_exit(const VoxelTree& tree, const Vec& from) {
  return nearest_exit(tree, surroundings_of(tree), from, tree.bounds().voxel_near(from), kFarthest);
}

/// Of the nearest exit and those along the axes, the one that the whole shape passes with the shortest move.
/// The nearest alone could lead through a thin wall, or along a long shape.
template <class Convex>
VOXHOOD_HD Exit cheapest_exit(const VoxelTree& tree, const Convex& shape, const Vec& from, Int3 start,
                              const Exit& nearest) {
  const auto move_past = [&](const Vec& point, const Vec& normal) {
    return dot(point - shape.middle(), normal) + shape.extent_along(normal);
  };
  Exit cheapest = nearest;
  // On the surface, the nearest empty voxel may lie at a slant although the surface is flat.
  const double handicap = nearest.distance > 0 ? -kFlat : kFlat;
  double least = is_within(nearest.normal, 0) ? DBL_MAX : move_past(nearest.point, nearest.normal) + handicap;
  const Aabb voxel = Cube{start, 0}.box();
  VOXHOOD_NO_UNROLL
  for (int face = 0; face < kFaces; ++face) {
    const Vec normal = face_normal(face);
    const double most = least - move_past(from, normal);
    if (most < nearest.distance) continue;
    const Vec end = surroundings_of(tree).nearest_to(voxel.low + normal * kFarthest);
    const Exit exit = nearest_exit(tree, voxel.joined({end, end}), from, start, smaller(most, kFarthest));
    if (is_within(exit.normal, 0) || move_past(exit.point, normal) >= least) continue;
    cheapest = exit;
    least = move_past(exit.point, normal);
  }
  return cheapest;
}

}  // namespace voxhood::detail
