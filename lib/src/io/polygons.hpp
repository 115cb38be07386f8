// What PLY and OFF files hold: faces of any size, with colours for the vertices or for the faces.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/loose_colors.hpp"
#include "voxhood/io/mesh.hpp"

namespace voxhood::detail {

struct Polygons {
  std::vector<Double3> vertices;
  LooseColors vertex_colors;

  std::vector<std::uint32_t> corners;  ///< Of one face after another.
  std::vector<std::uint32_t> face_sizes;
  LooseColors face_colors;

  /// Returns false for a face of fewer than three corners, which is left out.
  bool add_face(std::span<const std::uint32_t> face);
};

/// Face colours count only if there are no vertex colours, and give each face vertices of its own.
/// `corner_tex_coords` runs parallel to the corners, or is empty; it becomes the tex_coord_indices.
io::Mesh triangulated(Polygons polygons, std::span<const std::uint32_t> corner_tex_coords = {});

}  // namespace voxhood::detail
