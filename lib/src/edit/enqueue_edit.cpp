#include <numbers>

#include "backend/grow.hpp"
#include "edit/enqueue.hpp"
#include "edit/in_place.hpp"
#include "edit/shape_source.hpp"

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
  if (!shape.is_sound()) {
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

class EditRun {
 public:
  EditRun(EditSpace& space, Grid& grid, const Edit& edit, Stream stream)
      : device_(&device_for(grid.backend())),
        grid_space_(grid.space()),
        stream_(stream),
        rules_{edit.adds, is_solid(grid.mode()), grid.channels().index},
        job_{.list = ChangeList::in(space),
             .records = space.records.data(),
             .header = GridAccess::header(grid),
             .old = GridSource::of(grid),
             .brush = {},
             .room = GridAccess::room(grid),
             .locks = space.locks.data(),
             .painter = {GridAccess::channels(grid), edit.adds ? edit.paint : Painter::kNone},
             .is_solid = rules_.is_solid,
             .counts_in_status = edit.counts_in_status} {}

  void operator()(const Grid* brush) {
    const GridSource source = GridSource::of(*brush);
    enqueue_walk(*device_, Walk<BrushSource>{{source, rules_.needs_skin()}, job_.old, job_.list, rules_},
                 stream_);
    // A carve takes no attributes from its brush, so only the status is still needed.
    job_.brush = rules_.adds ? source : GridSource{.status = source.status};
    apply(job_.list.room);
  }

  template <Shape Solid>
  void operator()(const Solid& shape) {
    const auto source = checked_source(in_voxels(grid_space_, shape), rules_);
    const auto most_at = [&](std::uint32_t level) { return bricks_in(source.range, level); };
    enqueue_walk(*device_, Walk<std::remove_const_t<decltype(source)>>{source, job_.old, job_.list, rules_},
                 most_at, stream_);
    std::uint64_t most_changes = 0;
    for (std::uint32_t level = 0; level < kLevels; ++level) most_changes += most_at(level);
    apply(smaller<std::uint64_t>(most_changes, job_.list.room));
  }

 private:
  void apply(std::size_t most_changes) {
    enqueue_in_place(*device_, job_, most_changes, rules_.adds || rules_.is_solid, stream_);
  }

  Device* device_;
  GridSpace grid_space_;
  Stream stream_;
  WalkRules rules_;
  InPlaceJob job_;
};

}  // namespace

void reserve_for_edits(EditSpace& space, const Grid& grid, Stream stream) {
  space.grow_list(space.room, stream);
  grow_keeping(space.locks, GridAccess::room(grid).most_slots() / kSlotsPerLock + 1, *space.memory, stream);
}

void enqueue_edit(EditSpace& space, Grid& grid, const Edit& edit, Stream stream) {
  reserve_for_edits(space, grid, stream);
  EditRun run(space, grid, edit, stream);
  std::visit(run, edit.brush);
}

}  // namespace voxhood::detail
