// Per-voxel attributes. A grid can number its voxels with a dense index, and keep flat arrays that are
// addressed by it.
#pragma once

#include <cstdint>

#include "voxhood/vector.hpp"

namespace voxhood {

/// The index of a voxel that has none.
inline constexpr std::uint32_t kNoIndex = ~0U;

/// The id of a voxel that comes from no instance or triangle.
inline constexpr std::uint32_t kNoId = ~0U;

struct Color {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
  std::uint8_t alpha = 0;

  friend bool operator==(const Color&, const Color&) = default;
};

/// Which attributes a grid keeps. Every other channel implies `index`.
struct Channels {
  bool index = false;
  bool voxels = false;
  bool instance_ids = false;
  bool triangle_ids = false;
  bool normals = false;
  bool colors = false;

  friend bool operator==(const Channels&, const Channels&) = default;
};

/// The channels' arrays, in the grid's memory, addressed by voxel index. A channel that the grid does not
/// keep is null.
///
/// A voxel takes its attributes from the first triangle that meets it, in the order of instances and then of
/// triangles. Inside a solid, a voxel that no triangle comes near has kNoId, a zero normal and a zero colour.
struct AttributeArrays {
  const Int3* voxels;                 ///< The voxel's own coordinates.
  const std::uint32_t* instance_ids;  ///< Instance::id; 0 for a lone mesh.
  const std::uint32_t* triangle_ids;  ///< Counted from 0 within the mesh.

  /// The triangle's unit normal in world space, on the side from which the mesh's corners run anticlockwise;
  /// zero if it has no area.
  const Float3* normals;

  /// In sRGB, as the grid's Coloring says; white if the mesh has no colours.
  const Color* colors;
};

}  // namespace voxhood
