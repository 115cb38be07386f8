// The editor's edits in place. operations.cpp has the rest of it.
#include "voxhood/editor.hpp"

#include <algorithm>

#include "edit/enqueue.hpp"
#include "grid/grid_access.hpp"
#include "query/preconditions.hpp"
#include "voxelize/build_until_it_fits.hpp"

namespace voxhood {
namespace {

using detail::Edit;
using detail::EditOutcome;
using detail::EditSpace;
using detail::GridAccess;

/// Makes a grid of each brush that is not a shape.
class BrushMaker {
 public:
  using Made = decltype(Edit::brush);

  BrushMaker(EditSpace& space, const Grid& grid, bool adds, bool waits, Stream stream)
      : space_(&space), grid_(&grid), adds_(adds), waits_(waits), stream_(stream) {}

  template <class Shape>
  Made operator()(const Shape& shape) const {
    return shape;
  }

  Made operator()(std::reference_wrapper<const Grid> other) const {
    if (&other.get() == grid_) throw Error("a grid cannot be its own brush");
    detail::require_alike(*grid_, other);
    return &other.get();
  }

  Made operator()(const VoxelSpan& voxels) const {
    Grid& brush = plain_brush();
    (space_->voxelizer.*(waits_ ? &Voxelizer::build_voxels : &Voxelizer::build_voxels_async))(brush, voxels,
                                                                                              {}, stream_);
    return &brush;
  }

  Made operator()(const PointSpan& points) const {
    Grid& brush = plain_brush();
    (space_->voxelizer.*(waits_ ? &Voxelizer::build_points : &Voxelizer::build_points_async))(brush, points,
                                                                                              {}, stream_);
    return &brush;
  }

  Made operator()(const PlacedMesh& placed) const {
    // The paint gives the id, and the colour of a mesh that has none.
    Channels channels = adds_ ? grid_->channels() : Channels{};
    channels.voxels = channels.instance_ids = false;
    channels.colors = channels.colors && placed.mesh.colors.size() > 0;
    Grid& brush =
        space_->brush_for({.space = grid_->space(), .mode = grid_->mode(), .channels = channels}, stream_);
    if (waits_) {
      space_->voxelizer.build(brush, placed.mesh, placed.transform, stream_);
    } else {
      space_->voxelizer.build_async(brush, placed.mesh, placed.transform, stream_);
    }
    return &brush;
  }

 private:
  [[nodiscard]] Grid& plain_brush() const { return space_->brush_for({.space = grid_->space()}, stream_); }

  EditSpace* space_;
  const Grid* grid_;
  bool adds_;
  bool waits_;
  Stream stream_;
};

/// Repacks, with room for so many more bricks and indices.
void make_room(EditSpace& space, Grid& grid, std::uint64_t bricks, std::uint64_t indices, Stream stream) {
  detail::require_whole(grid, stream);
  const detail::TableHeader header = GridAccess::read_header(grid, stream);
  const auto checked = [](std::uint64_t capacity) {
    if (capacity > kMaxCapacity) {
      throw Error("the edit is too large: a grid holds " + std::to_string(kMaxCapacity) + " bricks");
    }
    return static_cast<std::uint32_t>(capacity);
  };
  GridSettings settings = GridAccess::settings(grid);
  settings.capacity = std::max(settings.capacity, checked(header.bricks + bricks));
  Grid packed(settings, stream);
  detail::build_until_it_fits(packed, stream, [&] {
    detail::enqueue_repack(space, packed, grid, static_cast<std::uint32_t>(bricks), stream);
  });
  if (grid.channels().index) {
    const std::uint64_t in_use = GridAccess::read_header(packed, stream).indexed_voxels;
    packed.reserve(checked(detail::TableRoom::capacity_for_indices(in_use + indices)), stream);
  }
  if (packed.capacity() == grid.capacity()) {
    GridAccess::copy_contents(packed, grid, stream);
  } else {
    grid = std::move(packed);
  }
}

/// A build costs as much as its grid's capacity, so one large brush would slow all later ones.
void drop_oversized_brush(EditSpace& space, const Edit& edit, Stream stream) {
  const auto* const used = std::get_if<const Grid*>(&edit.brush);
  if (used == nullptr || space.brushes.empty() || *used != &space.brushes.front()) return;
  const std::uint32_t capacity = (*used)->capacity();
  if (capacity / 4 > space.room && (*used)->status(stream).needed_capacity < capacity / 8) {
    space.brushes.pop_front();
  }
}

void edit_until_it_fits(EditSpace& space, Grid& grid, const Edit& edit, Stream stream) {
  for (std::uint64_t margin = 2;;) {
    detail::enqueue_edit(space, grid, edit, stream);
    const EditOutcome outcome = space.records.download(stream).front().last;
    if (outcome.lack == EditOutcome::Lack::none) break;
    if (outcome.lack == EditOutcome::Lack::list) {
      if (space.changes.size() > kMaxCapacity) {
        throw Error("the edit is too large: it touches over " + std::to_string(kMaxCapacity) + " bricks");
      }
      space.grow_list(2 * space.changes.size(), stream);
    } else if (outcome.lack == EditOutcome::Lack::whole_brush) {
      throw Error("the brush is a grid whose last build overflowed");
    } else {
      // Room in proportion to the grid spreads the cost of repacking over many edits.
      const detail::TableHeader header = GridAccess::read_header(grid, stream);
      make_room(space, grid, outcome.wanted_slots * margin / 2 + header.bricks / 8 + 64,
                outcome.wanted_indices * margin / 2 + header.indexed_voxels / 8 + 4096, stream);
      margin *= 2;
    }
  }
  drop_oversized_brush(space, edit, stream);
}

void edit_with(std::unique_ptr<EditSpace>& owned, Grid& grid, const Brush& brush, Edit edit, Stream stream) {
  const bool waits = !edit.counts_in_status;
  if (waits) {
    detail::device_for(grid.backend()).wait_for(stream, "make a blocking edit (use the _async form)");
  }
  EditSpace& space = EditSpace::in(owned, grid.memory(), stream);
  edit.brush = std::visit(BrushMaker(space, grid, edit.adds, waits, stream), brush);
  (waits ? edit_until_it_fits : detail::enqueue_edit)(space, grid, edit, stream);
}

}  // namespace

Editor::Editor() = default;
Editor::Editor(Editor&& other) noexcept = default;
Editor& Editor::operator=(Editor&& other) noexcept = default;
Editor::~Editor() = default;

void Editor::add(Grid& grid, const Brush& brush, const Paint& paint, Stream stream) {
  edit_with(space_, grid, brush, {.brush = {}, .adds = true, .paint = paint, .counts_in_status = false},
            stream);
}

void Editor::carve(Grid& grid, const Brush& brush, Stream stream) {
  edit_with(space_, grid, brush, {.brush = {}, .adds = false, .paint = {}, .counts_in_status = false},
            stream);
}

void Editor::add_async(Grid& grid, const Brush& brush, const Paint& paint, Stream stream) {
  edit_with(space_, grid, brush, {.brush = {}, .adds = true, .paint = paint, .counts_in_status = true},
            stream);
}

void Editor::carve_async(Grid& grid, const Brush& brush, Stream stream) {
  edit_with(space_, grid, brush, {.brush = {}, .adds = false, .paint = {}, .counts_in_status = true}, stream);
}

void Editor::reserve(Grid& grid, std::uint32_t bricks, Stream stream) {
  EditSpace& space = EditSpace::in(space_, grid.memory(), stream);
  // The levels above need bricks too.
  make_room(space, grid, std::uint64_t{bricks} + bricks / 2 + 128, std::uint64_t{64} * bricks, stream);
  space.room = std::max(space.room, bricks + bricks / 2);
  detail::reserve_for_edits(space, grid, stream);
}

EditStatus Editor::take_status(Stream stream) {
  if (!space_) return {};
  const EditStatus status = space_->records.download(stream).front().status;
  space_->records.upload(std::vector<EditSpace::Records>(1), stream);
  return status;
}

void Editor::repack(Grid& grid, Stream stream) {
  make_room(EditSpace::in(space_, grid.memory(), stream), grid, 0, 0, stream);
}

}  // namespace voxhood
