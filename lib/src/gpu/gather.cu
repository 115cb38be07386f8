#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "gpu/jobs.cuh"
#include "query/gather_job.hpp"
#include "voxhood/detail/atomics.hpp"
#include "voxhood/detail/launch.cuh"

namespace voxhood::detail::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;
constexpr std::uint32_t kBlocksPerMultiprocessor = 8;

__global__ __launch_bounds__(kThreads) void count_kernel(const GatherJob job) {
  using Sum = cub::BlockReduce<std::uint64_t, kThreads>;
  __shared__ Sum::TempStorage sum_storage;
  const BrickJoin join(job);
  std::uint64_t voxels = 0;
  for (std::uint32_t slot = thread_index(); slot < join.slot_count(); slot += thread_count()) {
    voxels += count_bits(join.shared(slot).mask);
  }
  voxels = Sum(sum_storage).Sum(voxels);
  if (threadIdx.x == 0 && voxels > 0) atomic_add(*job.count, voxels);
}

/// The warp writes its lanes' bricks one after another, two cells to a lane, so that the stores coalesce.
__device__ void write_bricks(const GatherJob& job, const BrickSlot& own, std::uint64_t own_start) {
  const BrickKey own_key = BrickKey::of_order(own.order);
  for (std::uint32_t lanes = lanes_where(own.mask != 0); lanes != 0; lanes &= lanes - 1) {
    const int lane = __ffs(static_cast<int>(lanes)) - 1;
    const auto from_lane = [&](auto value) { return __shfl_sync(kAllLanes, value, lane); };
    const BrickKey key{from_lane(own_key.x), from_lane(own_key.y), from_lane(own_key.z), 0};
    const std::uint64_t mask = from_lane(own.mask);
    const std::uint64_t start = from_lane(own_start);
    for (std::uint32_t cell = lane_index(); cell < 64; cell += kWarpSize) {
      const std::uint64_t bit = std::uint64_t{1} << cell;
      const std::uint64_t index = start + count_bits(mask & (bit - 1));
      if ((mask & bit) != 0 && index < job.room) job.voxels[index] = key.voxel(cell);
    }
  }
}

__global__ __launch_bounds__(kThreads) void list_kernel(const GatherJob job) {
  using Scan = cub::BlockScan<std::uint32_t, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ std::uint64_t block_start;
  const BrickJoin join(job);
  for (std::uint32_t first = blockIdx.x * kThreads; first < join.slot_count(); first += thread_count()) {
    const std::uint32_t slot = first + threadIdx.x;
    const BrickSlot brick = slot < join.slot_count() ? join.shared(slot) : BrickSlot{};
    std::uint32_t before = 0;
    std::uint32_t total = 0;
    Scan(scan_storage).ExclusiveSum(count_bits(brick.mask), before, total);
    if (threadIdx.x == 0) block_start = total > 0 ? atomic_add(*job.count, std::uint64_t{total}) : 0;
    __syncthreads();
    write_bricks(job, brick, block_start + before);
    __syncthreads();
  }
}

}  // namespace

void gather(const GatherJob& job, Stream stream) {
  check(cudaMemsetAsync(job.count, 0, sizeof *job.count, stream), "clear the count");
  const std::uint32_t blocks =
      smaller(divide_up(job.most_slots, kThreads), multiprocessor_count() * kBlocksPerMultiprocessor);
  launch("gather the voxels", job.room == 0 ? count_kernel : list_kernel, {blocks, kThreads}, stream, job);
}

}  // namespace voxhood::detail::gpu
