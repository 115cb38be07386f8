#include "io/ply_textures.hpp"

#include <utility>

#include "io/file_material.hpp"
#include "io/limits.hpp"

namespace voxhood::detail::ply {

std::uint32_t Textures::add_tex_coord(double u, double v) {
  const std::optional<TexCoord> tex_coord = upward_tex_coord(u, v);
  if (!tex_coord || tex_coords_.size() == kMaxFileVertices) return kNoTexCoord;
  tex_coords_.push_back(*tex_coord);
  return static_cast<std::uint32_t>(tex_coords_.size() - 1);
}

void Textures::add_vertex(double u, double v) { vertex_tex_coords_.push_back(add_tex_coord(u, v)); }

void Textures::add_face(std::size_t corners, std::span<const double> coordinates, double image) {
  for (std::size_t corner = 0; corner < corners; ++corner) {
    corner_tex_coords_.push_back(coordinates.size() == 2 * corners
                                     ? add_tex_coord(coordinates[2 * corner], coordinates[2 * corner + 1])
                                     : kNoTexCoord);
  }
  // MeshLab numbers a face without an image -1. It gets the plain material after the images'.
  const bool has_image = image >= 0 && image < static_cast<double>(images_.size());
  triangle_images_.insert(
      triangle_images_.end(), corners - 2,
      has_image ? static_cast<std::uint32_t>(image) : static_cast<std::uint32_t>(images_.size()));
}

io::Mesh Textures::mesh_of(Polygons polygons, const std::filesystem::path& folder,
                           const io::ReadSettings& settings) && {
  for (std::size_t corner = 0; corner < corner_tex_coords_.size(); ++corner) {
    std::uint32_t& tex_coord = corner_tex_coords_[corner];
    if (tex_coord == kNoTexCoord) tex_coord = vertex_tex_coords_[polygons.corners[corner]];
  }
  io::Mesh mesh = triangulated(std::move(polygons), corner_tex_coords_);
  mesh.appearance.tex_coords = std::move(tex_coords_);
  mesh.appearance.triangle_materials = std::move(triangle_images_);
  std::vector<FileMaterial> materials(images_.size() + 1);
  for (std::size_t image = 0; image < images_.size(); ++image) {
    materials[image].color_map = {images_[image], folder};
  }
  apply_materials(materials, folder, settings, mesh);
  return mesh;
}

}  // namespace voxhood::detail::ply
