#include <numbers>

#include "edit/enqueue.hpp"
#include "edit/in_place.hpp"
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
             .is_solid = rules_.is_solid,
             .counts_in_status = edit.counts_in_status} {}

  void operator()(const Grid* brush) {
    const GridSource source = GridSource::of(*brush);
    enqueue_walk(*context_, Walk<BrushSource>{{source, rules_.needs_skin()}, job_.old, job_.list, rules_});
    // A carve takes no elements from its brush, so only the status is still needed.
    job_.brush = rules_.adds ? source : GridSource{.status = source.status};
    apply(job_.list.capacity);
  }

  template <Shape Solid>
  void operator()(const Solid& shape) {
    const auto source = checked_source(in_voxels(grid_space_, shape), rules_);
    const auto max_at = [&](std::uint32_t level) { return bricks_in(source.range, level); };
    enqueue_walk(*context_, Walk<std::remove_const_t<decltype(source)>>{source, job_.old, job_.list, rules_},
                 max_at);
    std::uint64_t max_changes = 0;
    for (std::uint32_t level = 0; level < kLevels; ++level) max_changes += max_at(level);
    apply(smaller<std::uint64_t>(max_changes, job_.list.capacity));
  }

 private:
  void apply(std::size_t max_changes) {
    enqueue_in_place(*context_, job_, max_changes, rules_.adds || rules_.is_solid, layers_);
  }

  const Context* context_;
  GridSpace grid_space_;
  std::vector<LayerCopy> layers_;
  WalkRules rules_;
  InPlaceJob job_;
};

}  // namespace

void reserve_for_edits(const Context& context, EditScratch& scratch, const Grid& grid) {
  scratch.grow_list(context, scratch.edit_bricks);
  grow_keeping(context, scratch.locks, GridAccess::limits(grid).max_slots() / kSlotsPerLock + 1);
}

void enqueue_edit(const Context& context, EditScratch& scratch, Grid& grid, const Edit& edit) {
  reserve_for_edits(context, scratch, grid);
  EditRun run(context, scratch, grid, edit);
  std::visit(run, edit.brush);
}

}  // namespace voxhood::detail
