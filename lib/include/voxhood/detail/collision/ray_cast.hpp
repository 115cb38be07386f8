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
  piece.skipped = enters;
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
  piece = {origin, heading.unit, {}, 0, heading.length > 0 ? max_length : 0, -1};
  return clip(piece, tree.bounds());
}

/// Up to this size, single precision is within 1/500 of a voxel.
VOXHOOD_HD inline bool walks_in_floats(const VoxelTree& tree) {
  return longest_side(tree.table().lowest_voxel(), tree.table().highest_voxel()) <= 4096;
}

/// How near a ray must pass to a voxel for the walk's rounding to hit it.
inline constexpr double kRayTolerance = 1.0 / 256;

struct RayEntry {
  int axis;
  double distance;
};

/// Where a ray enters a voxel that it meets within the tolerance. The axis stays if it starts that near.
VOXHOOD_HD inline RayEntry entry_within_tolerance(const Aabb& voxel, const Vec& origin, const Vec& direction,
                                                  int walk_axis) {
  RayEntry entry{walk_axis, 0};
  double latest = 0;
  double leaves = DBL_MAX;
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (std::fabs(direction[axis]) < kMinSlope) continue;
    const double per_voxel = 1 / std::fabs(direction[axis]);
    const double ahead =
        direction[axis] < 0 ? origin[axis] - voxel.high[axis] : voxel.low[axis] - origin[axis];
    leaves = smaller(leaves, (ahead + 1 + kRayTolerance) * per_voxel);
    if ((ahead - kRayTolerance) * per_voxel <= latest) continue;
    latest = (ahead - kRayTolerance) * per_voxel;
    entry = {axis, ahead * per_voxel};
  }
  return {entry.axis, larger(smaller(entry.distance, leaves), 0.0)};
}

/// No hit if the voxel lies past the ray's limit. Without kDescribes, only Hit::is_hit is filled in.
template <bool kDescribes>
VOXHOOD_HD Hit hit_at(const VoxelTree& tree, const Ray& ray, const RayEnd& end) {
  if (!kDescribes && (end.axis < 0 || ray.max_distance > DBL_MAX)) return {.is_hit = true};
  const Vec origin = to_voxels(tree.space(), ray.origin);
  const Vec direction = Heading::of(Vec::of(ray.direction)).unit;
  const Aabb voxel = Cube{end.voxel, 0}.box();
  const auto on_axis = [&](const Vec& vector) {
    const double on_y_or_z = end.axis == 1 ? vector[1] : vector[2];
    return end.axis == 0 ? vector[0] : on_y_or_z;
  };
  const Vec faces = Vec::from([&](int axis) { return voxel.low[axis] + (direction[axis] < 0 ? 1 : 0); });
  RayEntry entry{end.axis, end.axis < 0 ? 0 : larger(on_axis(faces - origin) / on_axis(direction), 0.0)};
  // With a slope near zero, the walk may step along an axis long before or after the ray does.
  if (!is_within(origin + direction * entry.distance - voxel.center(), 0.5 + kRayTolerance)) {
    entry = entry_within_tolerance(voxel, origin, direction, end.axis);
  }
  if (entry.distance * tree.space().voxel_size > ray.max_distance) return {};
  if (!kDescribes) return {.is_hit = true};
  const Vec reached = voxel.nearest_to(origin + direction * entry.distance);
  const Vec point = Vec::from([&](int axis) { return axis == entry.axis ? faces[axis] : reached[axis]; });
  const Vec normal =
      Vec::from([&](int axis) { return axis == entry.axis ? std::copysign(1.0, -direction[axis]) : 0; });
  return tree.hit(entry.distance, point, normal, end.voxel, /*started_inside=*/entry.axis < 0);
}

template <class Real>
VOXHOOD_HD bool walk_to_end(const VoxelTree& tree, const RayPiece& piece, RayEnd& end) {
  RayWalk<Real> walk(tree, piece);
  const bool is_hit = walk.run(tree);
  end = walk.end();
  return is_hit;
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
