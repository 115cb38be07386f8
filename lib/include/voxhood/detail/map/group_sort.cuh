// A block sorts one group of pairs into the table's order. Both sorts are stable.
#pragma once

#include <cub/block/block_scan.cuh>

#include "voxhood/detail/exec/launch.cuh"
#include "voxhood/detail/map/pairs.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kGroupThreads = 256;
inline constexpr std::uint32_t kGroupTurns = 6;

/// The most pairs that a block sorts in shared memory.
inline constexpr std::uint32_t kGroupCapacity = kGroupThreads * kGroupTurns;

using GroupScan = cub::BlockScan<std::uint32_t, kGroupThreads, cub::BLOCK_SCAN_WARP_SCANS>;

inline constexpr std::uint32_t kBinBits = 10;
inline constexpr std::uint32_t kBinsPerThread = (1U << kBinBits) / kGroupThreads;

struct alignas(16) OwnBins {
  std::uint32_t words[kBinsPerThread];
};

template <class Table>
struct GroupStorage {
  GroupScan::TempStorage scan;
  OwnBins bins[kGroupThreads];
  std::uint32_t words[kGroupCapacity];
  alignas(16) std::byte payloads[kGroupCapacity * sizeof(Payload<Table>)];

  __device__ HashedPairs<Table> pairs() { return {words, reinterpret_cast<Payload<Table>*>(payloads)}; }

  __device__ std::uint32_t& bin_of(std::uint32_t hash, std::uint32_t group_bits) {
    return reinterpret_cast<std::uint32_t*>(bins)[hash << group_bits >> (32 - kBinBits)];
  }
};

enum class BinSort : std::uint8_t {
  crowded,  ///< Nothing is sorted.
  sorted,
  plain,  ///< Sorted, and each pair has a key of its own, which is not the one kept aside.
};

/// Within a bin, a pair's order is its hash's low bits above its index. The bits that drop out are the bin's,
/// and at least one that the group shares.
inline constexpr std::uint32_t kIndexBits = kBinBits + 1;
static_assert(kGroupCapacity <= 1U << kIndexBits);

/// Whether the pair of order `other` comes before `own`. Keys decide between equal hashes, and then indices.
template <class Table>
__device__ bool is_earlier(std::uint32_t other, std::uint32_t order,
                           [[maybe_unused]] const HashedPair<Table>& own,
                           [[maybe_unused]] const Payload<Table>* payloads) {
  if constexpr (!Table::kStoresHashes) {
    if (other != order && (other ^ order) >> kIndexBits == 0) {
      const auto tag = payloads[other % (1U << kIndexBits)].tag();
      if (tag != own.tag()) return tag < own.tag();
    }
  }
  return other < order;
}

/// Spreads a group over about as many bins as it has pairs, so that each pair is compared with only a few.
/// The result is in storage.pairs().
template <class Table>
__device__ BinSort sort_through_bins(HashedPairs<Table> from, std::uint32_t size, std::uint32_t group_bits,
                                     GroupStorage<Table>& storage) {
  constexpr std::uint32_t kMaxInBin = 128;
  const HashedPairs<Table> staged = storage.pairs();
  std::uint32_t* const orders = storage.words;

  const auto for_each_own = [&](auto visit) {
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kGroupTurns; ++turn) {
      const std::uint32_t index = turn * kGroupThreads + threadIdx.x;
      if (index < size) visit(turn, index);
    }
  };
  HashedPair<Table> pairs[kGroupTurns] = {};
  std::uint32_t places[kGroupTurns] = {};
  const auto order_of = [&](std::uint32_t turn, std::uint32_t index) {
    return pairs[turn].hash << kIndexBits | index;
  };

  for_each_own([&](std::uint32_t turn, std::uint32_t index) { pairs[turn] = from[index]; });
  storage.bins[threadIdx.x] = {};
  __syncthreads();
  bool is_crowded = false;
  for_each_own([&](std::uint32_t turn, std::uint32_t /*index*/) {
    places[turn] = atomicAdd(&storage.bin_of(pairs[turn].hash, group_bits), 1U);
    is_crowded |= places[turn] >= kMaxInBin;
  });
  if (__syncthreads_or(static_cast<int>(is_crowded)) != 0) return BinSort::crowded;

  // Each bin's word now packs its start (high bits) and its size (low bits).
  OwnBins own = storage.bins[threadIdx.x];
  std::uint32_t starts[kBinsPerThread];
  GroupScan(storage.scan).ExclusiveSum(own.words, starts);
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kBinsPerThread; ++turn) own.words[turn] |= starts[turn] << 16;
  storage.bins[threadIdx.x] = own;
  __syncthreads();
  for_each_own([&](std::uint32_t turn, std::uint32_t index) {
    const std::uint32_t bin = storage.bin_of(pairs[turn].hash, group_bits);
    orders[(bin >> 16) + places[turn]] = order_of(turn, index);
    if constexpr (!Table::kStoresHashes) staged.payloads[index] = pairs[turn].payload;
    places[turn] = bin;
  });
  __syncthreads();
  for_each_own([&](std::uint32_t turn, std::uint32_t index) {
    const std::uint32_t start = places[turn] >> 16;
    const std::uint32_t end = start + (places[turn] & 0xffff);
    const std::uint32_t order = order_of(turn, index);
    places[turn] = start;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t other = start; other < end; ++other) {
      places[turn] += is_earlier(orders[other], order, pairs[turn], staged.payloads) ? 1 : 0;
    }
  });
  __syncthreads();
  for_each_own([&](std::uint32_t turn, std::uint32_t /*index*/) { staged.set(places[turn], pairs[turn]); });
  __syncthreads();

  bool is_plain = true;
  for_each_own([&](std::uint32_t /*turn*/, std::uint32_t index) {
    const auto tag = staged[index].tag();
    is_plain &= !Table::is_aside(tag) && (index == 0 || staged[index - 1].tag() != tag);
  });
  return __syncthreads_and(static_cast<int>(is_plain)) != 0 ? BinSort::plain : BinSort::sorted;
}

/// Merges neighbouring runs of `width` pairs. Each thread writes one part of the result, and finds its
/// sources on the merge path (Green, McColl and Bader 2012).
template <class Table>
__device__ void merge_runs(HashedPairs<Table> from, HashedPairs<Table> to, std::uint32_t size,
                           std::uint32_t width) {
  const std::uint32_t part = divide_up(size, kGroupThreads);
  const std::uint32_t end = smaller(threadIdx.x * part + part, size);
  for (std::uint32_t next = threadIdx.x * part; next < end;) {
    const std::uint32_t first = next & ~(2 * width - 1);
    const std::uint32_t middle = first + smaller(width, size - first);
    const std::uint32_t last = middle + smaller(width, size - middle);
    const std::uint32_t least = next - smaller(next - first, last - middle);
    std::uint32_t left = least + partition_point(smaller(next, middle) - least, [&](std::uint32_t step) {
                           return !from[middle + (next - least - step) - 1].is_before(from[least + step]);
                         });
    std::uint32_t right = middle + (next - left);
    for (; next < smaller(end, last); ++next) {
      const bool takes_right = left == middle || (right < last && from[right].is_before(from[left]));
      to.set(next, from[takes_right ? right++ : left++]);
    }
  }
  __syncthreads();
}

/// For a group of any size. The result is in `spare`.
template <class Table>
__device__ void sort_by_merging(HashedPairs<Table> pairs, HashedPairs<Table> spare, std::uint32_t size) {
  bool is_in_spare = false;
  VOXHOOD_NO_UNROLL
  for (std::uint32_t width = 1; width < size || !is_in_spare; width *= 2, is_in_spare = !is_in_spare) {
    merge_runs(is_in_spare ? spare : pairs, is_in_spare ? pairs : spare, size, width);
  }
}

}  // namespace voxhood::detail::gpu
