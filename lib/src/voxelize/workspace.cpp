#include "voxelize/workspace.hpp"

#include <vector>

#include "backend/executor.hpp"
#include "grid/grid_access.hpp"
#include "voxhood/detail/staging.hpp"

namespace voxhood::detail {

Workspace::Workspace(MemoryResource& memory, Stream stream)
    : memory_(&memory), counters_(std::vector<BuildCounters>(1), memory, stream), spill_(1, memory, stream) {}

std::size_t Workspace::bytes() const {
  const auto total = [](const auto&... buffers) { return (std::span(buffers).size_bytes() + ...); };
  return total(counters_, spill_, sweeps_, first_columns_, scratch_slots_, tile_states_, staged_vertices_,
               staged_indices_);
}

template <class T>
void Workspace::grow(Buffer<T>& buffer, std::size_t count, Stream stream) {
  if (count <= buffer.size()) return;
  device_for(memory_->backend()).wait_for(stream, "grow the scratch memory (call Voxelizer::reserve first)");
  buffer = {};  // Freeing first keeps the peak low.
  buffer = Buffer<T>(count, *memory_, stream);
}

void Workspace::reserve(const Grid& grid, const MeshView& mesh, Stream stream) {
  Executor& executor = executor_for(grid.backend());
  grow(sweeps_, mesh.indices.size() / 3, stream);
  grow(first_columns_, mesh.indices.size() / 3, stream);
  grow(scratch_slots_, ScratchTable::slots_for(grid.capacity()), stream);
  grow(tile_states_, executor.tile_state_bytes(tile_count(GridAccess::room(grid))), stream);
  grow(staged_vertices_, staging_bytes(executor.device(), array_of(mesh.vertices)), stream);
  grow(staged_indices_, staging_bytes(executor.device(), array_of(mesh.indices)), stream);
}

BuildJob Workspace::stage(Grid& grid, const MeshView& mesh, const Transform& transform, Stream stream) {
  Device& device = device_for(grid.backend());
  const TableRoom room = GridAccess::room(grid);
  return {
      .mesh = {staged(device, array_of(mesh.vertices), staged_vertices_.data(), stream),
               staged(device, array_of(mesh.indices), staged_indices_.data(), stream), transform,
               grid.space()},
      .sweeps = sweeps_.data(),
      .first_columns = first_columns_.data(),
      .counters = counters_.data(),
      .scratch = {scratch_slots_.data(), room.capacity, spill_.data()},
      .tile_states = tile_states_.data(),
      .tiles = tile_count(room),
      .room = room,
      .table = GridAccess::header(grid),
      .status = GridAccess::status(grid),
  };
}

}  // namespace voxhood::detail
