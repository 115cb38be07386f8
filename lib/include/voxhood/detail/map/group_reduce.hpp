// Sorts each group and settles its keys. That leaves the group's part of the list at its start, and the
// length of that part in HashGroups::ranks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "voxhood/detail/exec/on_backend.hpp"
#include "voxhood/detail/exec/parallel_for.hpp"
#include "voxhood/detail/map/batch.hpp"

#ifdef __CUDACC__
#include "voxhood/detail/map/large_groups.cuh"
#endif

namespace voxhood::detail {

/// Whether the pair is the first of its key.
template <class Table>
VOXHOOD_HD bool leads_key(HashedPairs<Table> sorted, std::uint32_t index) {
  return index == 0 || sorted[index - 1].tag() != sorted[index].tag();
}

/// The pairs are sorted by hash already. Different keys with one hash remain to be sorted.
template <class Table>
void sort_equal_hashes(HashedPairs<Table> pairs, HashedPairs<Table> spare, std::uint32_t size) {
  const auto is_before = [&](std::uint32_t a, std::uint32_t b) {
    return pairs[a].tag() != pairs[b].tag() ? pairs[a].tag() < pairs[b].tag() : a < b;
  };
  std::uint32_t* const order = spare.hashes;
  std::iota(order, order + size, 0U);
  for (std::uint32_t first = 0, end = 0; first < size; first = end) {
    while (end < size && pairs.hashes[end] == pairs.hashes[first]) ++end;
    if (std::is_sorted(order + first, order + end, is_before)) continue;
    std::sort(order + first, order + end, is_before);
    std::copy(pairs.payloads + first, pairs.payloads + end, spare.payloads + first);
    for (std::uint32_t index = first; index < end; ++index) {
      pairs.payloads[index] = spare.payloads[order[index]];
    }
  }
}

template <class Table, class Reduce>
void reduce_groups(Cpu /*cpu*/, const MapBatch<Table, Reduce>& batch, const HashGroups<Table>& groups) {
  parallel_for(groups.count(), 4, [&](std::size_t group) {
    const HashedPairs<Table> pairs = groups.pairs.from(groups.starts[group]);
    const std::uint32_t size = groups.starts[group + 1] - groups.starts[group];
    if constexpr (!Table::kStoresHashes) {
      sort_equal_hashes(pairs, groups.spare.from(groups.starts[group]), size);
    }
    std::uint32_t listed = 0;
    // Writing in place is safe: a pair that leads_key has yet to read can only get its own key.
    for (std::uint32_t index = 0; index < size; ++index) {
      HashedPair<Table> pair{};
      if (leads_key(pairs, index) && batch.settles(pairs, index, size, pair)) pairs.set(listed++, pair);
    }
    groups.ranks[group] = listed;
  });
}

#ifdef __CUDACC__
namespace gpu {

template <class Table, class Reduce>
__device__ VOXHOOD_NO_INLINE std::uint32_t settle_group(const MapBatch<Table, Reduce>& batch,
                                                        HashedPairs<Table> sorted, std::uint32_t size,
                                                        HashedPairs<Table> list,
                                                        GroupScan::TempStorage& scan) {
  std::uint32_t listed = 0;
  for (std::uint32_t done = 0; done < size; done += kGroupThreads) {
    const std::uint32_t index = done + threadIdx.x;
    HashedPair<Table> pair{};
    const bool is_listed =
        index < size && leads_key(sorted, index) && batch.settles(sorted, index, size, pair);
    std::uint32_t rank = 0;
    std::uint32_t count = 0;
    GroupScan(scan).ExclusiveSum(is_listed ? 1U : 0U, rank, count);
    if (is_listed) list.set(listed + rank, pair);
    listed += count;
    __syncthreads();
  }
  return listed;
}

template <class Table, class Reduce>
__global__ __launch_bounds__(kGroupThreads, 4) void reduce_groups_kernel(
    const __grid_constant__ MapBatch<Table, Reduce> batch, const HashGroups<Table> groups,
    const bool is_thinned) {
  // After this many, a merge sort is no slower.
  constexpr std::uint32_t kMaxHotKeys = 32;
  __shared__ GroupStorage<Table> storage;
  await_earlier_kernels();
  admit_next_kernel();
  const std::uint32_t first = groups.starts[blockIdx.x];
  const HashedPairs<Table> pairs = groups.pairs.from(first);
  const HashedPairs<Table> spare = groups.spare.from(first);
  std::uint32_t size = groups.starts[blockIdx.x + 1] - first;
  if (is_thinned && size >= groups.kPartPairs) size = join_parts(groups, {first, first + size}, storage.scan);
  const bool needs_lookups = batch.needs_lookups();

  BinSort sort = size == 0 ? BinSort::plain : BinSort::crowded;
  VOXHOOD_NO_UNROLL
  for (std::uint32_t hot_keys = 0; sort == BinSort::crowded; ++hot_keys) {
    if (size <= kGroupCapacity) sort = sort_through_bins(pairs, size, groups.bits, storage);
    if (sort != BinSort::crowded || hot_keys >= kMaxHotKeys) break;
    const std::uint32_t old_size = size;
    size = reduce_hot_key(batch, pairs, spare, size, groups.bits, /*has_all_copies=*/true, storage);
    if (size + 1 >= old_size) hot_keys = kMaxHotKeys;
  }

  if (sort == BinSort::plain && !needs_lookups) {
    for (std::uint32_t index = threadIdx.x; index < size; index += kGroupThreads) {
      pairs.set(index, storage.pairs()[index]);
    }
  } else {
    if (sort == BinSort::crowded) sort_by_merging(pairs, spare, size);
    size = settle_group(batch, sort == BinSort::crowded ? spare : storage.pairs(), size, pairs, storage.scan);
  }
  if (threadIdx.x == 0) groups.ranks[blockIdx.x] = size;
}

}  // namespace gpu

template <class Table, class Reduce>
void reduce_groups(Gpu on, const MapBatch<Table, Reduce>& batch, const HashGroups<Table>& groups) {
  // A smaller batch would lose more to the launch than it can gain.
  constexpr std::uint32_t kManyPairs = 1'300'000;
  const bool thins =
      batch.count > kManyPairs && (ExactlyCombinable<Reduce, typename Table::ValueType> || !batch.reduces());
  if (thins) {
    gpu::launch<gpu::Start::early>("thin the large groups", gpu::thin_parts_kernel<Table, Reduce>,
                                   {batch.count / groups.kPartPairs, gpu::kGroupThreads}, on.stream, batch,
                                   groups);
  }
  gpu::launch<gpu::Start::early>("reduce the groups", gpu::reduce_groups_kernel<Table, Reduce>,
                                 {groups.count(), gpu::kGroupThreads}, on.stream, batch, groups, thins);
}
#endif

}  // namespace voxhood::detail
