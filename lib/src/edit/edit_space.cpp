#include "edit/edit_space.hpp"

#include <algorithm>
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

Grid& EditSpace::brush_for(GridSettings settings, Stream stream) {
  constexpr std::size_t kMostBrushes = 8;
  settings.memory = memory;
  settings.channels.index = needs_triangles(settings.channels);
  // A brick of capacity has room for only a quarter of a full brick's attributes.
  settings.capacity = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(std::uint64_t{room} * (settings.channels.index ? 3 : 1), kMaxCapacity));
  const auto known = std::ranges::find_if(brushes, [&](const Grid& brush) {
    return brush.space() == settings.space && brush.mode() == settings.mode &&
           brush.channels() == settings.channels;
  });
  if (known != brushes.end()) {
    brushes.splice(brushes.begin(), brushes, known);
  } else {
    device_for(memory->backend()).wait_for(stream, "allocate a brush (make the call once before)");
    brushes.emplace_front(settings, stream);
    if (brushes.size() > kMostBrushes) brushes.pop_back();
  }
  brushes.front().reserve(settings.capacity, stream);
  return brushes.front();
}

}  // namespace voxhood::detail
