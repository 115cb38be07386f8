#pragma once

#include <cstddef>

#include "voxhood/io/mesh.hpp"

namespace cli {

double area_of(const voxhood::io::Mesh& mesh);

/// Counts the edges that have no opposite edge between the same two positions. Positions are compared by a
/// 63-bit hash.
std::size_t open_edges_of(const voxhood::io::Mesh& mesh);

}  // namespace cli
