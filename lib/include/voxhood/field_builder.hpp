#pragma once

#include <cstddef>
#include <memory>

#include "voxhood/distance_field.hpp"
#include "voxhood/field_operations.hpp"
#include "voxhood/scene.hpp"
#include "voxhood/spans.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {
namespace detail {
class FieldScratch;
}

/// Builds distance fields, and owns the scratch memory for that. Move-only; a moved-from builder is like a
/// new one.
///
/// A build replaces all of a field. One builder serves any number of fields, one build at a time. The scratch
/// memory comes from the last field's MemoryResource, which must outlive the builder.
///
/// Each `build` waits, and grows the field until the result fits. It throws if the result is too large or a
/// triangle is faulty. Each `build_async` only enqueues, and DistanceField::status tells how it ended. It
/// neither allocates nor waits, and can be captured in a graph, once a build of the same kind and size has
/// sized the scratch memory at the field's capacity.
class FieldBuilder {
 public:
  FieldBuilder();
  FieldBuilder(FieldBuilder&& other) noexcept;
  FieldBuilder& operator=(FieldBuilder&& other) noexcept;
  ~FieldBuilder();

  /// Distances to the triangles, and to the caps of their holes, with the sign of the solid that Mode::solid
  /// gives. The mesh may be in host or device memory, as for a Voxelizer.
  void build(DistanceField& field, const MeshView& mesh, const Transform& transform = {},
             Stream stream = nullptr);
  void build_async(DistanceField& field, const MeshView& mesh, const Transform& transform = {},
                   Stream stream = nullptr);

  /// The same for all instances of a scene together. One with `encloses = false` is a sheet.
  void build(DistanceField& field, const Scene& scene, Stream stream = nullptr);
  void build_async(DistanceField& field, const Scene& scene, Stream stream = nullptr);

  /// Distances to a smooth surface between a grid's set and empty voxels: exactly the set ones come out
  /// negative. The grid must have the field's space and back end.
  void build(DistanceField& field, const Grid& grid, Stream stream = nullptr);
  void build_async(DistanceField& field, const Grid& grid, Stream stream = nullptr);

  /// `result` must not be an operand.
  void build(DistanceField& result, const FieldOperation& operation, Stream stream = nullptr);
  void build_async(DistanceField& result, const FieldOperation& operation, Stream stream = nullptr);

  [[nodiscard]] std::size_t scratch_bytes() const;

 private:
  std::unique_ptr<detail::FieldScratch> scratch_;
};

/// Builds a new field from a mesh with a temporary FieldBuilder. Waits for the stream.
DistanceField distance_field(const MeshView& mesh, const FieldSettings& settings,
                             const Transform& transform = {}, Stream stream = nullptr);

}  // namespace voxhood
