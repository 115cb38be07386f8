// Groups up to a million pairs in two launches, where a device-wide radix sort takes ten. A block first
// sorts a chunk of the input by group. Then a block collects a group's run from each chunk.
#pragma once

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_scan.cuh>

#include "voxhood/detail/exec/launch.cuh"
#include "voxhood/detail/map/batch.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kMaxSmallGroupBits = 10;
inline constexpr std::uint32_t kChunkBits = 12;
inline constexpr std::uint32_t kChunkPairs = 1U << kChunkBits;
inline constexpr std::uint32_t kChunkThreads = 512;
inline constexpr std::uint32_t kCollectThreads = 256;

/// Leaves the chunks in the spare pairs. `run_starts` gets a row for each chunk: where each group's run
/// starts in it, and then its size.
template <class Table, class Reduce>
__global__ __launch_bounds__(kChunkThreads) void sort_chunks_kernel(const MapBatch<Table, Reduce> batch,
                                                                    const HashGroups<Table> groups,
                                                                    std::uint16_t* run_starts) {
  constexpr std::uint32_t kTurns = kChunkPairs / kChunkThreads;
  using Sort = cub::BlockRadixSort<std::uint32_t, kChunkThreads, kTurns, cub::NullType, 5>;
  __shared__ union {
    Sort::TempStorage sort;
    std::uint32_t orders[kChunkPairs];
  } storage;
  await_earlier_kernels();
  admit_next_kernel();
  if (thread_index() == 0) batch.begin();
  const std::uint32_t first = blockIdx.x * kChunkPairs;
  const std::uint32_t size = smaller(batch.count - first, kChunkPairs);

  // A pair's group above its index. What lies past the end stays last, because the sort is stable.
  std::uint32_t orders[kTurns];
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
    const std::uint32_t index = threadIdx.x * kTurns + turn;
    const std::uint32_t hash = index < size ? batch.table.hash(batch.keys[first + index]) : ~0U;
    orders[turn] = groups.group_of(hash) << kChunkBits | index;
  }
  Sort(storage.sort).SortBlockedToStriped(orders, kChunkBits, static_cast<int>(kChunkBits + groups.bits));
  __syncthreads();

  HashedPair<Table> pairs[kTurns];
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
    pairs[turn] = batch.pair_at(first + smaller(orders[turn] % kChunkPairs, size - 1));
  }
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
    const std::uint32_t index = turn * kChunkThreads + threadIdx.x;
    storage.orders[index] = orders[turn];
    if (index < size) groups.spare.set(first + index, pairs[turn]);
  }
  __syncthreads();
  std::uint16_t* const row = run_starts + std::size_t{blockIdx.x} * (groups.count() + 1);
  for (std::uint32_t group = threadIdx.x; group <= groups.count(); group += kChunkThreads) {
    row[group] = static_cast<std::uint16_t>(partition_point(
        size, [&](std::uint32_t index) { return storage.orders[index] >> kChunkBits < group; }));
  }
}

/// The first run that ends after `index`. A search of a fixed length lets several overlap.
template <std::uint32_t kRuns>
__device__ std::uint32_t run_at(const std::uint32_t (&ends)[kRuns], std::uint32_t index) {
  std::uint32_t run = 0;
  VOXHOOD_UNROLL
  for (std::uint32_t step = kRuns / 2; step > 0; step /= 2) run += ends[run + step - 1] <= index ? step : 0;
  return run;
}

template <class Table>
__device__ void copy_by_warp(HashedPairs<Table> from, HashedPairs<Table> to, std::uint32_t size) {
  constexpr std::uint32_t kRows = 80 / sizeof(HashedPair<Table>);
  for (std::uint32_t done = lane_index(); done < size; done += kRows * kWarpSize) {
    HashedPair<Table> rows[kRows];
    VOXHOOD_UNROLL
    for (std::uint32_t row = 0; row < kRows; ++row) {
      rows[row] = from[smaller(done + row * kWarpSize, size - 1)];
    }
    VOXHOOD_UNROLL
    for (std::uint32_t row = 0; row < kRows; ++row) {
      if (done + row * kWarpSize < size) to.set(done + row * kWarpSize, rows[row]);
    }
  }
}

template <class Table>
__global__ __launch_bounds__(kCollectThreads) void collect_runs_kernel(const HashGroups<Table> groups,
                                                                       const std::uint16_t* run_starts,
                                                                       const std::uint32_t chunks) {
  constexpr std::uint32_t kRunsPerThread = 2;
  constexpr std::uint32_t kMaxRuns = kRunsPerThread * kCollectThreads;
  static_assert((HashGroups<Table>::kMaxMeanSize + 1) << kMaxSmallGroupBits <= kMaxRuns * kChunkPairs);
  using Scan = cub::BlockScan<std::uint64_t, kCollectThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ std::uint32_t ends[kMaxRuns];     // Of each run, in the group.
  __shared__ std::uint32_t offsets[kMaxRuns];  // From a place in the group to the one in the chunks.
  await_earlier_kernels();
  admit_next_kernel();

  // One scan sums the runs' sizes in its low word, and the pairs of earlier groups in its high word.
  std::uint64_t runs[kRunsPerThread] = {};
  std::uint64_t sums[kRunsPerThread];
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kRunsPerThread; ++turn) {
    const std::uint32_t chunk = threadIdx.x * kRunsPerThread + turn;
    if (chunk >= chunks) continue;
    const std::uint16_t* const start = run_starts + chunk * (groups.count() + 1) + blockIdx.x;
    runs[turn] = std::uint64_t{start[0]} << 32 | static_cast<std::uint32_t>(start[1] - start[0]);
  }
  std::uint64_t total = 0;
  Scan(scan_storage).ExclusiveSum(runs, sums, total);
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kRunsPerThread; ++turn) {
    const std::uint32_t chunk = threadIdx.x * kRunsPerThread + turn;
    ends[chunk] = static_cast<std::uint32_t>(sums[turn] + runs[turn]);
    offsets[chunk] = chunk * kChunkPairs + static_cast<std::uint32_t>((runs[turn] >> 32) - sums[turn]);
  }
  __syncthreads();

  const auto first = static_cast<std::uint32_t>(total >> 32);
  const auto size = static_cast<std::uint32_t>(total);
  if (threadIdx.x == 0) {
    groups.starts[blockIdx.x + 1] = first + size;
    if (blockIdx.x == 0) groups.starts[0] = 0;
  }
  if (size > larger(chunks * 2 * kWarpSize, kChunkPairs)) {
    // The runs are long enough for a warp each, which needs no search.
    for (std::uint32_t run = threadIdx.x / kWarpSize; run < chunks; run += kCollectThreads / kWarpSize) {
      const std::uint32_t begin = run > 0 ? ends[run - 1] : 0;
      copy_by_warp(groups.spare.from(begin + offsets[run]), groups.pairs.from(first + begin),
                   ends[run] - begin);
    }
    return;
  }
  constexpr std::uint32_t kTurns = 5;
  for (std::uint32_t done = threadIdx.x; done < size; done += kTurns * kCollectThreads) {
    HashedPair<Table> pairs[kTurns];
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
      const std::uint32_t index = smaller(done + turn * kCollectThreads, size - 1);
      pairs[turn] = groups.spare[index + offsets[run_at(ends, index)]];
    }
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
      const std::uint32_t index = done + turn * kCollectThreads;
      if (index < size) groups.pairs.set(first + index, pairs[turn]);
    }
  }
}

/// `scratch` needs a word for each pair, and one more.
template <class Table, class Reduce>
void form_small_groups(Stream stream, const MapBatch<Table, Reduce>& batch, const HashGroups<Table>& groups,
                       void* scratch) {
  const std::uint32_t chunks = divide_up(batch.count, kChunkPairs);
  auto* const run_starts = static_cast<std::uint16_t*>(scratch);
  launch<Start::early>("sort the chunks", sort_chunks_kernel<Table, Reduce>, {chunks, kChunkThreads}, stream,
                       batch, groups, run_starts);
  launch<Start::early>("collect the groups", collect_runs_kernel<Table>, {groups.count(), kCollectThreads},
                       stream, groups, static_cast<const std::uint16_t*>(run_starts), chunks);
}

}  // namespace voxhood::detail::gpu
