#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "voxhood/io/mesh.hpp"

namespace cli {

/// A file's triangles, and where another file says that their vertices go.
struct MovingMesh {
  /// Throws if a file has no triangles, or the next one has other vertices or faces.
  MovingMesh(std::string file, const std::optional<std::string>& next_file);

  /// Makes triangles share the vertices that coincide in both frames. No vertex gets another number: the
  /// first at each position stands for the others.
  void weld();

  [[nodiscard]] voxhood::MeshView start() const { return {mesh.vertices, mesh.indices}; }
  [[nodiscard]] voxhood::MeshView end() const {
    return {next_vertices.empty() ? mesh.vertices : next_vertices, mesh.indices};
  }

  std::string path;
  voxhood::io::Mesh mesh;
  std::vector<voxhood::Double3> next_vertices;  ///< Empty if it stands still.
  std::size_t welded_vertices = 0;              ///< Those that another now stands for.
};

/// STL shares no vertex among triangles, and glTF none across a seam of normals, textures or materials.
bool has_format_that_splits_vertices(const std::string& path);

}  // namespace cli
