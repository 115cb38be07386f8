// Casts a ray in world space: cuts it down to the bounds, walks it, and describes what it hit.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/ray_walk.hpp"

namespace voxhood::detail {

/// Cuts a ray, given as a piece that starts at its origin, down to a box of voxels. False if it misses.
VOXHOOD_HD inline bool clip(RayPiece& piece, const Aabb& box) {
  double enters = 0;
  double leaves = 4 * kFarthest;
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const double to_low = box.low[axis] - piece.start[axis];
    const double to_high = box.high[axis] - piece.start[axis];
    const double per_voxel = 1 / (piece.is_level(axis) ? kLeastSlope : piece.direction[axis]);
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

/// Without kDescribes, only Hit::is_hit is filled in.
template <bool kDescribes>
VOXHOOD_HD Hit cast_ray(const VoxelTree& tree, const Ray& ray) {
  const Vec origin = to_voxels(tree.space(), ray.origin);
  const Heading heading = Heading::of(Vec::of(ray.direction));
  const bool is_sound = is_within(origin, kFarthest) && is_within(heading.unit, 2) && ray.max_distance >= 0;
  if (!is_sound || tree.is_empty()) return {};
  // The walk rounds, so it goes a little farther, and the hit is held against the limit afterwards.
  const bool is_endless = ray.max_distance > DBL_MAX;
  const double reach = is_endless ? HUGE_VAL : ray.max_distance / tree.space().voxel_size * (1 + 1e-6) + 1e-6;
  RayPiece piece{origin, heading.unit, {}, heading.length > 0 ? reach : 0, -1};
  if (!clip(piece, tree.bounds())) return {};

  // Up to this size, single precision is within 1/500 of a voxel.
  constexpr std::int32_t kMostForFloats = 4096;
  const RayEnd end = longest_side(tree.table().lowest_voxel(), tree.table().highest_voxel()) <= kMostForFloats
                         ? RayWalk<float>(tree, piece).run(tree)
                         : RayWalk<double>(tree, piece).run(tree);
  if (!end.is_hit) return {};
  if (!kDescribes && (end.axis < 0 || is_endless)) return {.is_hit = true};

  const auto on_axis = [&](const Vec& vector) {
    return end.axis == 0 ? vector[0] : (end.axis == 1 ? vector[1] : vector[2]);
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

}  // namespace voxhood::detail
