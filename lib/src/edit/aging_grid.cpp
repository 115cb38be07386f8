// A frame is the union of the voxels just seen and the survivors. The seen voxels have no ages, so they get
// the layer's fill value of -1, which ageing turns into 0.
#include "voxhood/aging_grid.hpp"

#include "exec/buffers.hpp"
#include "grid/grid_access.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood {
namespace {

using detail::GridAccess;

constexpr std::string_view kAges = "ages";

static_assert(kNoId + 1 == 0);

GridSettings with_ages(GridSettings settings, std::uint32_t lifetime) {
  if (settings.mode != Mode::conservative || detail::needs_triangles(settings.channels)) {
    throw Error("an aging grid must be conservative, and may keep only the channels `index` and `voxels`");
  }
  if (lifetime == 0) throw Error("the lifetime must be one frame or more");
  settings.channels.instance_ids = true;
  return settings;
}

GridSettings with_only(const Grid& grid, Channels channels) {
  GridSettings settings = GridAccess::settings(grid);
  settings.channels = channels;
  return settings;
}

struct AgeStep {
  LayerView<std::uint32_t> ages;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return ages.size(); }
  VOXHOOD_HD void operator()(std::size_t index) const { ++ages.data()[index]; }
};

struct FlagStep : AgeStep {
  std::uint8_t* flags;
  std::uint32_t lifetime;

  VOXHOOD_HD void operator()(std::size_t index) const {
    flags[index] = ages.data()[index] + 1 < lifetime ? 1 : 0;
  }
};

}  // namespace

AgingGrid::AgingGrid(const GridSettings& settings, std::uint32_t lifetime, Stream stream)
    : lifetime_(lifetime),
      grid_(with_ages(settings, lifetime), stream),
      seen_(with_only(grid_, {.index = true}), stream),
      survivors_(with_only(grid_, {.instance_ids = true}), stream) {
  // The released API offers the ages as instance ids, so the layer answers to both names.
  GridAccess::rename_channel(grid_, detail::Channel::instance_ids, kAges);
  reserve(grid_.capacity(), stream);
}

const Grid& AgingGrid::grid() const {
  move_guard_.check("the aging grid");
  return grid_;
}

Selection AgingGrid::enqueue_survivors(const detail::Context& context) {
  detail::grow(context, flags_, GridAccess::limits(grid_).max_indices());
  detail::for_each(context, flags_.size(),
                   FlagStep{{grid_.layer<std::uint32_t>(kAges)}, flags_.data(), lifetime_});
  return {grid_, flags_};
}

void AgingGrid::enqueue_aging(const detail::Context& context) {
  detail::for_each(context, GridAccess::limits(grid_).max_indices(),
                   AgeStep{grid_.layer<std::uint32_t>(kAges)});
}

void AgingGrid::add_frame(PointSpan points, Stream stream) {
  const detail::Context context = detail::context_of(grid(), stream);
  voxelizer_.build_points(seen_, points, {}, stream);
  editor_.build(survivors_, enqueue_survivors(context), stream);
  // All memory comes first: a union that overflowed and then failed to grow would leave the map empty.
  const std::uint32_t needed = std::min(
      seen_.status(stream).needed_capacity + survivors_.status(stream).needed_capacity, kMaxCapacity);
  if (needed > grid_.capacity()) {
    reserve(std::min(needed + needed / 4, kMaxCapacity), stream);
  } else if (seen_.capacity() != grid_.capacity() || survivors_.capacity() != grid_.capacity()) {
    reserve(0, stream);
  }
  editor_.build(grid_, Union{seen_, survivors_}, stream);
  enqueue_aging(context);
  context.synchronize();
}

void AgingGrid::add_frame_async(PointSpan points, Stream stream) {
  const detail::Context context = detail::context_of(grid(), stream);
  voxelizer_.build_points_async(seen_, points, {}, stream);
  editor_.build_async(survivors_, enqueue_survivors(context), stream);
  editor_.build_async(grid_, Union{seen_, survivors_}, stream);
  enqueue_aging(context);
}

void AgingGrid::reserve(std::uint32_t capacity, Stream stream) {
  const detail::Context context = detail::context_of(grid(), stream);
  capacity = std::max({capacity, grid_.capacity(), seen_.capacity(), survivors_.capacity()});
  if (grid_.status(stream).overflowed) {
    grid_ = GridAccess::empty_like(grid_, GridAccess::settings(grid_), stream);
  }
  for (Grid* const part : {&grid_, &seen_, &survivors_}) part->reserve(capacity, stream);
  // These change no voxel of the map, and grow the scratch memory for the frames to come.
  voxelizer_.reserve_points(seen_, stream);
  editor_.build_async(survivors_, enqueue_survivors(context), stream);
  context.synchronize();
}

}  // namespace voxhood
