// Casts a ray in world space: clips it to the bounds, traverses the grid, and describes the hit.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/ray_walk.hpp"

namespace voxhood::detail {

/// Clips a ray, given as a piece that starts at its origin, to a box of voxels. False if it misses.
VOXHOOD_HD inline bool clip(RayPiece& piece, const Aabb& box) {
  double enters = 0;
  double leaves = 4 * kFarthest;
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const double to_low = box.low[axis] - piece.start[axis];
    const double to_high = box.high[axis] - piece.start[axis];
    const double per_voxel = 1 / (piece.is_level(axis) ? kMinSlope : piece.direction[axis]);
    piece.per_voxel.along[axis] = std::fabs(per_voxel);
    const bool falls = piece.falls(axis);
    const bool is_before = falls ? to_high <= 0 : to_low > 0;
    const bool is_past = falls ? to_low > 0 : to_high <= 0;
    const double to_near = (falls ? to_high : to_low) * per_voxel;
    const double to_far = (falls ? to_low : to_high) * per_voxel;
    if (is_before && to_near >= enters) {
      enters = to_near;
      piece.entry_axis = axis;
    }
    if (!piece.is_level(axis) && to_far < leaves) leaves = to_far;
    if (is_past || (is_before && piece.is_level(axis))) leaves = -1;
  }
  if (enters > leaves || enters > piece.length) return false;
  piece.start = piece.start + piece.direction * enters;
  piece.length = smaller(smaller(piece.length, leaves + 1) - enters, 4.0 * kCoordinateLimit);
  return true;
}

/// Finds the part of a ray that lies within the bounds. False if there is none, or the ray is invalid.
VOXHOOD_HD inline bool enter(const VoxelTree& tree, const Ray& ray, RayPiece& piece) {
  const Vec origin = to_voxels(tree.space(), ray.origin);
  const Heading heading = Heading::of(Vec::of(ray.direction));
  const bool is_valid = is_within(origin, kFarthest) && is_within(heading.unit, 2) && ray.max_distance >= 0;
  if (!is_valid || tree.is_empty()) return false;
  // The traversal rounds, so it goes a little farther, and the hit is checked against the limit afterwards.
  const double max_length =
      ray.max_distance > DBL_MAX ? HUGE_VAL : ray.max_distance / tree.space().voxel_size * (1 + 1e-6) + 1e-6;
  piece = {origin, heading.unit, {}, heading.length > 0 ? max_length : 0, -1};
  return clip(piece, tree.bounds());
}

/// Up to this size, single precision is within 1/500 of a voxel.
VOXHOOD_HD inline bool walks_in_floats(const VoxelTree& tree) {
  return longest_side(tree.table().lowest_voxel(), tree.table().highest_voxel()) <= 4096;
}

/// No hit if the voxel lies past the ray's limit. Without kDescribes, only Hit::is_hit is filled in.
template <bool kDescribes>
VOXHOOD_HD Hit hit_at(const VoxelTree& tree, const Ray& ray, const RayEnd& end) {
  if (!kDescribes && (end.axis < 0 || ray.max_distance > DBL_MAX)) return {.is_hit = true};
  const Vec origin = to_voxels(tree.space(), ray.origin);
  const Heading heading = Heading::of(Vec::of(ray.direction));
  const auto on_axis = [&](const Vec& vector) {
    const double on_y_or_z = end.axis == 1 ? vector[1] : vector[2];
    return end.axis == 0 ? vector[0] : on_y_or_z;
  };
  const Vec corner = corner_of(end.voxel);
  const double slope = on_axis(heading.unit);
  const double face = on_axis(corner) + (slope < 0 ? 1 : 0);
  const double distance = end.axis < 0 ? 0 : larger((face - on_axis(origin)) / slope, 0.0);
  if (distance * tree.space().voxel_size > ray.max_distance) return {};
  if (!kDescribes) return {.is_hit = true};
  const Vec reached = Aabb{corner, corner + Vec::all(1)}.nearest_to(origin + heading.unit * distance);
  const Vec point = Vec::from([&](int axis) { return axis == end.axis ? face : reached[axis]; });
  const Vec normal = Vec::from([&](int axis) { return axis == end.axis ? std::copysign(1.0, -slope) : 0; });
  return tree.hit(distance, point, normal, end.voxel, /*started_inside=*/end.axis < 0);
}

template <class Real>
VOXHOOD_HD bool walk_to_end(const VoxelTree& tree, const RayPiece& piece, RayEnd& end) {
  RayWalk<Real> walk(tree, piece);
  BricksAbove above;
  RayState state = RayState::walking;
  while (state == RayState::walking) state = walk.advance(tree, above);
  end = walk.end();
  return state == RayState::hit;
}

template <bool kDescribes>
VOXHOOD_HD Hit cast_ray(const VoxelTree& tree, const Ray& ray) {
  RayPiece piece{};
  if (!enter(tree, ray, piece)) return {};
  RayEnd end{};
  const bool is_hit =
      walks_in_floats(tree) ? walk_to_end<float>(tree, piece, end) : walk_to_end<double>(tree, piece, end);
  return is_hit ? hit_at<kDescribes>(tree, ray, end) : Hit{};
}

}  // namespace voxhood::detail
