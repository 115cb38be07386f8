// A frame is the union of the voxels that were seen and those that survive. The former have no ages, and so
// come out with kNoId, which is one less than zero.
#include "voxhood/aging_grid.hpp"

#include "backend/grow.hpp"
#include "grid/grid_access.hpp"
#include "voxhood/detail/runtime.hpp"

namespace voxhood {
namespace {

using detail::GridAccess;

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
  const detail::TableHeader* header;
  std::uint32_t* ages;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels; }
  VOXHOOD_HD void operator()(std::size_t index) const { ++ages[index]; }
};

struct FlagStep : AgeStep {
  std::uint8_t* flags;
  std::uint32_t lifetime;

  VOXHOOD_HD void operator()(std::size_t index) const { flags[index] = ages[index] + 1 < lifetime ? 1 : 0; }
};

AgeStep age_step(const Grid& grid) {
  return {GridAccess::header(grid), GridAccess::channels(grid).instance_ids};
}

}  // namespace

AgingGrid::AgingGrid(const GridSettings& settings, std::uint32_t lifetime, Stream stream)
    : lifetime_(lifetime),
      grid_(with_ages(settings, lifetime), stream),
      seen_(with_only(grid_, {.index = true}), stream),
      survivors_(with_only(grid_, {.instance_ids = true}), stream) {
  reserve(grid_.capacity(), stream);
}

Selection AgingGrid::enqueue_survivors(Stream stream) {
  detail::grow(flags_, GridAccess::room(grid_).most_indices(), grid_.memory(), stream);
  detail::for_each(detail::device_for(grid_.backend()), flags_.size(),
                   FlagStep{age_step(grid_), flags_.data(), lifetime_}, stream);
  return {grid_, flags_};
}

void AgingGrid::enqueue_aging(Stream stream) {
  detail::for_each(detail::device_for(grid_.backend()), GridAccess::room(grid_).most_indices(),
                   age_step(grid_), stream);
}

void AgingGrid::add_frame(PointSpan points, Stream stream) {
  voxelizer_.build_points(seen_, points, {}, stream);
  editor_.build(survivors_, enqueue_survivors(stream), stream);
  editor_.build(grid_, Union{seen_, survivors_}, stream);
  enqueue_aging(stream);
  if (seen_.capacity() != grid_.capacity() || survivors_.capacity() != grid_.capacity()) reserve(0, stream);
  detail::device_for(grid_.backend()).synchronize(stream);
}

void AgingGrid::add_frame_async(PointSpan points, Stream stream) {
  voxelizer_.build_points_async(seen_, points, {}, stream);
  editor_.build_async(survivors_, enqueue_survivors(stream), stream);
  editor_.build_async(grid_, Union{seen_, survivors_}, stream);
  enqueue_aging(stream);
}

void AgingGrid::reserve(std::uint32_t capacity, Stream stream) {
  capacity = std::max({capacity, grid_.capacity(), seen_.capacity(), survivors_.capacity()});
  if (grid_.status(stream).overflowed) grid_ = Grid(GridAccess::settings(grid_), stream);
  for (Grid* const grid : {&grid_, &seen_, &survivors_}) grid->reserve(capacity, stream);
  // These change no voxel of the map, and grow the scratch memory for the frames to come.
  voxelizer_.reserve_points(seen_, stream);
  editor_.build_async(survivors_, enqueue_survivors(stream), stream);
  detail::device_for(grid_.backend()).synchronize(stream);
}

}  // namespace voxhood
