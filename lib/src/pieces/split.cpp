// Builds a grid from the list of one piece's regions. A full cell lies in one piece, so the regions are
// already the bricks that a build would give.
#include <string>

#include "exec/buffers.hpp"
#include "exec/reduce.hpp"
#include "grid/build_until_it_fits.hpp"
#include "grid/layer_rebuild.hpp"
#include "grid/preconditions.hpp"
#include "grid/sharer_writer.hpp"
#include "layers/find_layer.hpp"
#include "pieces/piece_scratch.hpp"
#include "raster/build_steps.hpp"
#include "table/index_scan.hpp"
#include "voxelize/pipeline.hpp"

namespace voxhood {
namespace detail {
namespace {

struct MergeRegionsStep : FoundPieces {
  std::uint32_t piece;
  TableJob job;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return piece < status->count ? lists[piece].end - lists[piece].begin : 0;
  }

  VOXHOOD_HD Survey operator()(std::size_t index) const {
    const Region region = table.regions[listed[lists[piece].begin + index]];
    const BrickKey key = table.key_of(region);
    return {key.level > 0 ? count_bits(region.cells) * voxels_in_cell(key.level) : 0,
            VoxelBounds::of(key, region.cells), job.scratch.merge(key, region.cells).claimed, 0};
  }

  VOXHOOD_HD void commit(const Survey& survey) const { job.commit(survey); }
};

/// After an overflow there are no pieces or no layers, so the result would look valid but be wrong.
struct PassOnOverflowStep {
  const PieceStatus* search;
  const BuildStatus* source;
  TableJob job;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    if (!search->ok() || source->overflowed) job.counters->min_capacity = job.limits.capacity + 1;
  }
};

/// One step for each slot of the result.
struct SplitSharersStep {
  SharerWriter result;
  const TableHeader* header;
  const Sharers* source;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return source->chains != 0 ? header->size.slots : 0; }

  VOXHOOD_HD void operator()(std::size_t slot) const {
    const BrickSlot brick = BrickTable(header).slot(static_cast<std::uint32_t>(slot));
    if (brick.voxel_mask() == 0) return;
    for_each_sharer(source, brick.order, [&](const Sharer& sharer) {
      result.add(BrickKey::of_order(brick.order), sharer.cells, sharer.id());
    });
  }
};

void enqueue_split_table(const Context& context, const FoundPieces& found, Workspace& packing, Grid& result,
                         const Grid& grid, std::uint32_t piece) {
  const BuildArrays arrays = packing.reserve(context, result, {});
  const BuildJob job = job_for(result, {}, arrays, packing.counters());
  save_kept_layers(context, result);
  begin_build(context, job);
  reduce(context, found.region_capacity, MergeRegionsStep{found, piece, job.table});
  for_each(context, 1, PassOnOverflowStep{found.status, GridAccess::status(grid), job.table});
  end_build(context, job);
  if (result.channels().index) write_index(context, job.table.table, job.table.limits, arrays.scan_scratch);
}

void enqueue_split_layers(const Context& context, Workspace& packing, Grid& result, const Grid& grid) {
  std::vector<LayerCopy> given;
  std::vector<const Layer*> not_given;
  for (const Layer& layer : GridAccess::layers(result)) {
    const Layer* const counterpart = find_counterpart(GridAccess::layers(grid), layer);
    if (counterpart != nullptr || layer.channel != Channel::none) {
      given.push_back(LayerCopy::into(layer, counterpart));
    } else {
      not_given.push_back(&layer);
    }
  }
  const SizedTable table = GridAccess::sized_table(result);
  copy_matching_voxels(context, table, GridAccess::header(grid), given);
  restore_layers(context, result, not_given);
  if (!result.channels().instance_ids) return;
  const SharerWriter sharers(context, result, packing.counters()->spill);
  if (const Sharers* const source = GridAccess::sharers(grid)) {
    for_each(context, table.limits.max_slots(), SplitSharersStep{sharers, table.header, source});
  }
  for_each(context, 1, sharers);
}

/// The mode and the index decide which full bricks a table stores.
void require_like_searched(const PieceScratch& scratch, const Grid& grid, const std::string& name) {
  const auto refuse = [&](const char* difference) {
    throw Error(name + " differs from the grid of the last search in " + difference);
  };
  const Place& place = GridAccess::place(grid);
  if (place.backend() != scratch.place.backend() || place.device != scratch.place.device) {
    refuse("its back end or device");
  }
  if (grid.space() != scratch.searched.space) refuse("its voxel size or origin");
  if (grid.mode() != scratch.searched.mode) refuse("its mode");
  if (grid.channels().index != scratch.searched.has_index) refuse("whether it keeps an index");
}

}  // namespace
}  // namespace detail

void PieceFinder::split_async(Grid& result, const Grid& grid, std::uint32_t piece, Stream stream) {
  detail::PieceScratch& scratch = detail::PieceScratch::after_search(scratch_);
  const detail::Context context(scratch.place, stream);
  if (&result == &grid) throw Error("the result must be another grid than the one that is split");
  detail::require_like_searched(scratch, grid, "the grid to split");
  detail::require_like_searched(scratch, result, "the result");
  // Types are compared first, so that a clash changes nothing.
  for (const detail::Layer& layer : detail::GridAccess::layers(result)) {
    detail::find_counterpart(detail::GridAccess::layers(grid), layer);
  }
  for (const detail::Layer* const layer : detail::user_layers(grid)) {
    if (!result.has_layer(layer->info.name)) result.add_layer(layer->info, stream);
  }
  detail::Workspace& packing = detail::Workspace::in(context, scratch.packing);
  detail::enqueue_split_table(context, scratch.job, packing, result, grid, piece);
  detail::enqueue_split_layers(context, packing, result, grid);
}

Grid PieceFinder::split(const Grid& grid, std::uint32_t piece, Stream stream) {
  const detail::PieceScratch& scratch = detail::PieceScratch::after_search(scratch_);
  detail::require_like_searched(scratch, grid, "the grid to split");
  const detail::Context context = detail::context_of(grid, stream);
  detail::require_not_overflowed(grid, stream);
  if (const std::uint32_t count = scratch.checked_count(context); piece >= count) {
    throw Error("there is no piece " + std::to_string(piece) + "; the last search found " +
                std::to_string(count));
  }
  const detail::RegionRange list = detail::download_one(context, scratch.job.lists + piece);
  const std::uint64_t regions = list.end - list.begin;
  GridSettings settings = detail::GridAccess::settings(grid);
  // The margin is for the levels above, of which a piece across the origin has eight bricks each.
  settings.capacity = static_cast<std::uint32_t>(detail::smaller<std::uint64_t>(
      regions + regions / 8 + std::uint64_t{8} * detail::kLevels, kMaxCapacity));
  Grid result = detail::GridAccess::empty_like(grid, settings, stream);
  detail::build_until_it_fits(result, stream, [&] { split_async(result, grid, piece, stream); });
  return result;
}

}  // namespace voxhood
