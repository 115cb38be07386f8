#pragma once

#include <cstdint>

#include "voxhood/attributes.hpp"

namespace voxhood {

/// A query keeps at most this many contacts. A larger count only means that there were more.
inline constexpr std::uint32_t kMaxContacts = 32;

struct alignas(16) Contact {
  Double3 point{};  ///< In world space, on the voxel.

  /// In world units, along the normal: positive for a gap, negative for a penetration.
  double separation = 0;

  /// Identifies the features of the shape and the grid that touch, so that a solver can match the contact in
  /// the next frame. For a sphere, a capsule's end or a box's corner, it stays the same while that slides
  /// along a plane or an edge.
  std::uint64_t feature = 0;

  Float3 normal{};  ///< In world space, of unit length, from the voxel to the shape.
  Int3 voxel{};
};

}  // namespace voxhood
