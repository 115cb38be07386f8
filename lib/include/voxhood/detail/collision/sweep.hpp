// Sweeps a shape through a grid. The shape is shrunk by a skin, so that one resting on a floor slides over
// the seams between voxels. The result then backs off by the skin.
#pragma once

#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/collision/in_voxels.hpp"

namespace voxhood::detail {

struct Impact {
  bool exists;
  double distance;
  Vec normal;
};

/// Where a moving shape first comes within `slack` of a box, up to `limit`. The gap is convex
/// along the way, so Newton's method never steps past the impact.
template <class Convex>
VOXHOOD_HD Impact first_impact(const Convex& shape, const Vec& direction, const Aabb& box, double limit,
                               double slack) {
  constexpr int kMaxSteps = 64;
  double distance = 0;
  for (int steps = 0; limit > 0; ++steps) {
    const Gap gap = shape.moved(direction * distance).gap_to(box);
    if (gap.distance <= slack || steps == kMaxSteps) return {true, distance, gap.normal};
    const double closing = -dot(gap.normal, direction);
    // A shape that would end within the slack hits too, or its next sweep would start inside.
    if (distance == limit || gap.distance - closing * (limit - distance) > slack) break;
    distance = smaller(distance + gap.distance / closing, limit);
  }
  return {};
}

template <class Convex>
VOXHOOD_HD Hit sweep(const VoxelTree& tree, const Convex& shape, const Double3& motion) {
  if (!shape.is_valid() || !is_within(Vec::of(motion), DBL_MAX) || tree.is_empty()) return {};
  const Heading heading = Heading::of(Vec::of(motion));
  const Vec& direction = heading.unit;
  // The length stays above zero, so that a stationary shape is still tested where it is.
  const double length = smaller(larger(heading.length / tree.space().voxel_size, DBL_MIN), 16 * kFarthest);

  // Starting next to the grid keeps the precision of a shape that comes from far away.
  const Aabb bounds = tree.bounds();
  const Impact arrival = first_impact(shape.shrunk(), direction,
                                      {bounds.low - Vec::all(1), bounds.high + Vec::all(1)}, length, 0.5);
  if (!arrival.exists) return {};
  const Convex core = shape.shrunk().moved(direction * arrival.distance);

  Impact first{false, length - arrival.distance, {}};
  Cube struck{};
  walk_cubes(tree, core.bounds().joined(core.moved(direction * first.distance).bounds()), direction,
             [&](const Cube& cube, bool is_full) {
               const Impact impact = first_impact(core, direction, cube.box(), first.distance, 1e-7);
               if (!impact.exists || (first.exists && impact.distance == first.distance))
                 return TraversalAction::skip;
               if (!is_full) return TraversalAction::enter;
               first = impact;
               struck = cube;
               return first.distance == 0 ? TraversalAction::stop : TraversalAction::skip;
             });
  if (!first.exists) return {};

  const Vec point = core.moved(direction * first.distance).point_shared_with(struck.box());
  const Int3 voxel = struck.box().voxel_near(point);
  const double distance = arrival.distance + first.distance;
  if (distance == 0) return tree.hit(0, point, {}, voxel, /*started_inside=*/true);
  const double back = shape.skin_along(first.normal) / larger(-dot(first.normal, direction), DBL_MIN);
  return tree.hit(larger(distance - back, 0.0), point, first.normal, voxel, /*started_inside=*/false);
}

}  // namespace voxhood::detail
