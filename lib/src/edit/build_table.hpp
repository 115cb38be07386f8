// A walk's changes go through a build's scratch table, and are packed as a build's bricks are. For portable
// sources.
#pragma once

#include "edit/walk.hpp"
#include "grid/layer_rebuild.hpp"
#include "raster/build_steps.hpp"
#include "table/index_scan.hpp"
#include "voxelize/pipeline.hpp"

namespace voxhood::detail {

struct MergeStep {
  TableJob job;
  ChangeList list;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return list.size(); }

  VOXHOOD_HD Survey operator()(std::size_t index) const {
    const Change& change = list.changes[index];
    if (change.mask() == 0) return {};
    return {0, {}, job.scratch.merge(BrickKey::of_order(change.order), change.mask()).claimed, 0};
  }

  VOXHOOD_HD void commit(const Survey& survey) const { job.commit(survey); }
};

/// Hands the walk's totals to the build.
struct EndWalkStep {
  TableJob job;
  ChangeList list;
  GridSource operands[2];

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    const EditTally tally = list.counters->tally;
    job.commit({tally.full_voxels, tally.bounds, 0, 0});
    // The list may be longer than this capacity would make it, so one that fitted asks for no growth.
    const std::uint64_t capacity = job.limits.capacity;
    std::uint64_t needed = list.fits() ? smaller(EditScratch::bricks_for_list(list.end_of(0)), capacity)
                                       : larger(list.end_of(0), 2 * capacity + 1);
    for (const GridSource& operand : operands) {
      // An operand that overflowed is empty, so the result would look valid but be wrong.
      if (operand.has_overflowed()) {
        needed =
            larger<std::uint64_t>(needed, larger(operand.status->needed_capacity, job.limits.capacity + 1));
      }
    }
    job.counters->min_capacity = static_cast<std::uint32_t>(
        smaller<std::uint64_t>(needed, larger(kMaxCapacity, job.limits.capacity + 1)));
    *list.counters = {};
  }
};

/// Merges the slots of two tables without full cells, of all levels alike. Slots and the scratch table's
/// homes both rise with the hash, so a step that takes the same share of each table goes through all three in
/// order.
struct UniteStep {
  TableJob job;
  const TableHeader* operands[2];  ///< The second may be null.
  std::uint32_t share_bits;        ///< There are 2^share_bits steps.

  VOXHOOD_HD Survey operator()(std::size_t share) const {
    Survey survey{};
    VOXHOOD_UNROLL
    for (const TableHeader* const operand : operands) {
      if (operand == nullptr) continue;
      const BrickTable table(operand);
      const auto start_of = [&](std::size_t index) {
        return static_cast<std::uint32_t>(index * table.slot_count() >> share_bits);
      };
      if (start_of(share) == start_of(share + 1)) continue;
      const BrickSlot brick = table.slot(start_of(share));
      if (brick.mask == 0) continue;
      survey.bricks += job.scratch.merge_alone(brick);
      // The bounds of an edited table may be too wide.
      survey.bounds = survey.bounds + VoxelBounds::of(BrickKey::of_order(brick.order), brick.voxel_mask());
    }
    return survey;
  }

  VOXHOOD_HD void commit(const Survey& survey) const { job.commit(survey); }
};

/// Replaces a grid's table with what fill(job, list) puts into the scratch table, and leaves its layers to be
/// filled. The result overflows if either operand has.
template <class Fill>
void fill_table(const Context& context, EditScratch& scratch, Grid& result, const GridSource& first,
                const GridSource& second, std::uint32_t spare_bricks, Fill fill) {
  scratch.grow_list(context, result.capacity());
  const BuildArrays arrays = scratch.packing.reserve(context, result, {});
  BuildJob job = job_for(result, {}, arrays, scratch.packing.counters());
  job.table.limits.spare_bricks = spare_bricks;
  const ChangeList list = ChangeList::in(scratch);

  save_kept_layers(context, result);
  begin_build(context, job);
  fill(job.table, list);
  for_each(context, 1, EndWalkStep{job.table, list, {first, second}});
  end_build(context, job);
  if (result.channels().index) write_index(context, job.table.table, job.table.limits, arrays.scan_scratch);
}

/// With a source's voxels. `second` is its other operand beside `source.a`, if it has one.
template <class Source>
void build_table(const Context& context, EditScratch& scratch, Grid& result, const Source& source,
                 const GridSource& second = {}, std::uint32_t spare_bricks = 0) {
  fill_table(context, scratch, result, source.a, second, spare_bricks,
             [&](const TableJob& job, const ChangeList& list) {
               enqueue_walk(
                   context,
                   Walk<Source>{source, {}, list, {true, is_solid(result.mode()), result.channels().index}});
               reduce(context, list.capacity, MergeStep{job, list});
             });
}

/// With the voxels of one grid or two. None of the three may be in a solid mode.
inline void unite_surfaces(const Context& context, EditScratch& scratch, Grid& result, const Grid& a,
                           const Grid* b, std::uint32_t spare_bricks) {
  const GridSource first = GridSource::of(a);
  const GridSource second = b != nullptr ? GridSource::of(*b) : GridSource{};
  const std::uint32_t most_slots =
      larger(GridAccess::limits(a).max_slots(), b != nullptr ? GridAccess::limits(*b).max_slots() : 0);
  const std::uint32_t share_bits = highest_bit(most_slots - 1) + 1;
  fill_table(context, scratch, result, first, second, spare_bricks,
             [&](const TableJob& job, const ChangeList& /*list*/) {
               reduce(context, std::size_t{1} << share_bits,
                      UniteStep{job, {first.header, second.header}, share_bits});
             });
}

}  // namespace voxhood::detail
