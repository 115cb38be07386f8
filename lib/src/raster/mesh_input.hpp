// Checking a caller's mesh, and bringing it to the back end's memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "raster/snap.hpp"
#include "voxhood/detail/exec/context.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::detail {

void check_mesh(const MeshView& mesh);
void check_transform(const Transform& transform);

/// A mesh's arrays, and where those in host memory go in the back end's scratch memory.
class MeshUpload {
 public:
  /// Without `with_velocities`, the mesh counts as having none.
  MeshUpload(const Context& context, const MeshView& mesh, bool with_velocities = false);

  /// The scratch that it needs; zero if all is in the back end's memory.
  [[nodiscard]] std::size_t bytes() const { return offsets_[kParts]; }

  [[nodiscard]] MeshArrays arrays_in(const std::byte* scratch) const;
  [[nodiscard]] StridedArray velocities_in(const std::byte* scratch) const;
  void enqueue(const Context& context, std::byte* scratch, bool with_colors,
               bool with_velocities = false) const;

 private:
  enum Part : std::uint8_t { kVertices, kIndices, kColors, kVelocities, kParts };

  [[nodiscard]] StridedArray placed(Part part, const std::byte* scratch) const;

  std::array<StridedArray, kParts> arrays_;
  std::size_t offsets_[kParts + 1] = {};
};

}  // namespace voxhood::detail
