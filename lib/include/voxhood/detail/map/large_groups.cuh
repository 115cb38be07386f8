// One block would take long over a key with millions of copies. So the pairs are first cut into parts, and a
// part that lies within one group has its hot key reduced by a block of its own.
#pragma once

#include <cstdint>

#include "voxhood/detail/map/hot_key.cuh"

namespace voxhood::detail::gpu {

/// Leaves each such part's new size in `part_sizes`. Values must be ExactlyCombinable, or unused.
template <class Table, class Reduce>
__global__ __launch_bounds__(kGroupThreads,
                             4) void thin_parts_kernel(const __grid_constant__ MapBatch<Table, Reduce> batch,
                                                       const HashGroups<Table> groups) {
  constexpr std::uint32_t kPartPairs = HashGroups<Table>::kPartPairs;
  __shared__ GroupStorage<Table> storage;
  await_earlier_kernels();
  const std::uint32_t first = blockIdx.x * kPartPairs;
  const HashedPairs<Table> pairs = groups.pairs.from(first);
  if (groups.group_of(pairs.hashes[0]) != groups.group_of(pairs.hashes[kPartPairs - 1])) return;
  const std::uint32_t size = reduce_hot_key(batch, pairs, groups.spare.from(first), kPartPairs, groups.bits,
                                            /*has_all_copies=*/false, storage);
  if (threadIdx.x == 0) groups.part_sizes[blockIdx.x] = size;
}

/// Closes the holes that thinning has left in a group's range of the pairs, and returns the group's new size.
template <class Table>
__device__ VOXHOOD_NO_INLINE std::uint32_t join_parts(const HashGroups<Table> groups, IndexRange group,
                                                      GroupScan::TempStorage& scan) {
  constexpr std::uint32_t kPartPairs = HashGroups<Table>::kPartPairs;
  const IndexRange parts{divide_up(group.begin, kPartPairs), group.end / kPartPairs};
  if (parts.begin >= parts.end) return group.size();
  std::uint32_t next = parts.begin * kPartPairs;
  for (std::uint32_t done = parts.begin; done < parts.end; done += kGroupThreads) {
    const std::uint32_t own_size = done + threadIdx.x < parts.end ? groups.part_sizes[done + threadIdx.x] : 0;
    std::uint32_t own_start = 0;
    std::uint32_t total = 0;
    GroupScan(scan).ExclusiveSum(own_size, own_start, total);
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      const std::uint32_t from = (done + threadIdx.x - lane_index() + lane) * kPartPairs;
      const std::uint32_t to = next + Warp::value_at(lane, own_start);
      const std::uint32_t size = Warp::value_at(lane, own_size);
      for (std::uint32_t index = lane_index(); index < size; index += kWarpSize) {
        groups.spare.set(to + index, groups.pairs[from + index]);
      }
    }
    next += total;
    __syncthreads();
  }
  const std::uint32_t tail = parts.end * kPartPairs;
  for (std::uint32_t index = threadIdx.x; index < group.end - tail; index += kGroupThreads) {
    groups.spare.set(next + index, groups.pairs[tail + index]);
  }
  next += group.end - tail;
  __syncthreads();
  for (std::uint32_t index = parts.begin * kPartPairs + threadIdx.x; index < next; index += kGroupThreads) {
    groups.pairs.set(index, groups.spare[index]);
  }
  __syncthreads();
  return next - group.begin;
}

}  // namespace voxhood::detail::gpu
