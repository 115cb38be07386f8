#include "voxelize/workspace.hpp"

#include <vector>

#include "backend/executor.hpp"
#include "backend/grow.hpp"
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

void Workspace::reserve(const Grid& grid, const MeshView& mesh, Stream stream) {
  Executor& executor = executor_for(grid.backend());
  grow(sweeps_, mesh.indices.size() / 3, *memory_, stream);
  grow(first_columns_, mesh.indices.size() / 3, *memory_, stream);
  grow(scratch_slots_, ScratchTable::slots_for(grid.capacity()), *memory_, stream);
  grow(tile_states_, executor.tile_state_bytes(tile_count(GridAccess::room(grid))), *memory_, stream);
  grow(staged_vertices_, staging_bytes(executor.device(), array_of(mesh.vertices)), *memory_, stream);
  grow(staged_indices_, staging_bytes(executor.device(), array_of(mesh.indices)), *memory_, stream);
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
