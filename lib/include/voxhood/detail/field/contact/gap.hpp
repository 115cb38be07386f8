#pragma once

#include "voxhood/detail/triple.hpp"

namespace voxhood::detail::smooth {

/// Where a point lies relative to a body: the field, or the shape that meets it.
struct Gap {
  float distance;  ///< Negative inside.
  Floats normal;   ///< Of unit length, outwards.

  /// Of the body's curvature, where it is round; else zero.
  float radius = 0;

  /// False beyond a field's band, where the distance is about the band's width.
  bool is_known = true;

  /// About how far the gradient's length is from 1. On a ridge of a field, or around a sharp tip, a step
  /// against the normal misses the surface.
  float distortion = 0;
};

/// A crease of 36 degrees flattens the gradient by this much.
inline constexpr float kMaxPlaneDistortion = 0.05F;

/// Below this, interpolation is off by a fortieth of a voxel at most.
inline constexpr float kExactDistortion = 0.002F;

/// The most by which interpolation rounds a ridge off, in voxels.
inline constexpr float kMaxRounding = 0.6F;

/// Stands in where every direction is as good.
VOXHOOD_HD constexpr Floats any_direction() { return {0.48F, 0.6F, 0.64F}; }

VOXHOOD_HD inline Floats direction_of(const Floats& vector, float length) {
  return length > 1e-12F ? vector * (1 / length) : any_direction();
}

VOXHOOD_HD inline Floats direction_of(const Floats& vector) { return direction_of(vector, vector.length()); }

}  // namespace voxhood::detail::smooth
