// Writes the visible faces as PLY or OBJ.
#include "io/bytes.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {
namespace {

io::Mesh faces_to_write(const HostGrid& grid, Progress& progress) {
  progress.start_part(0.7);
  io::Mesh mesh = faces_of(grid, progress);
  progress.start_part(1);
  return mesh;
}

template <class PutVertex, class PutTriangle>
void put_mesh(const io::Mesh& mesh, Progress& progress, PutVertex put_vertex, PutTriangle put_triangle) {
  const std::size_t total = mesh.vertices.size() + mesh.indices.size() / 3;
  for (std::size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    put_vertex(mesh.vertices[vertex], mesh.colors.empty() ? nullptr : &mesh.colors[vertex]);
    progress.at(vertex, total);
  }
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    put_triangle(std::array{mesh.indices[first], mesh.indices[first + 1], mesh.indices[first + 2]});
    progress.at(mesh.vertices.size() + first / 3, total);
  }
}

}  // namespace

void write_ply(const HostGrid& grid, Output& output, Progress& progress) {
  const io::Mesh mesh = faces_to_write(grid, progress);
  output.put("ply\nformat binary_little_endian 1.0\nelement vertex ", mesh.vertices.size(),
             "\nproperty double x\nproperty double y\nproperty double z\n");
  if (!mesh.colors.empty()) {
    output.put("property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n");
  }
  output.put("element face ", mesh.indices.size() / 3,
             "\nproperty list uchar int vertex_indices\nend_header\n");
  const auto put_vertex = [&](const Double3& at, const Color* color) {
    output.put(bytes_of(at), color != nullptr ? bytes_of(*color) : "");
  };
  put_mesh(mesh, progress, put_vertex, [&](const auto& corners) { output.put('\3', bytes_of(corners)); });
}

void write_obj(const HostGrid& grid, Output& output, Progress& progress) {
  const io::Mesh mesh = faces_to_write(grid, progress);
  const auto put_vertex = [&](const Double3& at, const Color* color) {
    const auto share = [](float part) { return part / 255; };
    output.put("v ", at.x, ' ', at.y, ' ', at.z);
    if (color != nullptr) {
      output.put(' ', share(color->red), ' ', share(color->green), ' ', share(color->blue));
    }
    output.put('\n');
  };
  put_mesh(mesh, progress, put_vertex, [&](const auto& corners) {
    output.put("f ", corners[0] + 1, ' ', corners[1] + 1, ' ', corners[2] + 1, '\n');
  });
}

}  // namespace voxhood::detail
