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

/// Replaces a grid's table with a source's voxels, and leaves its layers to be filled. The result overflows
/// if `source.a` or `second` has.
template <class Source>
void build_table(const Context& context, EditScratch& scratch, Grid& result, const Source& source,
                 const GridSource& second = {}, std::uint32_t spare_bricks = 0) {
  scratch.grow_list(context, result.capacity());
  const BuildArrays arrays = scratch.packing.reserve(context, result, {});
  BuildJob job = job_for(result, {}, arrays, scratch.packing.counters());
  job.table.limits.spare_bricks = spare_bricks;
  const ChangeList list = ChangeList::in(scratch);

  save_kept_layers(context, result);
  enqueue_walk(context,
               Walk<Source>{source, {}, list, {true, is_solid(result.mode()), result.channels().index}});
  begin_build(context, job);
  reduce(context, list.capacity, MergeStep{job.table, list});
  for_each(context, 1, EndWalkStep{job.table, list, {source.a, second}});
  end_build(context, job);
  if (result.channels().index) write_index(context, job.table.table, job.table.limits, arrays.scan_scratch);
}

}  // namespace voxhood::detail
