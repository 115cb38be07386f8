#pragma once

#include <glm/glm.hpp>
#include <vector>

#include "voxhood/io/mesh.hpp"

namespace voxhood::detail::gltf {

class Document;
class MaterialReader;

/// A glTF mesh, with its primitives joined.
struct Shape {
  struct Influence {
    std::uint32_t vertex;
    std::uint32_t joint;
    double weight;
  };

  struct Offset {
    std::uint32_t vertex;
    std::uint32_t target;
    glm::dvec3 by;
  };

  /// How many of each were skipped since they are not finite.
  struct Skipped {
    std::size_t points = 0;
    std::size_t colors = 0;
    std::size_t tex_coords = 0;
  };

  io::Mesh mesh;
  std::vector<Influence> influences;
  std::vector<Offset> offsets;  ///< Of the morph targets.
  Skipped skipped;
};

/// The sizes that a mesh's primitives declare, known before anything is allocated for them.
struct Claim {
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;
};

/// These take either the primitives of triangles, or those of points.
Claim claim_of(const Document& document, int mesh, bool of_points);
void decode_primitives(Document& document, int mesh, bool of_points);

/// Without `materials`, the mesh gets no appearance.
Shape read_shape(const Document& document, int mesh, bool of_points, MaterialReader* materials);

}  // namespace voxhood::detail::gltf
