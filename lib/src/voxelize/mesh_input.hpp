// Checking a caller's mesh, and bringing it to the back end's memory.
#pragma once

#include <array>
#include <cstddef>

#include "voxelize/snap.hpp"
#include "voxhood/detail/device.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::detail {

void check_mesh(const MeshView& mesh);
void check_transform(const Transform& transform);

/// A mesh's arrays, and where those in host memory go in some room of the back end's.
class MeshUpload {
 public:
  MeshUpload(Device& device, const MeshView& mesh);

  /// The room that it needs; zero if all is in the back end's memory.
  [[nodiscard]] std::size_t bytes() const { return offsets_[3]; }

  [[nodiscard]] MeshArrays arrays_in(const std::byte* room) const;
  void enqueue(std::byte* room, bool with_colors, Stream stream) const;

 private:
  Device* device_;
  std::array<StridedArray, 3> arrays_;  ///< In the order of MeshArrays.
  std::size_t offsets_[4] = {};
};

}  // namespace voxhood::detail
