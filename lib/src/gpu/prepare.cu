// A build's first launch: a thread turns a triangle into a sweep, and all empty what later launches fill.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "gpu/jobs.cuh"
#include "voxelize/build_job.hpp"
#include "voxhood/detail/pack_on_gpu.cuh"

namespace voxhood::detail::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;
constexpr std::uint32_t kSlotsToEmptyPerThread = 8;

// A block scans its columns and its sweeps in one word.
constexpr std::uint32_t kSweepBits = 12;
constexpr std::uint32_t kSweepMask = (1U << kSweepBits) - 1;
static_assert(kThreads <= kSweepMask);

__device__ void empty_scratch(const ScratchTable& scratch) {
  for (std::uint32_t slot = thread_index(); slot < scratch.slot_count(); slot += thread_count()) {
    scratch.slots()[slot] = {};
  }
  if (blockIdx.x != 0) return;
  Spill& spill = scratch.spill();
  if (threadIdx.x == 0) spill.happened = 0;
  for (std::uint32_t index = threadIdx.x; index < DistinctCounter::kRegisters; index += kThreads) {
    spill.bricks.ranks[index] = 0;
  }
}

__device__ void prepare_triangles(const BuildJob& job) {
  using WorkScan = cub::BlockScan<std::uint64_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  using TotalReduce = cub::BlockReduce<TriangleTotal, kThreads>;
  __shared__ WorkScan::TempStorage scan_storage;
  __shared__ TotalReduce::TempStorage reduce_storage;
  __shared__ WorkTotal block_start;

  Triangle triangle{};
  SweepOrigin origin{};
  const bool is_sound =
      thread_index() < job.triangles.count() && job.read_triangle(thread_index(), triangle, origin);
  const Sweep sweep(triangle);

  std::uint64_t before = 0;
  std::uint64_t total = 0;
  WorkScan(scan_storage).ExclusiveSum(is_sound ? sweep.column_count() << kSweepBits | 1 : 0, before, total);
  if (threadIdx.x == 0) block_start = job.reserve_work(total >> kSweepBits, total & kSweepMask);

  const TriangleTotal block_total =
      TotalReduce(reduce_storage)
          .Reduce(is_sound ? job.total_of(triangle, origin) : TriangleTotal{},
                  [](const TriangleTotal& a, const TriangleTotal& b) { return a + b; });
  if (threadIdx.x == 0) job.commit(block_total);
  __syncthreads();

  if (!is_sound) return;
  const std::uint32_t index = block_start.sweeps() + static_cast<std::uint32_t>(before & kSweepMask);
  job.store(index, sweep, block_start.columns() + static_cast<std::uint32_t>(before >> kSweepBits), origin);
}

__global__ __launch_bounds__(kThreads) void prepare_kernel(const BuildJob job, TileStates tile_states) {
  tile_states.InitializeStatus(static_cast<int>(job.table.tiles));
  empty_scratch(job.table.scratch);
  if (blockIdx.x * kThreads < job.triangles.count()) prepare_triangles(job);
}

}  // namespace

void prepare(const BuildJob& job, Stream stream) {
  const std::uint32_t threads = larger(larger(job.triangles.count(), job.table.tiles),
                                       job.table.scratch.slot_count() / kSlotsToEmptyPerThread);
  launch("prepare the triangles", prepare_kernel, {divide_up(threads, kThreads), kThreads}, stream, job,
         tile_states_of(job.table));
}

}  // namespace voxhood::detail::gpu
