#include <algorithm>

#include "collision/pair_steps.hpp"
#include "exec/buffers.hpp"
#include "grid/build_until_it_fits.hpp"
#include "grid/preconditions.hpp"
#include "raster/build_steps.hpp"
#include "raster/rasterize.hpp"
#include "voxelize/pipeline.hpp"
#include "voxelize/scene_tables.hpp"

namespace voxhood {
namespace {

GridSettings checked(const GridSettings& settings) {
  if (settings.mode != Mode::conservative || settings.channels.index || settings.channels.voxels ||
      detail::needs_triangles(settings.channels)) {
    throw Error("a pair tracker's grid must be conservative, and without channels");
  }
  return settings;
}

}  // namespace

struct PairTracker::State {
  Grid grid;
  detail::Workspace workspace;
  detail::PairMap before;
  Buffer<PairArrays::Counts> counts;
  Buffer<InstancePair> touching;
  Buffer<InstancePair> began;
  Buffer<InstancePair> ended;
  Buffer<detail::InstanceBrick> entries;
  Buffer<std::uint32_t> list_starts;
  Buffer<std::uint32_t> list_ids;
  Buffer<std::byte> scan_scratch;
  Buffer<detail::PairSlot> now;

  State(const GridSettings& settings, Stream stream)
      : grid(checked(settings), stream),
        workspace(detail::context_of(grid, stream)),
        before({.memory = &grid.memory()}, stream),
        counts(std::vector<PairArrays::Counts>(1), grid.memory(), stream) {}

  [[nodiscard]] std::uint32_t homes() const { return 2 * grid.capacity(); }

  [[nodiscard]] std::uint32_t scratch_slots() const {
    return detail::ScratchTable::slots_for(grid.capacity());
  }

  detail::BuildArrays reserve(const detail::Context& context, const detail::SceneTables& scene) {
    scene.check_place(context);
    before.reserve(grid.capacity(), context.stream());
    for (Buffer<InstancePair>* list : {&touching, &began, &ended}) {
      detail::grow_keeping(context, *list, grid.capacity());
    }
    detail::grow(context, entries, detail::SpillingSet<detail::InstanceBrick>::slots_for(homes()));
    detail::grow(context, list_ids, entries.size());
    detail::grow(context, list_starts, std::size_t{scratch_slots()} + 1);
    detail::grow(context, scan_scratch, detail::scan_lists_bytes(context, scratch_slots()));
    detail::grow(context, now, detail::SpillingSet<detail::PairSlot>::slots_for(homes()));
    return workspace.reserve(context, grid, {.triangles = scene.triangle_count(), .needs_origins = true});
  }

  void enqueue(const detail::Context& context, detail::SceneTables& scene) {
    const detail::BuildArrays arrays = reserve(context, scene);
    const auto zero = [&](auto&... buffers) { (detail::fill_with_zeros(context, buffers), ...); };
    zero(counts, entries, list_starts, now);

    const detail::BuildJob job =
        detail::job_for(grid, scene.stage(context, grid), arrays, workspace.counters());
    detail::Spill* const spill = &job.table.scratch.spill();
    const detail::ListWriter lists{list_starts.data(), list_ids.data()};
    const detail::PairJob pairs{
        job.table, {now.data(), homes(), spill}, counts.data(), touching.data(), began.data(), ended.data()};
    detail::begin_build(context, job);
    detail::rasterize(context, detail::InstancePass{job, {entries.data(), homes(), spill}, lists});
    detail::scan_lists(context, lists, scratch_slots(), scan_scratch);
    detail::for_each(context, entries.size(), detail::ListEntriesStep{job.table, entries.data(), lists});
    detail::for_each(context, entries.size(), detail::FindPairsStep{pairs, entries.data(), lists.view()});
    detail::end_build(context, job);
    detail::for_each(context, before.view().positions(), detail::CompareStep{pairs, before.view()});
    detail::for_each(context, grid.capacity(), detail::ForgetStep{pairs, before.writer()});
    detail::for_each(context, grid.capacity(), detail::RememberStep{pairs, before.writer()});
  }
};

PairTracker::State& PairTracker::state() const { return detail::state_of(state_, "the pair tracker"); }

PairTracker::PairTracker(const GridSettings& settings, Stream stream)
    : state_(std::make_unique<State>(settings, stream)) {}
PairTracker::PairTracker(PairTracker&& other) noexcept = default;
PairTracker& PairTracker::operator=(PairTracker&& other) noexcept = default;
PairTracker::~PairTracker() = default;

void PairTracker::update(const Scene& scene, Stream stream) {
  detail::build_until_it_fits(state().grid, stream, [&] { update_async(scene, stream); });
}

void PairTracker::update_async(const Scene& scene, Stream stream) {
  state().enqueue(detail::context_of(grid(), stream), scene.tables());
}

void PairTracker::reserve(const Scene& scene, std::uint32_t capacity, Stream stream) {
  state().grid.reserve(capacity, stream);
  state().reserve(detail::context_of(grid(), stream), scene.tables());
}

const Grid& PairTracker::grid() const { return state().grid; }

PairArrays PairTracker::arrays() const {
  return {state().counts.data(), state().touching.data(), state().began.data(), state().ended.data()};
}

Pairs PairTracker::read(Stream stream) const {
  detail::require_not_overflowed(grid(), stream);
  const auto list = [&](const Buffer<InstancePair>& all, std::uint32_t count) {
    std::vector<InstancePair> pairs = detail::download(detail::context_of(grid(), stream), all.data(), count);
    std::ranges::sort(pairs);
    return pairs;
  };
  const PairArrays::Counts counts = state().counts.download(stream).front();
  return {list(state().touching, counts.touching), list(state().began, counts.began),
          list(state().ended, counts.ended)};
}

}  // namespace voxhood
