// Converts a caller's shape to voxel space. A faulty shape fails is_valid() afterwards, and an enormous one
// is clamped so that nothing overflows.
#pragma once

#include <concepts>

#include "voxhood/detail/collision/turned_box.hpp"
#include "voxhood/shapes.hpp"

namespace voxhood::detail {

template <class T>
concept Shape = std::same_as<T, Sphere> || std::same_as<T, Capsule> || std::same_as<T, Box> ||
                std::same_as<T, OrientedBox>;

/// Negative if the length is negative or not finite.
VOXHOOD_HD inline double length_in_voxels(const GridSpace& space, double length) {
  return length >= 0 && length <= DBL_MAX ? smaller(length / space.voxel_size, 4 * kFarthest) : -1;
}

VOXHOOD_HD inline Round<PointCore> in_voxels(const GridSpace& space, const Sphere& sphere) {
  return {{to_voxels(space, sphere.center)}, length_in_voxels(space, sphere.radius)};
}

VOXHOOD_HD inline Round<SegmentCore> in_voxels(const GridSpace& space, const Capsule& capsule) {
  return {{to_voxels(space, capsule.start), to_voxels(space, capsule.end)},
          length_in_voxels(space, capsule.radius)};
}

VOXHOOD_HD inline TurnedBox in_voxels(const GridSpace& space, const Box& box) {
  // Clamp the corners, or a distant one would round the near one away when the centre is computed.
  const Aabb limits{Vec::all(-0x1p36), Vec::all(0x1p36)};
  const Aabb clipped{limits.nearest_to(to_voxels(space, box.min)),
                     limits.nearest_to(to_voxels(space, box.max))};
  const bool is_valid = is_within(Vec::of(box.min), DBL_MAX) && is_within(Vec::of(box.max), DBL_MAX);
  return {clipped.center(),
          is_valid ? clipped.half_size() : Vec::all(-1),
          {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
}

VOXHOOD_HD inline TurnedBox in_voxels(const GridSpace& space, const OrientedBox& box) {
  const auto [x, y, z, w] = box.rotation;
  const double squared = x * x + y * y + z * z + w * w;
  const bool is_valid = squared >= DBL_MIN && squared <= DBL_MAX;
  if (!is_valid) return {{}, Vec::all(-1), {}};
  const double scale = 2 / squared;
  const Vec half_size = Vec::of(box.half_size);
  return {to_voxels(space, box.center),
          Vec::from([&](int axis) { return length_in_voxels(space, half_size[axis]); }),
          {{{1 - scale * (y * y + z * z), scale * (x * y + z * w), scale * (x * z - y * w)}},
           {{scale * (x * y - z * w), 1 - scale * (x * x + z * z), scale * (y * z + x * w)}},
           {{scale * (x * z + y * w), scale * (y * z - x * w), 1 - scale * (x * x + y * y)}}}};
}

}  // namespace voxhood::detail
