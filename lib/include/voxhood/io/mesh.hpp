#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "voxhood/spans.hpp"

namespace voxhood::io {

/// A triangle mesh in host memory.
struct Mesh {
  std::vector<Double3> vertices;
  std::vector<std::uint32_t> indices;

  [[nodiscard]] MeshView view() const { return {vertices, indices}; }

  /// Of the vertices that triangles use. Throws if there are none, or an index is past the last vertex.
  [[nodiscard]] Box bounds() const;
};

/// Reads a Wavefront OBJ file and triangulates its faces. Throws, naming the file and the line, if the file
/// is faulty or has no faces.
Mesh read_mesh(const std::filesystem::path& path);

}  // namespace voxhood::io
