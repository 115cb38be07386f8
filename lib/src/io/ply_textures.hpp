#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/polygons.hpp"
#include "voxhood/io/read.hpp"

namespace voxhood::detail::ply {

/// Gathers what lays a PLY file's images on its faces: coordinates for the vertices, or lists for the faces.
class Textures {
 public:
  explicit Textures(std::vector<std::string> images) : images_(std::move(images)) {}

  void add_vertex(double u, double v);

  /// `coordinates` has u and v for each corner, or is of no use.
  void add_face(std::size_t corners, std::span<const double> coordinates, double image);

  io::Mesh mesh_of(Polygons polygons, const std::filesystem::path& folder,
                   const io::ReadSettings& settings) &&;

 private:
  std::uint32_t add_tex_coord(double u, double v);

  std::vector<std::string> images_;
  std::vector<TexCoord> tex_coords_;
  std::vector<std::uint32_t> vertex_tex_coords_;
  std::vector<std::uint32_t> corner_tex_coords_;
  std::vector<std::uint32_t> triangle_images_;
};

}  // namespace voxhood::detail::ply
