#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/io/mesh.hpp"

namespace voxhood::detail {

/// Appends polygon.size() - 2 triangles that cover a polygon, convex or not. One that crosses itself has no
/// right answer, and still gets that many.
/// `tex_polygon` has an index for each corner or is empty, and goes to the mesh's tex_coord_indices.
void triangulate(std::span<const std::uint32_t> polygon, std::span<const std::uint32_t> tex_polygon,
                 io::Mesh& mesh);

}  // namespace voxhood::detail
