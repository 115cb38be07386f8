// Checking a caller's mesh, and bringing it to the back end's memory.
#pragma once

#include <array>
#include <cstddef>

#include "raster/snap.hpp"
#include "voxhood/detail/exec/context.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::detail {

void check_mesh(const MeshView& mesh);
void check_transform(const Transform& transform);

/// A mesh's arrays, and where those in host memory go in the back end's scratch memory.
class MeshUpload {
 public:
  MeshUpload(const Context& context, const MeshView& mesh);

  /// The scratch that it needs; zero if all is in the back end's memory.
  [[nodiscard]] std::size_t bytes() const { return offsets_[3]; }

  [[nodiscard]] MeshArrays arrays_in(const std::byte* scratch) const;
  void enqueue(const Context& context, std::byte* scratch, bool with_colors) const;

 private:
  std::array<StridedArray, 3> arrays_;  ///< In the order of MeshArrays.
  std::size_t offsets_[4] = {};
};

}  // namespace voxhood::detail
