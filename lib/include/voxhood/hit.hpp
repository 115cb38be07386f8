#pragma once

#include <cstdint>

#include "voxhood/attributes.hpp"

namespace voxhood {

/// What a ray, a sweep or a search for the closest point found. Without a hit, all fields have their
/// defaults.
struct alignas(16) Hit {
  /// In world units, and never negative: how far the ray or the shape went, or how far away the point is.
  double distance = 0;

  Double3 point{};  ///< In world space, on the voxel.

  /// In world space, of unit length, from the voxel towards the query. Zero if `started_inside`.
  Float3 normal{};

  Int3 voxel{};

  /// The voxel's position in the attribute arrays. Even a hit has kNoIndex if the grid keeps no index, or if
  /// the voxel belongs to a solid's interior, which carving can expose.
  std::uint32_t index = kNoIndex;

  bool is_hit = false;
  bool started_inside = false;  ///< The distance is then zero.
  std::uint16_t reserved = 0;

  VOXHOOD_HD explicit operator bool() const { return is_hit; }
};

}  // namespace voxhood
