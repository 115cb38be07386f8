// Writes triangles as PLY or OBJ: a field's surface, or a grid's visible faces.
#include <cmath>

#include "io/bytes.hpp"
#include "io/limits.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {
namespace {

template <class PutVertex, class PutTriangle>
void put_mesh(const ExtractedMesh& mesh, Progress& progress, PutVertex put_vertex, PutTriangle put_triangle) {
  const std::size_t total = mesh.vertices.size() + mesh.indices.size() / 3;
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    put_vertex(mesh.vertices[vertex], mesh.normals.empty() ? nullptr : &mesh.normals[vertex],
               mesh.colors.empty() ? nullptr : &mesh.colors[vertex]);
    progress.at(vertex, total);
  }
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    put_triangle(std::array{mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]});
    progress.at(mesh.vertices.size() + first / 3, total);
  }
}

}  // namespace

void check_mesh_to_write(const ExtractedMesh& mesh) {
  const std::size_t vertices = mesh.vertices.size();
  check_limit(mesh.indices.size() / 3, kMaxFileTriangles, "triangles", kUseVxh);
  check_limit(vertices, kMaxFileVertices, "vertices", kUseVxh);
  const auto check_count = [&](std::size_t count, const char* things) {
    if (count == 0 || count == vertices) return;
    throw Error("the mesh has " + std::to_string(count) + " " + things + " for " + std::to_string(vertices) +
                " vertices");
  };
  check_count(mesh.normals.size(), "normals");
  check_count(mesh.colors.size(), "colours");
  if (mesh.indices.size() % 3 != 0) throw Error("the mesh's count of indices is not a multiple of three");
  for (const std::uint32_t index : mesh.indices) {
    if (index >= vertices) {
      throw Error("the mesh's index " + std::to_string(index) + " is past its last vertex");
    }
  }
  for (const auto& [x, y, z] : mesh.vertices) {
    if (!std::isfinite(x) || !std::isfinite(y) || !std::isfinite(z)) {
      throw Error("the mesh has a vertex that is not finite");
    }
  }
}

void write_ply(const ExtractedMesh& mesh, WriteJob& job) {
  Output& output = job.output;
  output.put("ply\nformat binary_little_endian 1.0\nelement vertex ", mesh.vertices.size(),
             "\nproperty double x\nproperty double y\nproperty double z\n");
  if (!mesh.normals.empty()) output.put("property float nx\nproperty float ny\nproperty float nz\n");
  if (!mesh.colors.empty()) {
    output.put("property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n");
  }
  output.put("element face ", mesh.indices.size() / 3,
             "\nproperty list uchar int vertex_indices\nend_header\n");
  const auto put_vertex = [&](const Double3& at, const Float3* normal, const Color* color) {
    output.put(bytes_of(at), normal != nullptr ? bytes_of(*normal) : "",
               color != nullptr ? bytes_of(*color) : "");
  };
  put_mesh(mesh, job.progress, put_vertex, [&](const auto& corners) { output.put('\3', bytes_of(corners)); });
}

void write_obj(const ExtractedMesh& mesh, WriteJob& job) {
  Output& output = job.output;
  const auto put_vertex = [&](const Double3& at, const Float3* normal, const Color* color) {
    const auto share = [](float part) { return part / 255; };
    output.put("v ", at.x, ' ', at.y, ' ', at.z);
    if (color != nullptr) {
      output.put(' ', share(color->red), ' ', share(color->green), ' ', share(color->blue));
    }
    output.put('\n');
    if (normal != nullptr) output.put("vn ", normal->x, ' ', normal->y, ' ', normal->z, '\n');
  };
  put_mesh(mesh, job.progress, put_vertex, [&](const auto& corners) {
    output.put('f');
    for (const std::uint32_t corner : corners) {
      output.put(' ', corner + 1);
      if (!mesh.normals.empty()) output.put("//", corner + 1);
    }
    output.put('\n');
  });
}

}  // namespace voxhood::detail
