#include "moving_mesh.hpp"

#include <cmath>
#include <sstream>
#include <utility>

#include "input.hpp"
#include "output.hpp"
#include "topology.hpp"
#include "voxhood/triangle_index.hpp"

namespace cli {
namespace {

/// The index would refuse them too, but could not name the file.
void require_coordinates_in_range(const voxhood::io::Mesh& mesh, const std::string& path) {
  for (const std::uint32_t vertex : mesh.indices) {
    const auto [x, y, z] = mesh.vertices[vertex];
    for (const double coordinate : {x, y, z}) {
      if (std::abs(coordinate) <= voxhood::kTriangleCoordinateLimit) continue;
      std::ostringstream message;
      message << path << ": vertex " << vertex << " has the coordinate " << coordinate
              << "; the limit on its magnitude is " << voxhood::kTriangleCoordinateLimit;
      throw voxhood::Error(message.str());
    }
  }
}

voxhood::io::Mesh read_triangles(const std::string& path) {
  Input input(path, {.backend = voxhood::Backend::cpu, .reads_face_colors = false, .reads_materials = false});
  if (input.grid) throw voxhood::Error(path + ": it holds voxels, not triangles; `collide` takes voxels");
  input.replace_field_by_surface();
  if (input.mesh.indices.empty()) throw voxhood::Error(path + ": it has points, but no faces");
  require_coordinates_in_range(input.mesh, path);
  return std::move(input.mesh);
}

/// Empty if only the positions differ.
std::string difference_of_frames(const voxhood::io::Mesh& next, const voxhood::io::Mesh& start) {
  const auto counts = [](std::size_t has, std::size_t needs, const std::string& what) {
    return "it has " + std::to_string(has) + " " + what + " instead of " + std::to_string(needs);
  };
  if (next.vertices.size() != start.vertices.size()) {
    return counts(next.vertices.size(), start.vertices.size(), "vertices");
  }
  if (next.indices.size() != start.indices.size()) {
    return counts(next.indices.size() / 3, start.indices.size() / 3, "triangles");
  }
  const std::optional triangle = first_different_face(start.indices, next.indices);
  return triangle ? "its triangle " + std::to_string(*triangle) + " has other corners" : "";
}

}  // namespace

MovingMesh::MovingMesh(std::string file, const std::optional<std::string>& next_file)
    : path(std::move(file)), mesh(read_triangles(path)) {
  if (!next_file) return;
  voxhood::io::Mesh next = read_triangles(*next_file);
  if (const std::string difference = difference_of_frames(next, mesh); !difference.empty()) {
    throw voxhood::Error(*next_file + ": " + difference + "; it must have the vertices and faces of " + path +
                         ", in the same order");
  }
  next_vertices = std::move(next.vertices);
}

void MovingMesh::weld() {
  const std::vector<std::uint32_t> firsts = first_coincident_vertices(mesh, next_vertices);
  for (std::uint32_t& vertex : mesh.indices) vertex = firsts[vertex];
  for (std::size_t vertex = 0; vertex < firsts.size(); ++vertex) {
    if (firsts[vertex] != vertex) ++welded_vertices;
  }
}

bool has_format_that_splits_vertices(const std::string& path) {
  return has_extension(path, ".stl") || has_extension(path, ".gltf") || has_extension(path, ".glb");
}

}  // namespace cli
