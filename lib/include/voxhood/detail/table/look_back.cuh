// Carries the scan of runs from tile to tile within one launch: Merrill and Garland, "Single-pass Parallel
// Prefix Scan with Decoupled Look-back", 2016. CUB has one too, but only in internal headers, which change
// from one toolkit to the next.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/launch.cuh"
#include "voxhood/detail/table/packing.hpp"

namespace voxhood::detail::gpu {

/// Which buckets a tile's published run covers.
enum class Published : std::uint8_t { nothing, own, from_start };

/// A tile's published run. Each half carries its Published in its high word, so that a reader needs no fence:
/// the halves belong together if those agree.
struct TileState {
  std::uint64_t count;
  std::uint64_t end;

  __device__ void publish(Run run, Published what) {
    const std::uint64_t tag = std::uint64_t{static_cast<std::uint8_t>(what)} << 32;
    atomic_store(count, tag | run.count);
    atomic_store(end, tag | run.end);
  }

  __device__ Published read(Run& run) {
    const std::uint64_t tagged_count = atomic_load(count);
    const std::uint64_t tagged_end = atomic_load(end);
    run = {static_cast<std::uint32_t>(tagged_count), static_cast<std::uint32_t>(tagged_end)};
    const std::uint64_t tag = tagged_count >> 32;
    return tag == tagged_end >> 32 ? static_cast<Published>(tag) : Published::nothing;
  }
};

/// For a launch before the scan's, with a thread for each tile at least.
template <class Job>
__device__ void reset_tile_states(const Job& job) {
  if (thread_index() < job.tiles) static_cast<TileState*>(job.tile_states)[thread_index()] = {};
}

/// The prefix callback of a block's scan, where block i has tile i. The block's first warp calls it.
class LookBack {
 public:
  __device__ explicit LookBack(void* tile_states) : states_(static_cast<TileState*>(tile_states)) {}

  /// Takes the tile's own run, and returns that of all earlier tiles. Both count only in lane 0.
  __device__ Run operator()(Run own) const {
    if (lane_index() == 0) states_[blockIdx.x].publish(own, Published::own);
    // In a large launch, polling before the neighbours' stores have landed would only slow them.
    if (gridDim.x >= kManyTiles) __nanosleep(kStoreNanoseconds);
    Run before{};
    bool is_complete = false;
    for (std::uint32_t end = blockIdx.x; !is_complete; end -= kWarpSize) {
      before = JoinRuns{}(window_before(end, is_complete), before);
    }
    if (lane_index() == 0) states_[blockIdx.x].publish(JoinRuns{}(before, own), Published::from_start);
    return before;
  }

 private:
  static constexpr std::uint32_t kManyTiles = 500;
  static constexpr std::uint32_t kStoreNanoseconds = 450;

  /// Joins the runs of the 32 tiles before `end`, or stops at the last of them that reaches to the start.
  __device__ Run window_before(std::uint32_t end, bool& is_complete) const {
    const std::uint32_t lane = lane_index();
    Run run{};
    Published what = Published::from_start;
    do {
      if (lane < end) what = states_[end - 1 - lane].read(run);
    } while (lanes_where(what == Published::nothing) != 0);

    const std::uint32_t complete = lanes_where(what == Published::from_start);
    is_complete = complete != 0;
    if ((complete & ((1U << lane) - 1)) != 0) run = {};
    VOXHOOD_UNROLL
    for (std::uint32_t step = 1; step < kWarpSize; step *= 2) {
      const Run earlier{__shfl_down_sync(kAllLanes, run.count, step),
                        __shfl_down_sync(kAllLanes, run.end, step)};
      run = JoinRuns{}(earlier, run);
    }
    return run;
  }

  TileState* states_;
};

}  // namespace voxhood::detail::gpu
