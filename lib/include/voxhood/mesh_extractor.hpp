// Turns a distance field into a triangle mesh. The mesh is closed, manifold and welded, its corners run
// anticlockwise from outside, and its order depends only on the field.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "voxhood/distance_field.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {
namespace detail {
struct ExtractionScratch;
}

/// In host memory and world space.
struct ExtractedMesh {
  std::vector<Double3> vertices;
  std::vector<Float3> normals;  ///< Of unit length, pointing outwards.
  std::vector<std::uint32_t> indices;
  std::vector<Color> colors;  ///< One for each vertex if the field keeps colours; else none.

  /// The view borrows this mesh's arrays, and must not outlive it.
  [[nodiscard]] MeshView view() const { return {vertices, indices, colors}; }
};

/// Where an extraction writes, in the memory of the field's back end. An empty array is left out. Expect
/// about 1.5 vertices and 3 triangles for each square voxel of surface.
struct MeshOutput {
  std::span<Float3> vertices{};
  std::span<Float3> normals{};
  std::span<std::uint32_t> indices{};  ///< Three for each triangle.
  std::span<Color> colors{};           ///< The field must keep colours.

  /// The vertices again, for a surface that lies too far from the world's origin for floats.
  std::span<Double3> precise_vertices{};
};

/// The size of the whole mesh, even if it did not fit.
struct MeshCounts {
  std::uint64_t vertices = 0;
  std::uint64_t triangles = 0;

  /// An array was too short, or the field's last build overflowed. No array has been written.
  bool overflowed = false;
};

/// Owns the scratch memory for extractions. Move-only; a moved-from extractor is like a new one. The memory
/// comes from the last field's MemoryResource, which must outlive the extractor.
class MeshExtractor {
 public:
  MeshExtractor();
  MeshExtractor(MeshExtractor&& other) noexcept;
  MeshExtractor& operator=(MeshExtractor&& other) noexcept;
  ~MeshExtractor();

  /// The surface on which the distance is `offset`, in world units. Throws unless that lies inside the band,
  /// or if the field's last build overflowed. Waits for the stream.
  [[nodiscard]] ExtractedMesh extract(const DistanceField& field, double offset = 0, Stream stream = nullptr);

  /// Only enqueues, and can be captured in a graph, once a first call at the field's capacity has sized the
  /// scratch memory. `counts` must be in the memory of the field's back end.
  void extract_async(const DistanceField& field, const MeshOutput& output, MeshCounts* counts,
                     double offset = 0, Stream stream = nullptr);

  [[nodiscard]] std::size_t scratch_bytes() const;

 private:
  std::unique_ptr<detail::ExtractionScratch> scratch_;
};

/// Extracts with a temporary MeshExtractor. Waits for the stream.
ExtractedMesh extract_mesh(const DistanceField& field, double offset = 0, Stream stream = nullptr);

}  // namespace voxhood
