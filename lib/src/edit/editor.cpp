// The editor's edits in place. operations.cpp has the rest of it.
#include "voxhood/editor.hpp"

#include <algorithm>

#include "edit/enqueue.hpp"
#include "exec/buffers.hpp"
#include "grid/build_until_it_fits.hpp"
#include "grid/grid_access.hpp"
#include "grid/preconditions.hpp"

namespace voxhood {
namespace {

using detail::Context;
using detail::Edit;
using detail::EditOutcome;
using detail::EditScratch;
using detail::GridAccess;

/// Makes a grid of each brush that is not a shape.
class BrushMaker {
 public:
  using Made = decltype(Edit::brush);

  BrushMaker(const Context& context, EditScratch& scratch, const Grid& grid, bool adds, bool waits)
      : context_(&context), scratch_(&scratch), grid_(&grid), adds_(adds), waits_(waits) {}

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
    (scratch_->voxelizer.*(waits_ ? &Voxelizer::build_voxels : &Voxelizer::build_voxels_async))(
        brush, voxels, {}, context_->stream());
    return &brush;
  }

  Made operator()(const PointSpan& points) const {
    Grid& brush = plain_brush();
    (scratch_->voxelizer.*(waits_ ? &Voxelizer::build_points : &Voxelizer::build_points_async))(
        brush, points, {}, context_->stream());
    return &brush;
  }

  Made operator()(const PlacedMesh& placed) const {
    // The paint gives the id, and the colour of a mesh that has none.
    Channels channels = adds_ ? grid_->channels() : Channels{};
    channels.voxels = channels.instance_ids = false;
    channels.colors = channels.colors && placed.mesh.colors.size() > 0;
    Grid& brush = scratch_->brush_for(*context_,
                                      {.space = grid_->space(), .mode = grid_->mode(), .channels = channels});
    if (waits_) {
      scratch_->voxelizer.build(brush, placed.mesh, placed.transform, context_->stream());
    } else {
      scratch_->voxelizer.build_async(brush, placed.mesh, placed.transform, context_->stream());
    }
    return &brush;
  }

 private:
  [[nodiscard]] Grid& plain_brush() const {
    return scratch_->brush_for(*context_, {.space = grid_->space()});
  }

  const Context* context_;
  EditScratch* scratch_;
  const Grid* grid_;
  bool adds_;
  bool waits_;
};

/// Repacks the grid with spare capacity for this many more bricks and indices.
void repack_with_spare(const Context& context, EditScratch& scratch, Grid& grid, std::uint64_t bricks,
                       std::uint64_t indices) {
  Stream stream = context.stream();
  detail::require_not_overflowed(grid, stream);
  const detail::TableHeader header = GridAccess::read_header(grid, stream);
  const auto checked = [](std::uint64_t capacity) {
    if (capacity > kMaxCapacity) {
      throw Error("the edit is too large: a grid holds " + std::to_string(kMaxCapacity) + " bricks");
    }
    return static_cast<std::uint32_t>(capacity);
  };
  GridSettings settings = GridAccess::settings(grid);
  settings.capacity = std::max(settings.capacity, checked(header.bricks + bricks));
  Grid packed = GridAccess::empty_like(grid, settings, stream);
  detail::build_until_it_fits(packed, stream, [&] {
    detail::enqueue_repack(context, scratch, packed, grid, static_cast<std::uint32_t>(bricks));
  });
  if (grid.channels().index) {
    const std::uint64_t in_use = GridAccess::read_header(packed, stream).indexed_voxels;
    packed.reserve(checked(detail::GridAccess::limits(packed).capacity_for_indices(in_use + indices)),
                   stream);
  }
  if (packed.capacity() == grid.capacity()) {
    GridAccess::copy_contents(packed, grid, stream);
  } else {
    grid = std::move(packed);
  }
}

/// A build's cost grows with its grid's capacity, so keeping one large brush would slow all later ones.
void drop_oversized_brush(const Context& context, EditScratch& scratch, const Edit& edit) {
  const auto* const used = std::get_if<const Grid*>(&edit.brush);
  if (used == nullptr || scratch.brushes.empty() || *used != &scratch.brushes.front()) return;
  const std::uint32_t capacity = (*used)->capacity();
  if (capacity / 4 > scratch.edit_bricks &&
      (*used)->status(context.stream()).needed_capacity < capacity / 8) {
    scratch.brushes.pop_front();
  }
}

void edit_until_it_fits(const Context& context, EditScratch& scratch, Grid& grid, const Edit& edit) {
  for (std::uint64_t margin = 2;;) {
    detail::enqueue_edit(context, scratch, grid, edit);
    const EditOutcome outcome = scratch.records.download(context.stream()).front().last;
    if (outcome.overflow == EditOutcome::Overflow::none) break;
    if (outcome.overflow == EditOutcome::Overflow::list) {
      if (scratch.changes.size() > kMaxCapacity) {
        throw Error("the edit is too large: it touches over " + std::to_string(kMaxCapacity) + " bricks");
      }
      scratch.grow_list(context, 2 * scratch.changes.size());
    } else if (outcome.overflow == EditOutcome::Overflow::bare_list) {
      detail::grow(context, scratch.bare_bricks, std::size_t{outcome.bare_bricks} + outcome.bare_bricks / 4);
    } else if (outcome.overflow == EditOutcome::Overflow::brush) {
      throw Error("the brush is a grid whose last build overflowed");
    } else {
      // Spare capacity in proportion to the grid spreads the cost of repacking over many edits.
      const detail::TableHeader header = GridAccess::read_header(grid, context.stream());
      repack_with_spare(context, scratch, grid, outcome.wanted_slots * margin / 2 + header.bricks / 8 + 64,
                        outcome.wanted_indices * margin / 2 + header.indexed_voxels / 8 + 4096);
      margin *= 2;
    }
  }
  drop_oversized_brush(context, scratch, edit);
}

void edit_with(std::unique_ptr<EditScratch>& owned, Grid& grid, const Brush& brush, Edit edit,
               Stream stream) {
  const Context context = detail::context_of(grid, stream);
  const bool waits = !edit.counts_in_status;
  if (waits) context.wait_to("make a blocking edit (use the _async form)");
  EditScratch& scratch = EditScratch::in(context, owned);
  edit.brush = std::visit(BrushMaker(context, scratch, grid, edit.adds, waits), brush);
  (waits ? edit_until_it_fits : detail::enqueue_edit)(context, scratch, grid, edit);
}

}  // namespace

Editor::Editor() = default;
Editor::Editor(Editor&& other) noexcept = default;
Editor& Editor::operator=(Editor&& other) noexcept = default;
Editor::~Editor() = default;

void Editor::add(Grid& grid, const Brush& brush, const Paint& paint, Stream stream) {
  edit_with(scratch_, grid, brush, {.brush = {}, .adds = true, .paint = paint, .counts_in_status = false},
            stream);
}

void Editor::carve(Grid& grid, const Brush& brush, Stream stream) {
  carve(grid, brush, CarveSettings{}, stream);
}

void Editor::carve(Grid& grid, const Brush& brush, const CarveSettings& settings, Stream stream) {
  edit_with(scratch_, grid, brush,
            {.brush = {},
             .adds = false,
             .paint = {},
             .counts_in_status = false,
             .reveals_material = settings.reveals_material},
            stream);
}

void Editor::add_async(Grid& grid, const Brush& brush, const Paint& paint, Stream stream) {
  edit_with(scratch_, grid, brush, {.brush = {}, .adds = true, .paint = paint, .counts_in_status = true},
            stream);
}

void Editor::carve_async(Grid& grid, const Brush& brush, Stream stream) {
  carve_async(grid, brush, CarveSettings{}, stream);
}

void Editor::carve_async(Grid& grid, const Brush& brush, const CarveSettings& settings, Stream stream) {
  edit_with(scratch_, grid, brush,
            {.brush = {},
             .adds = false,
             .paint = {},
             .counts_in_status = true,
             .reveals_material = settings.reveals_material},
            stream);
}

void Editor::reserve(Grid& grid, std::uint32_t bricks, Stream stream) {
  const Context context = detail::context_of(grid, stream);
  EditScratch& scratch = EditScratch::in(context, scratch_);
  // The levels above need bricks too.
  repack_with_spare(context, scratch, grid, std::uint64_t{bricks} + bricks / 2 + 128,
                    std::uint64_t{64} * bricks);
  scratch.edit_bricks = std::max(scratch.edit_bricks, bricks + bricks / 2);
  detail::reserve_for_edits(context, scratch, grid);
}

EditStatus Editor::take_status(Stream stream) {
  if (!scratch_) return {};
  const EditStatus status = scratch_->records.download(stream).front().status;
  scratch_->records.upload(std::vector<EditScratch::Records>(1), stream);
  return status;
}

void Editor::repack(Grid& grid, Stream stream) {
  const Context context = detail::context_of(grid, stream);
  repack_with_spare(context, EditScratch::in(context, scratch_), grid, 0, 0);
}

}  // namespace voxhood
