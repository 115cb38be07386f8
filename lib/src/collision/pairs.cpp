#include <algorithm>

#include "backend/executor.hpp"
#include "backend/grow.hpp"
#include "collision/pair_steps.hpp"
#include "query/preconditions.hpp"
#include "voxelize/build_until_it_fits.hpp"
#include "voxelize/passes.hpp"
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
  Buffer<std::uint32_t> last_entries;
  Buffer<detail::PairSlot> now;

  State(const GridSettings& settings, Stream stream)
      : grid(checked(settings), stream),
        workspace(grid.memory(), stream),
        before({.memory = &grid.memory()}, stream),
        counts(std::vector<PairArrays::Counts>(1), grid.memory(), stream) {}

  [[nodiscard]] std::uint32_t homes() const { return 2 * grid.capacity(); }

  detail::BuildArrays reserve(const detail::SceneTables& scene, Stream stream) {
    scene.check_backend(grid);
    MemoryResource& memory = grid.memory();
    before.reserve(grid.capacity(), stream);
    for (Buffer<InstancePair>* list : {&touching, &began, &ended}) {
      detail::grow_keeping(*list, grid.capacity(), memory, stream);
    }
    detail::grow(entries, detail::SpillingSet<detail::InstanceBrick>::slots_for(homes()), memory, stream);
    detail::grow(now, detail::SpillingSet<detail::PairSlot>::slots_for(homes()), memory, stream);
    detail::grow(last_entries, detail::ScratchTable::slots_for(grid.capacity()), memory, stream);
    return workspace.reserve(grid, {.triangles = scene.triangle_count(), .needs_origins = true}, stream);
  }

  void enqueue(detail::SceneTables& scene, Stream stream) {
    const detail::BuildArrays arrays = reserve(scene, stream);
    detail::Executor& executor = detail::executor_for(grid.backend());
    detail::Device& device = executor.device();
    const auto zero = [&](auto&... buffers) {
      (device.fill(buffers.data(), 0, std::span(buffers).size_bytes(), stream), ...);
    };
    zero(counts, entries, last_entries, now);

    const detail::BuildJob job =
        detail::job_for(grid, scene.stage(grid, stream), arrays, workspace.counters());
    detail::Spill* const spill = &job.table.scratch.spill();
    const detail::PairJob pairs{
        job.table, {now.data(), homes(), spill}, counts.data(), touching.data(), began.data(), ended.data()};
    executor.prepare(job, stream);
    executor.rasterize(
        detail::AnyPass{detail::InstancePass{job, {entries.data(), homes(), spill}, last_entries.data()}},
        stream);
    detail::for_each(device, entries.size(), detail::FindPairsStep{pairs, entries.data()}, stream);
    executor.pack(job, stream);
    detail::for_each(device, before.view().positions(), detail::CompareStep{pairs, before.view()}, stream);
    detail::for_each(device, grid.capacity(), detail::ForgetStep{pairs, before.writer()}, stream);
    detail::for_each(device, grid.capacity(), detail::RememberStep{pairs, before.writer()}, stream);
  }
};

PairTracker::PairTracker(const GridSettings& settings, Stream stream)
    : state_(std::make_unique<State>(settings, stream)) {}
PairTracker::PairTracker(PairTracker&& other) noexcept = default;
PairTracker& PairTracker::operator=(PairTracker&& other) noexcept = default;
PairTracker::~PairTracker() = default;

void PairTracker::update(const Scene& scene, Stream stream) {
  detail::build_until_it_fits(state_->grid, stream, [&] { update_async(scene, stream); });
}

void PairTracker::update_async(const Scene& scene, Stream stream) { state_->enqueue(scene.tables(), stream); }

void PairTracker::reserve(const Scene& scene, std::uint32_t capacity, Stream stream) {
  state_->grid.reserve(capacity, stream);
  state_->reserve(scene.tables(), stream);
}

const Grid& PairTracker::grid() const { return state_->grid; }

PairArrays PairTracker::arrays() const {
  return {state_->counts.data(), state_->touching.data(), state_->began.data(), state_->ended.data()};
}

Pairs PairTracker::read(Stream stream) const {
  detail::require_whole(grid(), stream);
  const auto list = [&](const Buffer<InstancePair>& all, std::uint32_t count) {
    std::vector<InstancePair> pairs(count);
    if (count > 0) {
      detail::device_for(grid().backend())
          .copy_and_wait(pairs.data(), all.data(), count * sizeof(InstancePair), stream);
    }
    std::ranges::sort(pairs);
    return pairs;
  };
  const PairArrays::Counts counts = state_->counts.download(stream).front();
  return {list(state_->touching, counts.touching), list(state_->began, counts.began),
          list(state_->ended, counts.ended)};
}

}  // namespace voxhood
