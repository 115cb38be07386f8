// A pass over the candidate bricks. Each warp takes chunks of the numbered columns, a column to a lane. Half
// of the columns have no candidate and the others up to four, so the candidates go through a queue, from
// which the costly step takes a full warp's worth at a time.
#include <cub/warp/warp_reduce.cuh>

#include "gpu/jobs.cuh"
#include "voxelize/passes.hpp"
#include "voxhood/detail/launch.cuh"

namespace voxhood::detail::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;
constexpr std::uint32_t kWarps = kThreads / kWarpSize;
constexpr std::uint32_t kBlocksPerMultiprocessor = 4;

/// A lane's column, if it has one.
struct Column {
  bool exists;
  std::uint32_t sweep;
  std::uint32_t index;  ///< Within the sweep.
};

/// Deals a block's chunks to its warps as they ask. All lanes call everything together.
class ColumnCursor {
 public:
  /// `turns_taken` is in shared memory, and starts at kWarps.
  __device__ ColumnCursor(const std::uint32_t* first_columns, WorkTotal work, std::uint32_t* turns_taken)
      : first_columns_(first_columns), work_(work), turns_taken_(turns_taken) {
    start_chunk(threadIdx.x / kWarpSize);
  }

  [[nodiscard]] __device__ bool is_done() const { return first_ >= work_.columns(); }

  __device__ Column take() {
    // Every sweep has a column, so the warp's columns belong to the next kWarpSize sweeps at most.
    const std::uint32_t column = first_ + lane_index();
    const std::uint32_t start = first_column(sweep_ + lane_index());
    std::uint32_t owner = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t step = kWarpSize / 2; step > 0; step /= 2) {
      if (__shfl_sync(kAllLanes, start, static_cast<int>(owner + step)) <= column) owner += step;
    }
    const Column taken{column < work_.columns(), sweep_ + owner,
                       column - __shfl_sync(kAllLanes, start, static_cast<int>(owner))};

    start_chunk(__shfl_sync(kAllLanes, lane_index() == 0 ? atomicAdd(turns_taken_, 1U) : 0, 0));
    return taken;
  }

 private:
  [[nodiscard]] __device__ std::uint32_t first_column(std::uint32_t sweep) const {
    return sweep < work_.sweeps() ? load_constant(first_columns_ + sweep) : ~0U;
  }

  /// Finds the first column's sweep by a search that splits the range among the lanes.
  __device__ void start_chunk(std::uint32_t turn) {
    first_ = (turn * gridDim.x + blockIdx.x) * kWarpSize;
    if (is_done()) return;
    sweep_ = 0;
    for (std::uint32_t range = work_.sweeps(); range > 1;) {
      range = divide_up(range, kWarpSize);
      const bool starts_by_then = first_column(sweep_ + lane_index() * range) <= first_;
      sweep_ += (count_bits(lanes_where(starts_by_then)) - 1) * range;
    }
  }

  const std::uint32_t* first_columns_;
  WorkTotal work_;
  std::uint32_t* turns_taken_;
  std::uint32_t first_ = 0;  ///< The chunk's first column.
  std::uint32_t sweep_ = 0;  ///< The one that it belongs to.
};

/// Brick x, y and z, and the sweep.
using Candidate = int4;

/// Room for what is left below a full warp's worth, and one more column from each lane.
constexpr std::uint32_t kQueueRoom = kWarpSize * (1 + kMostBricksInColumn);

/// Appends all lanes' candidates, and returns the queue's new size.
__device__ std::uint32_t enqueue(Candidate* queue, std::uint32_t size, const Candidates& candidates,
                                 std::uint32_t sweep) {
  const std::uint32_t lanes_below = (1U << lane_index()) - 1;
  for (std::uint32_t index = 0; index < kMostBricksInColumn; ++index) {
    const std::uint32_t lanes = lanes_where(index < candidates.count);
    if (lanes == 0) break;
    if (index < candidates.count) {
      const Int3 brick = candidates.brick(index);
      queue[size + count_bits(lanes & lanes_below)] = {brick.x, brick.y, brick.z, static_cast<int>(sweep)};
    }
    size += count_bits(lanes);
  }
  return size;
}

template <class Pass>
__global__ __launch_bounds__(kThreads, kBlocksPerMultiprocessor) void rasterize_kernel(const Pass pass) {
  const BuildJob& job = pass.job;
  using Sum = cub::WarpReduce<std::uint32_t>;
  __shared__ Candidate queues[kWarps][kQueueRoom];
  __shared__ Sum::TempStorage sum_storage[kWarps];
  __shared__ std::uint32_t turns_taken;
  const std::uint32_t warp = threadIdx.x / kWarpSize;
  Candidate* const queue = queues[warp];

  if (threadIdx.x == 0) turns_taken = kWarps;
  __syncthreads();
  await_earlier_kernels();
  ColumnCursor cursor(job.first_columns, pass.work(), &turns_taken);
  std::uint32_t queued = 0;
  std::uint32_t bricks = 0;
  while (true) {
    while (queued < kWarpSize && !cursor.is_done()) {
      const Column column = cursor.take();
      Candidates candidates;
      if (column.exists) {
        const Sweep sweep = job.sweeps[column.sweep];  // A copy comes in four wide loads.
        candidates = sweep.candidates(column.index);
      }
      queued = enqueue(queue, queued, candidates, column.sweep);
    }
    if (queued == 0) break;
    __syncwarp();
    const std::uint32_t batch = smaller(queued, kWarpSize);
    queued -= batch;
    if (lane_index() < batch) {
      const Candidate candidate = queue[queued + lane_index()];
      const Sweep sweep = job.sweeps[candidate.w];
      bricks += pass(static_cast<std::uint32_t>(candidate.w), sweep.triangle(),
                     {candidate.x, candidate.y, candidate.z});
    }
    __syncwarp();
  }
  bricks = Sum(sum_storage[warp]).Sum(bricks);
  if (lane_index() == 0 && bricks > 0) atomic_add(job.table.counters->survey.bricks, bricks);
}

}  // namespace

void rasterize(const AnyPass& pass, Stream stream) {
  // Only the device knows the number of columns, so the launch just fills it.
  const LaunchShape shape{multiprocessor_count() * kBlocksPerMultiprocessor, kThreads};
  std::visit(
      [&]<class Pass>(const Pass& chosen) {
        launch<Start::early>("rasterise the triangles", rasterize_kernel<Pass>, shape, stream, chosen);
      },
      pass.pass);
}

}  // namespace voxhood::detail::gpu
