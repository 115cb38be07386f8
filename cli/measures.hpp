#pragma once

#include <cstddef>

#include "voxhood/io/mesh.hpp"

namespace cli {

double area_of(const voxhood::io::Mesh& mesh);

/// The edges that no edge between the same two places runs against. Places are compared by a 63-bit hash.
std::size_t open_edges_of(const voxhood::io::Mesh& mesh);

}  // namespace cli
