// The answers of a distance field's queries.
#pragma once

#include <cstdint>

#include "voxhood/attributes.hpp"

namespace voxhood {

struct FieldSample {
  /// In world units; negative inside. Not a number for a point that is not finite.
  float distance = 0;

  /// Of the interpolated distance. It points outwards, and its length is about 1. It falls to zero on a
  /// ridge, such as the middle of a wall, and is unreliable outside the band.
  Float3 gradient{};

  /// Whether all eight voxel centres around the point lie in the band. If not, the distance has the right
  /// sign, but its magnitude is only a lower bound.
  bool is_in_band = false;

  std::uint8_t reserved[3] = {};
};

/// What a ray or a search for the closest point found.
struct FieldHit {
  /// In world units. For a ray or a sweep: how far it went. For a closest point: the query's signed distance,
  /// which without a hit is a lower bound as in FieldSample.
  float distance = 0;

  Float3 point{};   ///< In world space, on the surface.
  Float3 normal{};  ///< Of unit length, pointing outwards. Zero for a ray that `started_inside`.

  /// The position in the field's channels of the voxel that holds the point.
  std::uint32_t index = kNoIndex;

  bool is_hit = false;
  bool started_inside = false;  ///< Whether the query lies inside. A ray then ends at its origin.
  std::uint16_t reserved = 0;

  VOXHOOD_HD explicit operator bool() const { return is_hit; }
};

}  // namespace voxhood
