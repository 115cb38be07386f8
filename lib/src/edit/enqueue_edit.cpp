#include <numbers>

#include "edit/enqueue.hpp"
#include "edit/in_place.hpp"
#include "edit/reveal.hpp"
#include "edit/shape_source.hpp"
#include "exec/buffers.hpp"
#include "layers/find_layer.hpp"

namespace voxhood::detail {
namespace {

struct Size {
  double volume;
  double area;
};

template <class Core>
Size size_of(const Round<Core>& shape) {
  const double length = 2 * std::sqrt(dot(shape.core.half_run(), shape.core.half_run()));
  const double disc = std::numbers::pi * shape.radius * shape.radius;
  return {disc * (length + 4 * shape.radius / 3), 4 * disc + 2 * std::numbers::pi * shape.radius * length};
}

Size size_of(const TurnedBox& box) {
  const Vec side = box.half_size * 2;
  return {side[0] * side[1] * side[2], 2 * (side[0] * side[1] + side[1] * side[2] + side[2] * side[0])};
}

template <class Convex>
ShapeSource<Convex> checked_source(const Convex& shape, const WalkRules& rules) {
  if (!shape.is_valid()) {
    throw Error("the shape has a negative size, or a number that is not finite or far out of range");
  }
  const Aabb range{Vec::all(-kCoordinateLimit), Vec::all(kCoordinateLimit)};
  const Aabb bounds = shape.bounds();
  if (rules.adds && (smallest(bounds.low - range.low) < 0 || largest(bounds.high - range.high) > 0)) {
    throw Error("the shape is out of range: the grid reaches " + std::to_string(kCoordinateLimit) +
                " voxels from its origin");
  }
  if (const Size size = size_of(shape);
      rules.adds && (rules.is_solid ? size.area / 16 : size.volume / 64) > kMaxCapacity) {
    throw Error(std::string("the shape is too large at this voxel size") +
                (rules.is_solid ? "" : "; a grid in a solid mode would store only its surface"));
  }
  return {shape,
          {range.voxel_near(bounds.low), range.voxel_near(bounds.high), false},
          rules.needs_skin() ? 1.0 : 0.0};
}

std::uint64_t bricks_in(const VoxelRange& range, std::uint32_t level) {
  const BrickKey low = BrickKey::of_voxel(range.low);
  const BrickKey high = BrickKey::of_voxel(range.high);
  const auto along = [&](std::uint32_t from, std::uint32_t to) {
    return std::uint64_t{(to >> 2 * level) - (from >> 2 * level) + 1};
  };
  return along(low.x, high.x) * along(low.y, high.y) * along(low.z, high.z);
}

/// With one more cell of a level on each side.
VoxelRange widened(const VoxelRange& range, std::uint32_t level) {
  const Aabb all{Vec::all(-kCoordinateLimit), Vec::all(kCoordinateLimit)};
  const Vec cell = Vec::all(1 << 2 * level);
  return {all.voxel_near(corner_of(range.low) - cell), all.voxel_near(corner_of(range.high) + cell), false};
}

/// Without an index, a grid has nowhere to keep a material.
bool reveals_material(const Grid& grid, const Edit& edit) {
  return edit.reveals_material && grid.channels().index;
}

/// Each layer keeps its own elements. A voxel that is added takes the brush's, or else the paint.
std::vector<LayerCopy> layer_copies(const Grid& grid, const Edit& edit) {
  const Grid* const* const brush = edit.adds ? std::get_if<const Grid*>(&edit.brush) : nullptr;
  std::vector<LayerCopy> copies;
  for (const Layer& layer : GridAccess::layers(grid)) {
    LayerCopy& copy = copies.emplace_back(LayerCopy::into(
        layer, &layer, brush != nullptr ? find_counterpart(GridAccess::layers(**brush), layer) : nullptr));
    if (edit.adds && layer.channel == Channel::instance_ids) copy.paint = &edit.paint.instance_id;
    if (edit.adds && layer.channel == Channel::colors) copy.paint = &edit.paint.color;
  }
  return copies;
}

class EditRun {
 public:
  EditRun(const Context& context, EditScratch& scratch, Grid& grid, const Edit& edit)
      : context_(&context),
        grid_space_(grid.space()),
        layers_(layer_copies(grid, edit)),
        rules_{edit.adds, is_solid(grid.mode()), grid.channels().index},
        job_{.list = ChangeList::in(scratch),
             .records = scratch.records.data(),
             .header = GridAccess::header(grid),
             .sharers = GridAccess::sharers(grid),
             .old = GridSource::of(grid),
             .brush = {},
             .limits = GridAccess::limits(grid),
             .locks = scratch.locks.data(),
             .max_bare_bricks = BareList::in(scratch).capacity,
             .is_solid = rules_.is_solid,
             .counts_in_status = edit.counts_in_status},
        reveal_{BareList::in(scratch),
                job_.header,
                job_.sharers,
                {GridAccess::channels(grid).instance_ids, GridAccess::channels(grid).colors}},
        reveals_(reveals_material(grid, edit)) {}

  void operator()(const Grid* brush) {
    const GridSource source = GridSource::of(*brush);
    // A carve takes no elements from its brush, so only the status is still needed.
    job_.brush = rules_.adds ? source : GridSource{.status = source.status};
    run(BrushSource{source, rules_.needs_skin()},
        [&](std::uint32_t /*level*/) { return std::uint64_t{job_.list.capacity}; });
  }

  template <Shape Solid>
  void operator()(const Solid& shape) {
    const auto source = checked_source(in_voxels(grid_space_, shape), rules_);
    run(source, [&](std::uint32_t level) {
      return bricks_in(reveals_ ? widened(source.range, level) : source.range, level);
    });
  }

 private:
  /// max_at(level) bounds the bricks that the walk lists at a level.
  template <class Source, class MaxAt>
  void run(const Source& source, MaxAt max_at) {
    std::uint64_t max_changes = 0;
    for (std::uint32_t level = 0; level < kLevels; ++level) max_changes += max_at(level);
    if (!reveals_) {
      enqueue_walk(*context_, Walk<Source>{source, job_.old, job_.list, rules_}, max_at);
      apply(max_changes);
      return;
    }
    const BaringSource<Source> baring{source, job_.old, reveal_.materials, reveal_.list};
    enqueue_walk(*context_, Walk<BaringSource<Source>>{baring, job_.old, job_.list, rules_}, max_at);
    const bool has_materials =
        reveal_.materials.instance_ids != nullptr || reveal_.materials.colors != nullptr;
    const std::size_t max_bare = has_materials ? reveal_.list.capacity : 0;
    for_each(*context_, kFaces * max_bare, LookAlongRowsStep{reveal_});
    for_each(*context_, 64 * max_bare, ChooseMaterialStep{reveal_});
    apply(max_changes);
    for_each(*context_, 64 * max_bare, PutMaterialStep{reveal_, &job_.records->last});
  }

  void apply(std::uint64_t max_changes) {
    enqueue_in_place(*context_, job_, smaller<std::uint64_t>(max_changes, job_.list.capacity),
                     rules_.adds || rules_.is_solid, layers_);
  }

  const Context* context_;
  GridSpace grid_space_;
  std::vector<LayerCopy> layers_;
  WalkRules rules_;
  InPlaceJob job_;
  RevealJob reveal_;
  bool reveals_;
};

}  // namespace

void reserve_for_edits(const Context& context, EditScratch& scratch, const Grid& grid) {
  scratch.grow_list(context, scratch.edit_bricks);
  grow_keeping(context, scratch.locks, GridAccess::limits(grid).max_slots() / kSlotsPerLock + 1);
}

void enqueue_edit(const Context& context, EditScratch& scratch, Grid& grid, const Edit& edit) {
  reserve_for_edits(context, scratch, grid);
  if (reveals_material(grid, edit)) grow(context, scratch.bare_bricks, scratch.edit_bricks);
  EditRun run(context, scratch, grid, edit);
  std::visit(run, edit.brush);
}

}  // namespace voxhood::detail
