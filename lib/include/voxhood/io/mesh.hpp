#pragma once

#include <cstdint>
#include <vector>

#include "voxhood/grid.hpp"
#include "voxhood/io/appearance.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::io {

/// A triangle mesh in host memory. Without indices it is a point cloud.
struct Mesh {
  std::vector<Double3> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<Color> colors{};  ///< One for each vertex, in sRGB, or none.
  Appearance appearance{};

  /// The view borrows this mesh's arrays, and must not outlive it.
  [[nodiscard]] MeshView view() const { return {vertices, indices, colors, {}, appearance.view()}; }

  /// The bounds of the vertices that triangles use, or of all points of a cloud. Throws if there are none, or
  /// an index is past the last vertex.
  [[nodiscard]] Box bounds() const;
};

/// The faces between set and empty voxels, in world space: two triangles each, anticlockwise from outside,
/// with the voxels' colours if the grid keeps them. Throws past 2^27 faces. Waits for the stream.
Mesh visible_faces(const Grid& grid, Stream stream = nullptr);

/// The same surface, with neighbouring faces of one plane and colour joined into rectangles. A rectangle's
/// corner may lie in the middle of another's edge.
Mesh merged_faces(const Grid& grid, Stream stream = nullptr);

}  // namespace voxhood::io
