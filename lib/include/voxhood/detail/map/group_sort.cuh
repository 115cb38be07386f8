// Finishes a stable sort of pairs that are already grouped by the top bits of their hashes. A block sorts a
// group in place.
#pragma once

#include <cub/block/block_scan.cuh>

#include "voxhood/detail/exec/launch.cuh"
#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kGroupThreads = 256;
inline constexpr std::uint32_t kGroupTurns = 6;

/// The most pairs that a block sorts in shared memory, and a mean group size at which distinct keys stay well
/// below that.
inline constexpr std::uint32_t kGroupCapacity = kGroupThreads * kGroupTurns;
inline constexpr std::uint32_t kMaxAverageGroup = 1280;

template <class Value>
struct PairArrays {
  std::uint32_t* hashes;
  Value* values;

  [[nodiscard]] __device__ PairArrays from(std::uint32_t first) const {
    return {hashes + first, values + first};
  }
};

using GroupScan = cub::BlockScan<std::uint32_t, kGroupThreads, cub::BLOCK_SCAN_WARP_SCANS>;

inline constexpr std::uint32_t kBinBits = 10;
inline constexpr std::uint32_t kBinsPerThread = (1U << kBinBits) / kGroupThreads;

struct alignas(16) OwnBins {
  std::uint32_t words[kBinsPerThread];
};

template <class Value>
struct BinStorage {
  OwnBins bins[kGroupThreads];
  std::uint32_t words[kGroupCapacity];
  alignas(Value) std::byte values[kGroupCapacity * sizeof(Value)];
};

/// For each warp, where the next pair with each byte goes.
using ByteStorage = std::uint32_t[kGroupThreads / kWarpSize][256];

/// Spreads a group over about as many bins as it has pairs, so that each pair is compared with only a few.
/// Returns false, with nothing moved, if a bin is crowded.
template <class Value>
__device__ bool sort_through_bins(PairArrays<Value> pairs, std::uint32_t size, std::uint32_t group_bits,
                                  BinStorage<Value>& storage, GroupScan::TempStorage& scan_storage) {
  constexpr std::uint32_t kMaxInBin = 64;
  constexpr std::uint32_t kIndexBits = kBinBits + 1;
  static_assert(kGroupCapacity <= 1U << kIndexBits);
  auto* const bins = reinterpret_cast<std::uint32_t*>(storage.bins);
  auto* const staged_values = reinterpret_cast<Value*>(storage.values);
  std::uint32_t* const words = storage.words;

  const auto for_each_own = [&](auto visit) {
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kGroupTurns; ++turn) {
      const std::uint32_t index = turn * kGroupThreads + threadIdx.x;
      if (index < size) visit(turn, index);
    }
  };
  std::uint32_t hashes[kGroupTurns] = {};
  Value values[kGroupTurns] = {};
  std::uint32_t places[kGroupTurns] = {};
  const auto bin_of = [&](std::uint32_t turn) -> std::uint32_t& {
    return bins[hashes[turn] << group_bits >> (32 - kBinBits)];
  };
  // A group shares at least one top bit, which frees a bit for the index that keeps equal hashes in order.
  const auto order_of = [&](std::uint32_t turn, std::uint32_t index) {
    return hashes[turn] << kIndexBits | index;
  };

  for_each_own([&](std::uint32_t turn, std::uint32_t index) {
    hashes[turn] = pairs.hashes[index];
    values[turn] = pairs.values[index];
  });
  storage.bins[threadIdx.x] = {};
  __syncthreads();
  bool is_crowded = false;
  for_each_own([&](std::uint32_t turn, std::uint32_t /*index*/) {
    places[turn] = atomicAdd(&bin_of(turn), 1U);
    is_crowded |= places[turn] >= kMaxInBin;
  });
  if (__syncthreads_or(static_cast<int>(is_crowded)) != 0) return false;

  // Each bin's word now packs its start (high bits) and its size (low bits).
  OwnBins own = storage.bins[threadIdx.x];
  std::uint32_t starts[kBinsPerThread];
  GroupScan(scan_storage).ExclusiveSum(own.words, starts);
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kBinsPerThread; ++turn) own.words[turn] |= starts[turn] << 16;
  storage.bins[threadIdx.x] = own;
  __syncthreads();
  for_each_own([&](std::uint32_t turn, std::uint32_t index) {
    const std::uint32_t bin = bin_of(turn);
    words[(bin >> 16) + places[turn]] = order_of(turn, index);
    places[turn] = bin;
  });
  __syncthreads();
  for_each_own([&](std::uint32_t turn, std::uint32_t index) {
    const std::uint32_t start = places[turn] >> 16;
    const std::uint32_t end = start + (places[turn] & 0xffff);
    places[turn] = start;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t other = start; other < end; ++other) {
      places[turn] += words[other] < order_of(turn, index) ? 1 : 0;
    }
  });
  __syncthreads();

  // Through shared memory, so that neighbouring lanes write neighbouring pairs.
  for_each_own([&](std::uint32_t turn, std::uint32_t /*index*/) {
    words[places[turn]] = hashes[turn];
    staged_values[places[turn]] = values[turn];
  });
  __syncthreads();
  for_each_own([&](std::uint32_t /*turn*/, std::uint32_t index) {
    pairs.hashes[index] = words[index];
    pairs.values[index] = staged_values[index];
  });
  return true;
}

/// Orders a group of any size by the byte of the hash at `shift`. Each warp moves one stretch of it.
template <class Value>
__device__ void move_by_byte(PairArrays<Value> from, PairArrays<Value> to, std::uint32_t size,
                             std::uint32_t shift, ByteStorage& next, GroupScan::TempStorage& scan_storage) {
  constexpr std::uint32_t kWarps = kGroupThreads / kWarpSize;
  constexpr std::uint32_t kBytes = 256;
  static_assert(kGroupThreads == kBytes);
  const std::uint32_t warp = threadIdx.x / kWarpSize;
  const std::uint32_t stretch = divide_up(size, kWarps);
  const std::uint32_t end = smaller(warp * stretch + stretch, size);

  for (auto& of_warp : next) of_warp[threadIdx.x] = 0;
  __syncthreads();
  for (std::uint32_t index = warp * stretch + lane_index(); index < end; index += kWarpSize) {
    atomicAdd(&next[warp][(from.hashes[index] >> shift) % kBytes], 1U);
  }
  __syncthreads();
  std::uint32_t counts[kWarps];
  for (std::uint32_t other = 0; other < kWarps; ++other) counts[other] = next[other][threadIdx.x];
  GroupScan(scan_storage).ExclusiveSum(counts, counts);
  for (std::uint32_t other = 0; other < kWarps; ++other) next[other][threadIdx.x] = counts[other];
  __syncthreads();

  for (std::uint32_t first = warp * stretch; first < end; first += kWarpSize) {
    const std::uint32_t index = smaller(first + lane_index(), end - 1);
    const bool exists = first + lane_index() < end;
    const std::uint32_t hash = from.hashes[index];
    const Value value = from.values[index];
    const std::uint32_t byte = (hash >> shift) % kBytes;
    const std::uint32_t alike = __match_any_sync(kAllLanes, byte) & lanes_where(exists);
    const std::uint32_t place = next[warp][byte] + count_bits(alike & ((1U << lane_index()) - 1));
    __syncwarp();
    if (exists) {
      to.hashes[place] = hash;
      to.values[place] = value;
      if (highest_bit(alike) == lane_index()) next[warp][byte] = place + 1;
    }
    __syncwarp();
  }
  __syncthreads();
}

/// `starts` has each group's first pair, and then the end. Only repeated keys need the `spare` arrays.
template <class Value>
__global__ __launch_bounds__(kGroupThreads) void sort_groups_kernel(const PairArrays<Value> pairs,
                                                                    const PairArrays<Value> spare,
                                                                    const std::uint32_t* starts,
                                                                    const std::uint32_t group_bits) {
  __shared__ GroupScan::TempStorage scan_storage;
  __shared__ union {
    BinStorage<Value> bins;
    ByteStorage bytes;
  } storage;
  await_earlier_kernels();
  const std::uint32_t first = starts[blockIdx.x];
  const std::uint32_t size = starts[blockIdx.x + 1] - first;
  if (size < 2) return;
  if (size <= kGroupCapacity &&
      sort_through_bins(pairs.from(first), size, group_bits, storage.bins, scan_storage)) {
    return;
  }
  for (std::uint32_t shift = 0; shift < 32 - group_bits; shift += 16) {
    move_by_byte(pairs.from(first), spare.from(first), size, shift, storage.bytes, scan_storage);
    move_by_byte(spare.from(first), pairs.from(first), size, shift + 8, storage.bytes, scan_storage);
  }
}

}  // namespace voxhood::detail::gpu
