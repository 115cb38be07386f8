// The closest voxel, in single precision.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "voxhood/detail/collision/anchored_shapes.hpp"
#include "voxhood/detail/collision/nearest_first.hpp"

namespace voxhood::detail {

/// False if no full cube lies within the sphere. The range is the sphere's, and must not be empty.
VOXHOOD_HD inline bool find_nearest_cube(const VoxelTree& tree, const AnchoredSphere& sphere,
                                         const VoxelRange& range, Cube& found) {
  // One step past the squared radius, so that a voxel at the radius counts as nearer.
  const auto bound = with_same_bits<float>(with_same_bits<std::uint32_t>(sphere.radius * sphere.radius) + 1);
  bool is_found = false;
  search_nearest_first(tree, sphere.anchor, range, bound, [&](const Cube& cube, float squared_distance) {
    found = cube;
    is_found = true;
    return squared_distance;
  });
  return is_found;
}

/// Leaves out the hit's index.
VOXHOOD_HD inline FloatHit closest_float_point(const FloatTree& tree, const FloatSphere& around) {
  // The search goes a little farther, and the hit is checked against the radius afterwards.
  constexpr float kSlack = 0x1p-20F;
  const FloatSpace& space = tree.float_space();
  const float radius = smaller(around.radius, FLT_MAX);
  auto test = overlap_test(tree, FloatSphere{around.center, radius});
  if (!test.is_valid()) return {};
  test.shape.radius = test.shape.radius * (1 + kSlack) + kSlack;
  const VoxelRange range = test.range_in(tree);
  Cube cube{};
  if (range.is_empty || !find_nearest_cube(tree, test.shape, range, cube)) return {};

  const AnchoredPoint& center = test.shape.anchor;
  const FloatAabb box = box_from(center, VoxelRange::of(cube));
  const Floats point = box.nearest_to(center.offset);
  const Floats away = center.offset - point;
  const float distance = space.length_in_world(away.length());
  if (distance > radius) return {};
  const Floats corner = point.floor().clamped(box.low, box.high - Floats::all(1));
  const Ints voxel = center.voxel + Ints::of(corner);
  return {distance, space.in_world({voxel, point - corner}).narrowed(), away.unit().narrowed(), kNoIndex,
          voxel};
}

}  // namespace voxhood::detail
