// Sweeps a shape through a grid. The shape is shrunk by a skin, so that one resting on a floor slides over
// the seams between voxels. The result then backs off to where the skin first touched.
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

struct Strike {
  Impact impact;
  Cube cube;
};

/// The first impact on any voxel, within a length above zero.
template <class Convex>
VOXHOOD_HD Strike first_strike(const VoxelTree& tree, const Convex& shape, const Vec& direction,
                               double length) {
  Strike first{{false, length, {}}, {}};
  walk_cubes(tree, shape.bounds().joined(shape.moved(direction * length).bounds()), direction,
             [&](const Cube& cube, bool is_full) {
               const Impact impact = first_impact(shape, direction, cube.box(), first.impact.distance, 1e-7);
               if (!impact.exists || (first.impact.exists && impact.distance == first.impact.distance)) {
                 return TraversalAction::skip;
               }
               if (!is_full) return TraversalAction::enter;
               first = {impact, cube};
               return impact.distance == 0 ? TraversalAction::stop : TraversalAction::skip;
             });
  return first;
}

/// At a grazing angle, the skin may have touched the plane of the impact long before it met any voxel. So if
/// backing off would take more than this many voxels, a second sweep finds where the skin met one.
inline constexpr double kMaxBackOff = 0.5;

template <class Convex>
VOXHOOD_HD Hit sweep(const VoxelTree& tree, const Convex& shape, const Double3& motion) {
  if (!shape.is_valid() || !is_within(Vec::of(motion), DBL_MAX) || tree.is_empty()) return {};
  const Heading heading = Heading::of(Vec::of(motion));
  const Vec& direction = heading.unit;
  // The length stays above zero, so that a stationary shape is still tested where it is.
  const double length = smaller(larger(heading.length / tree.space().voxel_size, DBL_MIN), 16 * kFarthest);

  // Starting next to the grid keeps the precision of a shape that comes from far away.
  const Impact arrival = first_impact(shape.shrunk(), direction, tree.bounds().widened(1), length, 0.5);
  if (!arrival.exists) return {};
  const Convex core = shape.shrunk().moved(direction * arrival.distance);

  // Both sweeps share one call, which a GPU's compiler inlines.
  Convex moving = core;
  double start = 0;  // From the arrival, as `stop` is.
  double stop = length - arrival.distance;
  Vec normal{};
  Vec point{};
  Int3 voxel;
  VOXHOOD_NO_UNROLL
  for (int round = 0; round < 2; ++round) {
    const auto [impact, cube] = first_strike(tree, moving, direction, stop - start);
    if (!impact.exists && round == 0) return {};
    if (!impact.exists) break;
    point = moving.moved(direction * impact.distance).point_shared_with(cube.box());
    voxel = cube.box().voxel_near(point);
    stop = start + impact.distance;
    if (round > 0) break;
    if (arrival.distance + stop == 0) return tree.hit(0, point, {}, voxel, /*started_inside=*/true);

    normal = impact.normal;
    const double back = shape.skin_along(normal) / larger(-dot(normal, direction), DBL_MIN);
    start = larger(stop - back, 0.0);
    stop = larger(stop - kMaxBackOff, start);
    if (stop == start) break;
    moving = core.moved(direction * start - shape.skin_towards(normal));
  }
  return tree.hit(arrival.distance + stop, point, normal, voxel, /*started_inside=*/false);
}

}  // namespace voxhood::detail
