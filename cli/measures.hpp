#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/io/mesh.hpp"
#include "voxhood/mesh_extractor.hpp"

namespace cli {

double area_of(const voxhood::io::Mesh& mesh);

double volume_of(const voxhood::ExtractedMesh& surface);

/// Counts the edges that have no opposite edge between the same two positions. Positions are compared by a
/// 63-bit hash.
std::size_t open_edges_of(const voxhood::io::Mesh& mesh);

/// Whether any voxel's centre lies inside.
bool has_surface(const voxhood::DistanceField& field);

/// Continues the digest of the field's table over its distances, in the manner of FNV-1a.
std::uint64_t digest_with_distances(std::uint64_t digest, const voxhood::DistanceField& field);

}  // namespace cli
