// A build's first launch. Each thread turns a triangle into a footprint, and together they clear the arrays
// that later launches fill.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "raster/build_job.hpp"
#include "voxhood/detail/table/pack_gpu.cuh"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kPrepareThreads = 256;
inline constexpr std::uint32_t kSlotsToEmptyPerThread = 8;

// A block scans its columns and its footprints in one word.
inline constexpr std::uint32_t kFootprintBits = 12;
inline constexpr std::uint32_t kFootprintMask = (1U << kFootprintBits) - 1;
static_assert(kPrepareThreads <= kFootprintMask);

__device__ inline void empty_scratch(const ScratchTable& scratch) {
  for (std::uint32_t slot = thread_index(); slot < scratch.slot_count(); slot += thread_count()) {
    scratch.slots()[slot] = {};
  }
  if (blockIdx.x != 0) return;
  Spill& spill = scratch.spill();
  if (threadIdx.x == 0) spill.happened = 0;
  for (std::uint32_t index = threadIdx.x; index < DistinctCounter::kRegisters; index += kPrepareThreads) {
    spill.bricks.ranks[index] = 0;
  }
}

__device__ inline void prepare_triangles(const BuildJob& job) {
  using WorkScan = cub::BlockScan<std::uint64_t, kPrepareThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  using TotalReduce = cub::BlockReduce<TriangleTotal, kPrepareThreads>;
  __shared__ WorkScan::TempStorage scan_storage;
  __shared__ TotalReduce::TempStorage reduce_storage;
  __shared__ WorkTotal block_start;

  Triangle triangle{};
  FootprintOrigin origin{};
  const bool is_valid =
      thread_index() < job.triangles.count() && job.read_triangle(thread_index(), triangle, origin);
  const Footprint footprint(triangle);

  std::uint64_t before = 0;
  std::uint64_t total = 0;
  WorkScan(scan_storage)
      .ExclusiveSum(is_valid ? footprint.column_count() << kFootprintBits | 1 : 0, before, total);
  if (threadIdx.x == 0) block_start = job.reserve_work(total >> kFootprintBits, total & kFootprintMask);

  const TriangleTotal block_total =
      TotalReduce(reduce_storage)
          .Reduce(is_valid ? job.total_of(triangle, origin) : TriangleTotal{},
                  [](const TriangleTotal& a, const TriangleTotal& b) { return a + b; });
  if (threadIdx.x == 0) job.commit(block_total);
  __syncthreads();

  if (!is_valid) return;
  const std::uint32_t index = block_start.footprints() + static_cast<std::uint32_t>(before & kFootprintMask);
  job.store(index, footprint, block_start.columns() + static_cast<std::uint32_t>(before >> kFootprintBits),
            origin);
}

static __global__ __launch_bounds__(kPrepareThreads) void prepare_kernel(const BuildJob job) {
  reset_tile_states(job.table);
  empty_scratch(job.table.scratch);
  if (blockIdx.x * kPrepareThreads < job.triangles.count()) prepare_triangles(job);
}

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

inline void prepare(Gpu on, const BuildJob& job) {
  const std::uint32_t threads = larger(larger(job.triangles.count(), job.table.tiles),
                                       job.table.scratch.slot_count() / gpu::kSlotsToEmptyPerThread);
  gpu::launch("prepare the triangles", gpu::prepare_kernel,
              {divide_up(threads, gpu::kPrepareThreads), gpu::kPrepareThreads}, on.stream, job);
}

}  // namespace voxhood::detail
