#pragma once

#include <cstddef>

#include "voxelize/build_job.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/spans.hpp"

namespace voxhood::detail {

/// A voxeliser's scratch memory, all from one resource. It only grows.
class Workspace {
 public:
  Workspace(MemoryResource& memory, Stream stream);

  [[nodiscard]] const MemoryResource& memory() const { return *memory_; }
  [[nodiscard]] std::size_t bytes() const;

  void reserve(const Grid& grid, const MeshView& mesh, Stream stream);

  /// Enqueues the upload of a host mesh, and describes its build. Room must have been reserved.
  BuildJob stage(Grid& grid, const MeshView& mesh, const Transform& transform, Stream stream);

 private:
  MemoryResource* memory_;
  Buffer<BuildCounters> counters_;
  Buffer<Spill> spill_;
  Buffer<Sweep> sweeps_;
  Buffer<std::uint32_t> first_columns_;
  Buffer<BrickSlot> scratch_slots_;
  Buffer<std::byte> tile_states_;
  Buffer<std::byte> staged_vertices_;
  Buffer<std::byte> staged_indices_;
};

}  // namespace voxhood::detail
