#include "edit/edit_scratch.hpp"

#include <algorithm>
#include <vector>

#include "exec/buffers.hpp"

namespace voxhood::detail {

EditScratch& EditScratch::in(const Context& context, std::unique_ptr<EditScratch>& scratch) {
  if (scratch && scratch->place == context.place()) return *scratch;
  context.wait_to("allocate an editor's scratch memory (make the call once before)");
  auto fresh = std::make_unique<EditScratch>(context);
  if (scratch) {
    // The stream belongs to the new device, and cannot serve another.
    const bool has_same_device =
        scratch->place.device == context.place().device || context.backend() == Backend::cpu;
    fresh->edit_bricks = scratch->edit_bricks;
    fresh->records.upload(scratch->records.download(has_same_device ? context.stream() : nullptr),
                          context.stream());
  }
  scratch = std::move(fresh);
  return *scratch;
}

EditScratch::EditScratch(const Context& context)
    : place(context.place()),
      records(std::vector<Records>(1), context.memory(), context.stream()),
      packing(context) {}

void EditScratch::grow_list(const Context& context, std::uint64_t bricks) {
  // The margin is for the coarser levels, and for bricks that are visited but stay empty.
  grow(context, changes, bricks + bricks / 2 + kSpareChanges);
}

Grid& EditScratch::brush_for(const Context& context, GridSettings settings) {
  constexpr std::size_t kMaxBrushes = 8;
  settings.memory = place.memory;
  settings.channels.index = needs_triangles(settings.channels);
  // A brick of capacity holds only a quarter of a full brick's attributes.
  settings.capacity = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(std::uint64_t{edit_bricks} * (settings.channels.index ? 3 : 1), kMaxCapacity));
  const auto known = std::ranges::find_if(brushes, [&](const Grid& brush) {
    return brush.space() == settings.space && brush.mode() == settings.mode &&
           brush.channels() == settings.channels;
  });
  if (known != brushes.end()) {
    brushes.splice(brushes.begin(), brushes, known);
  } else {
    context.wait_to("allocate a brush (make the call once before)");
    brushes.emplace_front(settings, context.stream());
    if (brushes.size() > kMaxBrushes) brushes.pop_back();
  }
  brushes.front().reserve(settings.capacity, context.stream());
  return brushes.front();
}

}  // namespace voxhood::detail
