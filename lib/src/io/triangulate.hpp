#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/vector.hpp"

namespace voxhood::detail {

/// Appends polygon.size() - 2 triangles that cover a polygon, convex or not. One that crosses itself has no
/// right answer, and still gets that many.
void triangulate(std::span<const std::uint32_t> polygon, std::span<const Double3> vertices,
                 std::vector<std::uint32_t>& indices);

}  // namespace voxhood::detail
