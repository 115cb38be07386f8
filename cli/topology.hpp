// Which vertices and faces of a mesh are the same.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "voxhood/io/mesh.hpp"

namespace cli {

/// For each vertex that a triangle uses, the first such vertex at its position; for any other, itself. Unless
/// `next_vertices` is empty, the two must coincide there too. Positions that differ only by the rounding of
/// doubles count as one. Those that are used must be finite.
std::vector<std::uint32_t> first_coincident_vertices(const voxhood::io::Mesh& mesh,
                                                     std::span<const voxhood::Double3> next_vertices);

/// The first triangle at which two equally long lists differ by more than how they split a polygon. That
/// depends on the positions, so it may change from one frame to the next.
std::optional<std::size_t> first_different_face(std::span<const std::uint32_t> indices,
                                                std::span<const std::uint32_t> other_indices);

}  // namespace cli
