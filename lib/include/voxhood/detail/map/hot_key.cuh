// A block reduces the copies of a group's most frequent key in one pass, so that they need no sorting.
#pragma once

#include <cstdint>
#include <type_traits>

#include "voxhood/detail/map/batch.hpp"
#include "voxhood/detail/map/group_sort.cuh"
#include "voxhood/detail/map/hot_value.cuh"
#include "voxhood/detail/map/incoming.hpp"
#include "voxhood/detail/table/packing.hpp"

namespace voxhood::detail::gpu {

/// A pair from the fullest bin of a sample, which most likely has the most frequent key.
template <class Table>
__device__ HashedPair<Table> find_hot_pair(HashedPairs<Table> pairs, std::uint32_t size,
                                           std::uint32_t group_bits, GroupStorage<Table>& storage) {
  __shared__ std::uint32_t best;
  // Steps of the golden ratio spread evenly, and follow no period of the input.
  const auto sample = [&](std::uint32_t thread) { return pairs[scale_hash(thread * 0x9e3779b9U, size)]; };
  storage.bins[threadIdx.x] = {};
  if (threadIdx.x == 0) best = 0;
  __syncthreads();
  const std::uint32_t earlier = atomicAdd(&storage.bin_of(sample(threadIdx.x).hash, group_bits), 1U);
  atomicMax(&best, earlier * kGroupThreads + threadIdx.x);
  __syncthreads();
  return sample(best % kGroupThreads);
}

/// One warp passes over a stretch of pairs. It gives the hot key's values to `fold` if it `reduces`, moves
/// the other pairs to the stretch's start in `rest`, in order, and returns how many those are.
template <class Table, class Fold>
__device__ std::uint32_t split_off_key(const typename Table::Tag& hot, HashedPairs<Table> pairs,
                                       IndexRange stretch, HashedPairs<Table> rest, bool reduces,
                                       Fold& fold) {
  constexpr std::uint32_t kRows = 96 / sizeof(HashedPair<Table>);
  constexpr std::uint32_t kStride = kRows * kWarpSize;
  std::uint32_t next = stretch.begin;
  for (std::uint32_t done = stretch.begin; done < stretch.end; done += kStride) {
    const std::uint32_t ahead = smaller(done + 3 * kStride + lane_index() * kRows, stretch.end - 1);
    prefetch(pairs.hashes + ahead);
    prefetch(pairs.payloads + ahead);
    HashedPair<Table> rows[kRows];
    VOXHOOD_UNROLL
    for (std::uint32_t row = 0; row < kRows; ++row) {
      rows[row] = pairs[smaller(done + row * kWarpSize + lane_index(), stretch.end - 1)];
    }
    VOXHOOD_UNROLL
    for (std::uint32_t row = 0; row < kRows; ++row) {
      const std::uint32_t index = done + row * kWarpSize + lane_index();
      const bool is_kept = index < stretch.end && rows[row].tag() != hot;
      const std::uint32_t kept_lanes = lanes_where(is_kept);
      if (is_kept) rest.set(next + count_bits(kept_lanes & ((1U << lane_index()) - 1)), rows[row]);
      next += count_bits(kept_lanes);
      fold.take(reduces && index < stretch.end && !is_kept, rows[row].value(), index);
    }
    fold.end_rows();
  }
  return next - stretch.begin;
}

/// Leaves one pair of the hot key, or none if these are all its copies and the map has taken their value.
/// Returns the group's new size.
template <class Table, class Reduce>
__device__ VOXHOOD_NO_INLINE std::uint32_t reduce_hot_key(const MapBatch<Table, Reduce>& batch,
                                                          HashedPairs<Table> pairs, HashedPairs<Table> spare,
                                                          std::uint32_t size, std::uint32_t group_bits,
                                                          bool has_all_copies, GroupStorage<Table>& storage) {
  using Value = Table::ValueType;
  using Fold =
      std::conditional_t<ExactlyCombinable<Reduce, Value>, LaneFold<Value, Reduce>, ChainFold<Value, Reduce>>;
  constexpr std::uint32_t kWarps = kGroupThreads / kWarpSize;
  __shared__ std::uint32_t kept[kWarps];
  const HashedPair<Table> hot = find_hot_pair(pairs, size, group_bits, storage);
  typename MapBatch<Table, Reduce>::Resident resident{};
  if (threadIdx.x == 0 && has_all_copies && batch.reduces()) resident = batch.resident_of(hot);
  Fold fold(batch.reduce, resident.exists, resident.value, storage.payloads);

  const std::uint32_t warps = Fold::kNeedsOneWarp && batch.reduces() ? 1 : kWarps;
  const std::uint32_t length = divide_up(size, warps * kWarpSize) * kWarpSize;
  const std::uint32_t warp = threadIdx.x / kWarpSize;
  const std::uint32_t first = warp < warps ? smaller(warp * length, size) : size;
  const IndexRange stretch{first, first + smaller(length, size - first)};
  const std::uint32_t own_kept = split_off_key(hot.tag(), pairs, stretch, spare, batch.reduces(), fold);
  if (lane_index() == 0) kept[warp] = own_kept;
  const HashedPair<Table> reduced = hot.with_value(fold.finish());
  __syncthreads();

  std::uint32_t new_size = 0;
  VOXHOOD_NO_UNROLL
  for (std::uint32_t other = 0; other < warps; ++other) {
    for (std::uint32_t index = threadIdx.x; index < kept[other]; index += kGroupThreads) {
      pairs.set(new_size + index, spare[other * length + index]);
    }
    new_size += kept[other];
  }
  const bool stays = threadIdx.x == 0 && !batch.absorbs(resident, reduced);
  if (stays) pairs.set(new_size, reduced);
  return new_size + static_cast<std::uint32_t>(__syncthreads_count(static_cast<int>(stays)));
}

}  // namespace voxhood::detail::gpu
