#pragma once

#include <cstddef>

#include "voxhood/io/mesh.hpp"
#include "voxhood/mesh_extractor.hpp"

namespace cli {

double area_of(const voxhood::io::Mesh& mesh);

double volume_of(const voxhood::ExtractedMesh& surface);

/// Counts the edges that have no opposite edge between the same two positions. Positions are compared by a
/// 63-bit hash.
std::size_t open_edges_of(const voxhood::io::Mesh& mesh);

}  // namespace cli
