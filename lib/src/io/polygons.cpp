#include "io/polygons.hpp"

#include <utility>

#include "io/limits.hpp"
#include "io/triangulate.hpp"

namespace voxhood::detail {
namespace {

void spread_face_colors(Polygons& polygons, io::Mesh& mesh) {
  check_limit(polygons.corners.size(), kMaxFileVertices, "corners of coloured faces");
  const std::vector<Color> colors = polygons.face_colors.finished(polygons.face_sizes.size());
  for (std::size_t face = 0; face < colors.size(); ++face) {
    mesh.colors.insert(mesh.colors.end(), polygons.face_sizes[face], colors[face]);
  }
  const std::vector<Double3> shared = std::exchange(mesh.vertices, {});
  for (std::uint32_t& corner : polygons.corners) {
    mesh.vertices.push_back(shared[corner]);
    corner = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
  }
}

}  // namespace

bool Polygons::add_face(std::span<const std::uint32_t> face) {
  if (face.size() < 3) return false;
  corners.insert(corners.end(), face.begin(), face.end());
  face_sizes.push_back(static_cast<std::uint32_t>(face.size()));
  check_limit(face_sizes.size(), kMaxFileTriangles, "faces");
  return true;
}

io::Mesh triangulated(Polygons polygons, std::span<const std::uint32_t> corner_tex_coords) {
  io::Mesh mesh{std::move(polygons.vertices), {}};
  mesh.colors = polygons.vertex_colors.finished(mesh.vertices.size());
  if (mesh.colors.empty() && !polygons.face_colors.values.empty()) spread_face_colors(polygons, mesh);
  mesh.indices.reserve(3 * (polygons.corners.size() - 2 * polygons.face_sizes.size()));
  std::size_t first = 0;
  for (const std::uint32_t size : polygons.face_sizes) {
    triangulate(std::span(polygons.corners).subspan(first, size),
                corner_tex_coords.empty() ? corner_tex_coords : corner_tex_coords.subspan(first, size), mesh);
    first += size;
  }
  return mesh;
}

}  // namespace voxhood::detail
