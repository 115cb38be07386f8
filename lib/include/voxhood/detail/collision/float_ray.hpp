// Casts a ray in single precision. All positions are offsets from a voxel near them, so rounding grows with
// the distance that the ray goes, and not with its distance from the origin.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "voxhood/detail/collision/ray_walk.hpp"
#include "voxhood/float_shapes.hpp"

namespace voxhood::detail {

inline constexpr auto kMinFloatSlope = static_cast<float>(kMinSlope);

/// As RayPiece.
struct FloatPiece {
  AnchoredPoint start;  ///< Its voxel lies within the bounds, and its offset from 0 to 1.
  Floats direction;
  Floats per_voxel;
  float skipped;
  float length;
  int entry_axis;

  [[nodiscard]] VOXHOOD_HD bool falls(int axis) const { return direction[axis] <= -kMinFloatSlope; }
  [[nodiscard]] VOXHOOD_HD bool is_level(int axis) const {
    return std::fabs(direction[axis]) < kMinFloatSlope;
  }
  [[nodiscard]] VOXHOOD_HD std::int32_t first_voxel(int axis, std::int32_t /*low*/,
                                                    std::int32_t /*high*/) const {
    return start.voxel[axis];
  }
  [[nodiscard]] VOXHOOD_HD float offset_in(int axis, std::int32_t /*voxel*/) const {
    return start.offset[axis];
  }
};

/// Zero stays zero, and a vector that is not finite gives NaN.
VOXHOOD_HD inline Floats unit_direction(const Float3& direction) {
  Floats vector = Floats::of(direction);
  const float squared = dot(vector, vector);
  if (const bool is_moderate = squared >= 0x1p-60F && squared <= 0x1p60F; !is_moderate) {
    if (vector.is_within(0)) return {};
    const float longest = vector.absolute().largest();
    vector = Floats::from([&](int axis) { return vector[axis] / longest; });
  }
  return vector * (1 / vector.length());
}

/// Distances along a ray, in voxels. It misses if it leaves before it enters.
struct FloatInterval {
  float enters;
  float leaves;
};

/// Where a ray from `origin` lies in a box. It reads the piece's direction, and sets its entry axis.
VOXHOOD_HD inline FloatInterval clip(FloatPiece& piece, const Floats& origin, const Floats& low,
                                     const Floats& high) {
  piece.entry_axis = -1;
  float enters = 0;
  float leaves = 4 * float{kFarthest};
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const float above_low = origin[axis] - low[axis];
    const float below_high = high[axis] - origin[axis];
    const bool falls = piece.falls(axis);
    const bool is_before = falls ? below_high <= 0 : above_low < 0;
    const bool is_past = falls ? above_low < 0 : below_high <= 0;
    const float to_entry = -(falls ? below_high : above_low) * piece.per_voxel[axis];
    const float to_exit = (falls ? above_low : below_high) * piece.per_voxel[axis];
    if (is_before && to_entry >= enters) {
      enters = std::fabs(to_entry);
      piece.entry_axis = axis;
    }
    if (!piece.is_level(axis)) leaves = smaller(leaves, to_exit);
    if (is_past || (is_before && piece.is_level(axis))) leaves = -1;
  }
  return {enters, leaves};
}

/// Finds the part of a ray that lies within the bounds. False if there is none, or the ray is invalid.
VOXHOOD_HD inline bool enter(const FloatTree& tree, const FloatRay& ray, FloatPiece& piece) {
  const AnchoredPoint origin = tree.float_space().anchored(ray.origin);
  piece.direction = unit_direction(ray.direction);
  const bool is_valid =
      origin.offset.is_within(float{kFarthest}) && piece.direction.is_within(2) && ray.max_distance >= 0;
  if (!is_valid || tree.is_empty()) return false;

  const Ints lowest = Ints::of(tree.table().lowest_voxel());
  const Ints highest = Ints::of(tree.table().highest_voxel());
  const Floats low = origin.corner_of(lowest);
  const Floats high = origin.corner_of(highest + Ints::all(1));
  piece.per_voxel = Floats::from([&](int axis) {
    return 1 / (piece.is_level(axis) ? kMinFloatSlope : std::fabs(piece.direction[axis]));
  });
  const FloatInterval inside = clip(piece, origin.offset, low, high);
  const float enters = inside.enters;

  // The traversal rounds, so it goes a little farther, and the hit is checked against the limit afterwards.
  constexpr float kSlack = 0x1p-20F;
  const float leaves = inside.leaves * (1 + kSlack);
  const float limit = tree.float_space().length_in_voxels(ray.max_distance) * (1 + kSlack) + kSlack;
  const float max_length = piece.direction.is_within(0) ? 0 : limit;
  if (enters > leaves || enters > max_length) return false;
  piece.skipped = enters;
  piece.length = smaller(smaller(max_length, leaves + 1) - enters, 4.0F * kCoordinateLimit);

  const Floats start = Floats::from([&](int axis) {
    const float face = piece.falls(axis) ? high[axis] : low[axis];
    return axis == piece.entry_axis ? face : std::fma(piece.direction[axis], enters, origin.offset[axis]);
  });
  const Floats corner = start.floor().clamped(low, high - Floats::all(1));
  piece.start = {origin.voxel + Ints::of(corner), (start - corner).clamped({}, Floats::all(1))};
  return true;
}

/// The hit of a walk that ended in one, without its index. No hit if it lies past the ray's limit.
VOXHOOD_HD inline FloatHit hit_at(const FloatTree& tree, const FloatRay& ray, const RayWalk<float>& walk) {
  const FloatSpace& space = tree.float_space();
  const float distance = space.length_in_world(walk.distance());
  if (distance > smaller(ray.max_distance, FLT_MAX)) return {};
  const RayEnd end = walk.end();
  const Floats direction = unit_direction(ray.direction);
  const Floats low = space.in_world({Ints::of(end.voxel), {}});
  const Floats high = space.in_world({Ints::of(end.voxel), Floats::all(1)});
  const Floats reached = (Floats::of(ray.origin) + direction * distance).clamped(low, high);
  const Floats point = Floats::from([&](int axis) {
    const float face = direction[axis] < 0 ? high[axis] : low[axis];
    return axis == end.axis ? face : reached[axis];
  });
  const Floats normal =
      Floats::from([&](int axis) { return axis == end.axis ? std::copysign(1.0F, -direction[axis]) : 0; });
  return {distance, point.narrowed(), normal.narrowed(), kNoIndex, end.voxel};
}

/// Leaves out the hit's index.
VOXHOOD_HD inline FloatHit cast_float_ray(const FloatTree& tree, const FloatRay& ray) {
  FloatPiece piece{};
  if (!enter(tree, ray, piece)) return {};
  RayWalk<float> walk(tree, piece);
  return walk.run(tree) ? hit_at(tree, ray, walk) : FloatHit{};
}

VOXHOOD_HD inline FloatHit with_index(const VoxelTree& tree, FloatHit hit) {
  if (hit) hit.index = tree.table().index_of(hit.voxel);
  return hit;
}

}  // namespace voxhood::detail
