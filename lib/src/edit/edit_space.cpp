#include "edit/edit_space.hpp"

#include <vector>

#include "backend/grow.hpp"

namespace voxhood::detail {

EditSpace& EditSpace::in(std::unique_ptr<EditSpace>& space, MemoryResource& memory, Stream stream) {
  if (space && space->memory == &memory) return *space;
  device_for(memory.backend())
      .wait_for(stream, "allocate an editor's scratch memory (make the call once before)");
  auto fresh = std::make_unique<EditSpace>(memory, stream);
  if (space) {
    fresh->room = space->room;
    fresh->records.upload(space->records.download(stream), stream);
  }
  space = std::move(fresh);
  return *space;
}

EditSpace::EditSpace(MemoryResource& resource, Stream stream)
    : memory(&resource), records(std::vector<Records>(1), resource, stream), packing(resource, stream) {}

void EditSpace::grow_list(std::uint64_t bricks, Stream stream) {
  // The levels above take a share, and so do bricks that are looked into and stay empty.
  grow(changes, bricks + bricks / 2 + 128, *memory, stream);
}

Grid& EditSpace::brush_for(GridSettings settings, bool is_for_mesh, Stream stream) {
  std::optional<Grid>& brush = is_for_mesh ? mesh_brush : point_brush;
  settings.memory = memory;
  settings.capacity = room;
  if (!brush || brush->space() != settings.space || brush->mode() != settings.mode ||
      brush->channels() != settings.channels) {
    device_for(memory->backend()).wait_for(stream, "allocate a brush (make the call once before)");
    brush.emplace(settings, stream);
  }
  brush->reserve(room, stream);
  return *brush;
}

}  // namespace voxhood::detail
