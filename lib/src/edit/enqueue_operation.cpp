// An operation's changes go through a build's scratch table, and are packed as a build's bricks are.
#include "backend/executor.hpp"
#include "edit/enqueue.hpp"
#include "edit/morphology.hpp"
#include "edit/painter.hpp"
#include "edit/walk.hpp"
#include "table/index_scan.hpp"
#include "voxelize/pipeline.hpp"

namespace voxhood::detail {
namespace {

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
    job.commit({tally.full_voxels, tally.reach, 0, 0});
    std::uint64_t needed = list.fits() ? 0 : larger(list.end_of(0), 2 * std::uint64_t{job.room.capacity} + 1);
    for (const GridSource& operand : operands) {
      // An operand that overflowed is empty, and the result would pass for a true one.
      if (operand.has_overflowed()) {
        needed =
            larger<std::uint64_t>(needed, larger(operand.status->needed_capacity, job.room.capacity + 1));
      }
    }
    job.counters->least_capacity = static_cast<std::uint32_t>(
        smaller<std::uint64_t>(needed, larger(kMaxCapacity, job.room.capacity + 1)));
    *list.counters = {};
  }
};

template <class Source>
struct CarryStep {
  Source source;
  const TableHeader* header;
  Painter painter;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Int3 voxel = BrickTable(header).voxel_with(static_cast<std::uint32_t>(index));
    painter.put(static_cast<std::uint32_t>(index), voxel, source.origin(voxel));
  }
};

class OperationRun {
 public:
  OperationRun(EditSpace& space, Grid& result, std::uint32_t spare_bricks, Stream stream)
      : space_(&space), result_(&result), spare_bricks_(spare_bricks), stream_(stream) {}

  void operator()(const Union& both) const { combine(both.a, both.b, CombinedSource::Rule::either); }
  void operator()(const Intersection& both) const { combine(both.a, both.b, CombinedSource::Rule::both); }
  void operator()(const Difference& both) const { combine(both.a, both.b, CombinedSource::Rule::only_first); }
  void operator()(const Dilation& of) const {
    run(NeighborhoodSource{GridSource::of(of.grid), false, of.adjacency == Adjacency::corners});
  }
  void operator()(const Erosion& of) const {
    run(NeighborhoodSource{GridSource::of(of.grid), true, of.adjacency == Adjacency::corners});
  }
  void operator()(const Coarsening& of) const { run(CoarsenedSource{GridSource::of(of.grid)}); }
  void operator()(const Selection& of) const {
    run(SelectedSource{GridSource::of(of.grid), of.flags.data(), of.flags.size(), of.keeps_interior});
  }

  void copy(const Grid& grid) const {
    run(CombinedSource{GridSource::of(grid), {}, CombinedSource::Rule::either});
  }

 private:
  void combine(const Grid& a, const Grid& b, CombinedSource::Rule rule) const {
    run(CombinedSource{GridSource::of(a), GridSource::of(b), rule}, GridSource::of(b));
  }

  template <class Source>
  void run(const Source& source, const GridSource& second = {}) const {
    Grid& result = *result_;
    space_->grow_list(result.capacity(), stream_);
    const BuildArrays arrays = space_->packing.reserve(result, {}, stream_);
    BuildJob job = job_for(result, {}, arrays, space_->packing.counters());
    job.table.room.spare_bricks = spare_bricks_;
    Executor& executor = executor_for(result.backend());
    Device& device = executor.device();
    const ChangeList list = ChangeList::in(*space_);

    enqueue_walk(device,
                 Walk<Source>{source, {}, list, {true, is_solid(result.mode()), result.channels().index}},
                 stream_);
    executor.prepare(job, stream_);
    reduce_each(device, list.room, MergeStep{job.table, list}, stream_);
    for_each(device, 1, EndWalkStep{job.table, list, {source.a, second}}, stream_);
    executor.pack(job, stream_);
    if (!result.channels().index) return;
    write_index(device, job.table.table, job.table.room, arrays.scan_room, stream_);
    for_each(device, job.table.room.most_indices(),
             CarryStep<Source>{source, job.table.table, {GridAccess::channels(result)}}, stream_);
  }

  EditSpace* space_;
  Grid* result_;
  std::uint32_t spare_bricks_;
  Stream stream_;
};

}  // namespace

void enqueue_operation(EditSpace& space, Grid& result, const Operation& operation, Stream stream) {
  std::visit(OperationRun(space, result, 0, stream), operation);
}

void enqueue_repack(EditSpace& space, Grid& result, const Grid& grid, std::uint32_t spare_bricks,
                    Stream stream) {
  OperationRun(space, result, spare_bricks, stream).copy(grid);
}

}  // namespace voxhood::detail
