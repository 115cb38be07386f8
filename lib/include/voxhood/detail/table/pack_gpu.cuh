// A block packs a tile, all in one launch.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "voxhood/detail/exec/on_backend.hpp"
#include "voxhood/detail/table/look_back.cuh"
#include "voxhood/detail/table/packing.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kPackThreads = 256;

/// Calls visit(item, source, bucket within the tile) for each of the tile's items.
template <class Packer, class Visit>
__device__ void for_each_item(const Packer& packer, IndexRange buckets, IndexRange sources, Visit visit) {
  constexpr std::uint32_t kLoadsInFlight = 4;
  for (std::uint32_t first = sources.begin + threadIdx.x; first < sources.end;
       first += kLoadsInFlight * kPackThreads) {
    decltype(packer.load(0)) items[kLoadsInFlight];
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kLoadsInFlight; ++turn) {
      items[turn] = packer.load(smaller(first + turn * kPackThreads, sources.end - 1));
    }
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kLoadsInFlight; ++turn) {
      const std::uint32_t source = first + turn * kPackThreads;
      const std::uint32_t bucket =
          packer.writer().shape.bucket_of(packer.hash_of(items[turn])) - buckets.begin;
      if (source < sources.end && bucket < buckets.size()) visit(items[turn], source, bucket);
    }
  }
}

/// Scans the tile's runs on from those of the earlier tiles, and opens its buckets.
template <class Job, class Writer>
__device__ void open_buckets(const Job& job, const Writer& writer, IndexRange buckets, BucketTally* tallies,
                             bool writes_gaps) {
  constexpr std::uint32_t kBucketsPerThread = kMaxTileBuckets / kPackThreads;
  using Scan = cub::BlockScan<Run, kPackThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage scan_storage;

  const std::uint32_t first = threadIdx.x * kBucketsPerThread;
  Run runs[kBucketsPerThread];
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kBucketsPerThread; ++turn) {
    const std::uint32_t bucket = first + turn;
    runs[turn] = bucket < buckets.size() ? writer.run_of(buckets.begin + bucket, tallies[bucket]) : Run{};
  }

  Run before[kBucketsPerThread];
  LookBack look_back(job.tile_states);
  Scan(scan_storage).ExclusiveScan(runs, before, JoinRuns{}, look_back);

  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kBucketsPerThread; ++turn) {
    if (first + turn >= buckets.size()) break;
    const std::uint32_t bucket = buckets.begin + first + turn;
    writer.open_bucket(bucket, before[turn], tallies[first + turn], writes_gaps || first + turn == 0);
    if (bucket + 1 == writer.shape.buckets) job.end_packing(JoinRuns{}(before[turn], runs[turn]));
  }
}

template <class Packer>
__device__ bool is_sparse_tile([[maybe_unused]] const Packer& packer, [[maybe_unused]] IndexRange buckets) {
  if constexpr (requires { packer.is_sparse(buckets); }) {
    return packer.is_sparse(buckets);
  } else {
    return false;
  }
}

template <class Job>
__global__ __launch_bounds__(kPackThreads) void pack_kernel(const Job job) {
  using Sum = cub::BlockReduce<std::uint32_t, kPackThreads>;
  __shared__ BucketTally tallies[kMaxTileBuckets];
  __shared__ Sum::TempStorage sum_storage;

  await_earlier_kernels();
  if (!job.can_pack()) return;
  auto packer = job.packer();
  const IndexRange buckets = packer.writer().tile_buckets(blockIdx.x, job.tiles);
  if (buckets.size() == 0) return;  // So are all later tiles, and none looks back at this one.
  const IndexRange sources = packer.sources(blockIdx.x, buckets);

  for (std::uint32_t bucket = threadIdx.x; bucket < buckets.size(); bucket += kPackThreads) {
    tallies[bucket] = {};
  }
  __syncthreads();
  for_each_item(packer, buckets, sources, [&](const auto& item, std::uint32_t source, std::uint32_t bucket) {
    // Lanes that add one to the same word do not take turns, as they would for other amounts.
    for (std::uint32_t left = packer.entries_of(item, source); left > 0; --left) {
      atomicAdd(&tallies[bucket].count, 1U);
      atomicOr(&tallies[bucket].parts, packer.writer().shape.guide_bit(packer.hash_of(item)));
    }
  });
  __syncthreads();
  const bool is_sparse = is_sparse_tile(packer, buckets);
  open_buckets(job, packer.writer(), buckets, tallies, !is_sparse);
  __syncthreads();
  if (is_sparse) {
    // The block empties all slots in whole sectors, which is faster than each thread writing its gap.
    const auto writer = packer.writer();
    const std::uint32_t end = (buckets.end - 1) * writer.shape.bucket_slots;
    for (std::uint32_t slot = tallies[0].first_slot + threadIdx.x; slot < end; slot += kPackThreads) {
      writer.slots[slot] = {};
    }
    __syncthreads();
  }

  const Tile tile = Tile::of(buckets, sources, tallies);
  std::uint32_t weight = 0;
  for_each_item(packer, buckets, sources, [&](const auto& item, std::uint32_t source, std::uint32_t bucket) {
    weight += packer.place(item, source, tallies[bucket], tile);
  });
  if constexpr (SortingPacker<decltype(packer)>) {
    if (packer.sorts_afterwards()) {
      __syncthreads();
      for (std::uint32_t bucket = threadIdx.x; bucket < buckets.size(); bucket += kPackThreads) {
        packer.sort_bucket(tallies[bucket]);
      }
    }
  }
  weight = Sum(sum_storage).Sum(weight);
  if (threadIdx.x == 0) job.add_weight(weight);
}

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

inline std::size_t tile_state_bytes(Gpu /*gpu*/, std::uint32_t tiles) {
  return tiles * sizeof(gpu::TileState);
}

/// An earlier launch must have called gpu::reset_tile_states(job).
template <class Job>
void pack(Gpu on, const Job& job) {
  gpu::launch<gpu::Start::early>("pack the table", gpu::pack_kernel<Job>, {job.tiles, gpu::kPackThreads},
                                 on.stream, job);
}

}  // namespace voxhood::detail
