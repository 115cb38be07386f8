#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "query/gather_job.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/on_backend.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kGatherThreads = 256;
inline constexpr std::uint32_t kGatherBlocksPerMultiprocessor = 8;

static __global__ __launch_bounds__(kGatherThreads) void count_kernel(const GatherJob job) {
  using Sum = cub::BlockReduce<std::uint64_t, kGatherThreads>;
  __shared__ Sum::TempStorage sum_storage;
  const BrickJoin join(job);
  std::uint64_t voxels = 0;
  for (std::size_t item = thread_index(); item < join.item_count(); item += thread_count()) {
    voxels += join.voxels_of(item);
  }
  voxels = Sum(sum_storage).Sum(voxels);
  if (threadIdx.x == 0 && voxels > 0) atomic_add(*job.count, voxels);
}

// A warp writes one block at a time, so that the stores coalesce.

__device__ inline void write_voxels(const GatherJob& job, const Block& block, std::uint64_t start) {
  for (std::uint32_t cell = lane_index(); cell < 64; cell += kWarpSize) {
    const std::uint64_t bit = std::uint64_t{1} << cell;
    const std::uint64_t index = start + count_bits(block.cells & (bit - 1));
    if ((block.cells & bit) != 0 && index < job.capacity) job.voxels[index] = block.key.voxel(cell);
  }
}

__device__ inline void write_full_cells(const GatherJob& job, const Block& block, std::uint64_t start) {
  const std::uint64_t size = voxels_in_cell(block.key.level);
  for (std::uint64_t left = block.cells; left != 0; left &= left - 1, start += size) {
    const Int3 corner = block.key.voxel(lowest_bit(left));
    for (std::uint64_t index = lane_index(); index < size && start + index < job.capacity;
         index += kWarpSize) {
      job.voxels[start + index] = voxel_in_cell(corner, block.key.level, index);
    }
  }
}

__device__ inline void write_blocks(const GatherJob& job, const Block& own, std::uint64_t own_start) {
  for (std::uint32_t lanes = lanes_where(own.cells != 0); lanes != 0; lanes &= lanes - 1) {
    const int lane = __ffs(static_cast<int>(lanes)) - 1;
    const auto from_lane = [&](auto value) { return __shfl_sync(kAllLanes, value, lane); };
    const Block block{
        {from_lane(own.key.x), from_lane(own.key.y), from_lane(own.key.z), from_lane(own.key.level)},
        from_lane(own.cells)};
    const std::uint64_t start = from_lane(own_start);
    if (block.key.level == 0) {
      write_voxels(job, block, start);
    } else {
      write_full_cells(job, block, start);
    }
  }
}

static __global__ __launch_bounds__(kGatherThreads) void list_kernel(const GatherJob job) {
  using Scan = cub::BlockScan<std::uint64_t, kGatherThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ std::uint64_t block_start;
  const BrickJoin join(job);
  for (std::size_t first = std::size_t{blockIdx.x} * kGatherThreads; first < join.item_count();
       first += thread_count()) {
    const std::size_t item = first + threadIdx.x;
    const Block block = item < join.item_count() ? join.block_of(item) : Block{};
    std::uint64_t before = 0;
    std::uint64_t total = 0;
    Scan(scan_storage).ExclusiveSum(block.voxel_count(), before, total);
    if (threadIdx.x == 0) block_start = total > 0 ? atomic_add(*job.count, total) : 0;
    __syncthreads();
    write_blocks(job, block, block_start + before);
    __syncthreads();
  }
}

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

inline void gather(Gpu on, const GatherJob& job) {
  const std::uint32_t blocks = smaller(divide_up(job.max_slots, gpu::kGatherThreads),
                                       gpu::multiprocessor_count() * gpu::kGatherBlocksPerMultiprocessor);
  gpu::launch("gather the voxels", job.capacity == 0 ? gpu::count_kernel : gpu::list_kernel,
              {blocks, gpu::kGatherThreads}, on.stream, job);
}

}  // namespace voxhood::detail
