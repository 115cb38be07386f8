// A pass over the candidate bricks. Each warp takes chunks of the numbered columns, a column to a lane. Half
// of the columns have no candidate and the others up to four, so the candidates go through a queue, from
// which the costly step takes a full warp's worth at a time.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/warp/warp_scan.cuh>

#include "raster/build_job.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kRasterThreads = 256;
inline constexpr std::uint32_t kRasterWarps = kRasterThreads / kWarpSize;

/// How many blocks must fit on a multiprocessor, which limits their registers. A pass may name its own
/// number.
template <class Pass>
inline constexpr std::uint32_t kResidentRasterBlocks = 4;
template <Uneven Pass>
inline constexpr std::uint32_t kResidentRasterBlocks<Pass> = Pass::kResidentBlocks;

/// The last lane whose `start` is at most this lane's `wanted`. The starts must ascend.
__device__ inline int last_lane_up_to(std::uint32_t start, std::uint32_t wanted) {
  int lane = 0;
  VOXHOOD_UNROLL
  for (int step = kWarpSize / 2; step > 0; step /= 2) {
    if (__shfl_sync(kAllLanes, start, lane + step) <= wanted) lane += step;
  }
  return lane;
}

/// A lane's column, if it has one.
struct Column {
  bool exists;
  std::uint32_t footprint;
  std::uint32_t index;  ///< Within the footprint.
};

/// Hands a block's chunks to its warps on demand. All lanes make every call together.
class ColumnCursor {
 public:
  /// `turns_taken` is in shared memory, and starts at kRasterWarps.
  __device__ ColumnCursor(const std::uint32_t* first_columns, WorkTotal work, std::uint32_t* turns_taken)
      : first_columns_(first_columns), work_(work), turns_taken_(turns_taken) {
    start_chunk(threadIdx.x / kWarpSize);
  }

  [[nodiscard]] __device__ bool is_done() const { return first_ >= work_.columns(); }

  __device__ Column take() {
    // Every footprint has a column, so the warp's columns belong to the next kWarpSize footprints at most.
    const std::uint32_t column = first_ + lane_index();
    const std::uint32_t start = first_column(footprint_ + lane_index());
    const int owner = last_lane_up_to(start, column);
    const Column taken{column < work_.columns(), footprint_ + static_cast<std::uint32_t>(owner),
                       column - __shfl_sync(kAllLanes, start, owner)};

    start_chunk(__shfl_sync(kAllLanes, lane_index() == 0 ? atomicAdd(turns_taken_, 1U) : 0, 0));
    return taken;
  }

 private:
  [[nodiscard]] __device__ std::uint32_t first_column(std::uint32_t footprint) const {
    return footprint < work_.footprints() ? load_constant(first_columns_ + footprint) : ~0U;
  }

  /// Finds the first column's footprint by a search that splits the range among the lanes.
  __device__ void start_chunk(std::uint32_t turn) {
    first_ = (turn * gridDim.x + blockIdx.x) * kWarpSize;
    if (is_done()) return;
    footprint_ = 0;
    for (std::uint32_t range = work_.footprints(); range > 1;) {
      range = divide_up(range, kWarpSize);
      const bool starts_by_then = first_column(footprint_ + lane_index() * range) <= first_;
      footprint_ += (count_bits(lanes_where(starts_by_then)) - 1) * range;
    }
  }

  const std::uint32_t* first_columns_;
  WorkTotal work_;
  std::uint32_t* turns_taken_;
  std::uint32_t first_ = 0;      ///< The chunk's first column.
  std::uint32_t footprint_ = 0;  ///< The one that it belongs to.
};

/// Brick x, y and z, and the footprint.
using Candidate = int4;

/// The queue holds a remainder of less than one warp's worth, and one more column from each lane.
inline constexpr std::uint32_t kQueueCapacity = kWarpSize * (1 + kMaxBricksInColumn);

/// Appends all lanes' candidates, and returns the queue's new size.
__device__ inline std::uint32_t queue_candidates(Candidate* queue, std::uint32_t size,
                                                 const Candidates& candidates, std::uint32_t footprint) {
  const std::uint32_t lanes_below = (1U << lane_index()) - 1;
  for (std::uint32_t index = 0; index < kMaxBricksInColumn; ++index) {
    const std::uint32_t lanes = lanes_where(index < candidates.count);
    if (lanes == 0) break;
    if (index < candidates.count) {
      const Int3 brick = candidates.brick(index);
      queue[size + count_bits(lanes & lanes_below)] = {brick.x, brick.y, brick.z,
                                                       static_cast<int>(footprint)};
    }
    size += count_bits(lanes);
  }
  return size;
}

/// A pass whose cells cost much more than its bricks do. Candidates have from none to some thirty cells, so
/// those are dealt out evenly.
template <class Pass>
concept WorksByCell = requires { &Pass::visit_cells; };

/// All lanes call it together. The first `count` have a candidate.
template <WorksByCell Pass>
__device__ void share_cells(const Pass& pass, const Candidate* batch, std::uint32_t count) {
  const auto triangle_of = [&](const Candidate& candidate) {
    const Footprint footprint = pass.job.footprints[candidate.w];
    return footprint.triangle();
  };
  std::uint64_t cells = 0;
  if (lane_index() < count) {
    const Candidate own = batch[lane_index()];
    cells = pass.cells_in(static_cast<std::uint32_t>(own.w), triangle_of(own), {own.x, own.y, own.z});
  }
  using Scan = cub::WarpScan<std::uint32_t>;
  __shared__ Scan::TempStorage storage[kRasterWarps];
  std::uint32_t first = 0;
  std::uint32_t total = 0;
  Scan(storage[threadIdx.x / kWarpSize]).ExclusiveSum(count_bits(cells), first, total);
  for (std::uint32_t turn = lane_index(); turn - lane_index() < total; turn += kWarpSize) {
    const int owner = last_lane_up_to(first, turn);
    const std::uint64_t owned = __shfl_sync(kAllLanes, cells, owner);
    const std::uint32_t rank = turn - __shfl_sync(kAllLanes, first, owner);
    if (turn < total) {
      const Candidate candidate = batch[owner];
      pass.visit_cells(static_cast<std::uint32_t>(candidate.w), triangle_of(candidate),
                       {candidate.x, candidate.y, candidate.z}, std::uint64_t{1} << bit_of_rank(owned, rank));
    }
    __syncwarp();
  }
}

/// Calls visit(batch, count) for the candidates of the block's share of the work, a warp's worth at a time.
/// That share depends only on the launch's shape. All threads call it together, and all lanes make each
/// visit.
template <class Visit>
__device__ void for_each_batch(const BuildJob& job, WorkTotal work, Visit visit) {
  __shared__ Candidate queues[kRasterWarps][kQueueCapacity];
  __shared__ std::uint32_t turns_taken;
  if (threadIdx.x == 0) turns_taken = kRasterWarps;
  __syncthreads();
  Candidate* const queue = queues[threadIdx.x / kWarpSize];
  ColumnCursor cursor(job.first_columns, work, &turns_taken);
  std::uint32_t queued = 0;
  while (true) {
    while (queued < kWarpSize && !cursor.is_done()) {
      const Column column = cursor.take();
      Candidates candidates;
      if (column.exists) {
        const Footprint footprint = job.footprints[column.footprint];  // A copy comes in four wide loads.
        candidates = footprint.candidates(column.index);
      }
      queued = queue_candidates(queue, queued, candidates, column.footprint);
    }
    if (queued == 0) return;
    __syncwarp();
    const std::uint32_t count = smaller(queued, kWarpSize);
    queued -= count;
    visit(queue + queued, count);
    __syncwarp();
  }
}

/// All threads call it together.
__device__ inline void count_added_bricks(const BuildJob& job, std::uint32_t own) {
  using Sum = cub::BlockReduce<std::uint32_t, kRasterThreads>;
  __shared__ Sum::TempStorage storage;
  const std::uint32_t bricks = Sum(storage).Sum(own);
  if (threadIdx.x == 0 && bricks > 0) atomic_add(job.table.counters->survey.bricks, bricks);
}

/// Returns how many bricks this thread added. All threads call it together.
template <class Pass>
__device__ std::uint32_t run_pass(const Pass& pass) {
  std::uint32_t bricks = 0;
  for_each_batch(pass.job, pass.work(), [&](const Candidate* batch, std::uint32_t count) {
    if constexpr (WorksByCell<Pass>) {
      share_cells(pass, batch, count);
    } else if (lane_index() < count) {
      const Candidate candidate = batch[lane_index()];
      const Footprint footprint = pass.job.footprints[candidate.w];
      bricks += pass(static_cast<std::uint32_t>(candidate.w), footprint.triangle(),
                     {candidate.x, candidate.y, candidate.z});
    }
  });
  return bricks;
}

template <class Pass>
__global__ __launch_bounds__(kRasterThreads,
                             kResidentRasterBlocks<Pass>) void rasterize_kernel(const Pass pass) {
  await_earlier_kernels();
  count_added_bricks(pass.job, run_pass(pass));
}

/// Only the device knows the number of columns, so a launch is sized to fill the device.
template <class Pass>
LaunchShape raster_shape() {
  return {multiprocessor_count() * kResidentRasterBlocks<Pass>, kRasterThreads};
}

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

template <class Pass>
void rasterize(Gpu on, const Pass& pass) {
  gpu::launch<gpu::Start::early>("rasterise the triangles", gpu::rasterize_kernel<Pass>,
                                 gpu::raster_shape<Pass>(), on.stream, pass);
}

}  // namespace voxhood::detail
