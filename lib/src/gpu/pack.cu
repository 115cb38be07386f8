// A build's last launches: a block packs a tile, then one thread writes the header and the status.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "gpu/jobs.cuh"
#include "gpu/tile_states.cuh"

namespace voxhood::detail::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;
constexpr std::uint32_t kBucketsPerThread = kTileBuckets / kThreads;
static_assert(kBucketsPerThread * kThreads == kTileBuckets);

/// Calls visit(entry, bucket within the tile) for each of the tile's entries.
template <class Visit>
__device__ void for_each_entry(const BuildJob& job, const Packer& packer, IndexRange tile, IndexRange sources,
                               Visit visit) {
  constexpr std::uint32_t kLoadsInFlight = 4;
  for (std::uint32_t first = sources.begin + threadIdx.x; first < sources.end;
       first += kLoadsInFlight * kThreads) {
    BrickSlot entries[kLoadsInFlight];
    VOXHOOD_UNROLL
    for (std::uint32_t index = 0; index < kLoadsInFlight; ++index) {
      const std::uint32_t source = first + index * kThreads;
      if (source < sources.end) entries[index] = load_constant(job.scratch.slots() + source);
    }
    VOXHOOD_UNROLL
    for (const BrickSlot& entry : entries) {
      if (const std::uint32_t bucket = packer.bucket_in(tile, entry.order); bucket < tile.size()) {
        visit(entry, bucket);
      }
    }
  }
}

/// Scans the tile's runs on from those of the earlier tiles, and opens its buckets.
__device__ void open_buckets(const BuildJob& job, const Packer& packer, IndexRange tile, BucketTally* tallies,
                             TileStates& tile_states) {
  using Scan = cub::BlockScan<Run, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  using LookBack = cub::TilePrefixCallbackOp<Run, JoinRuns, TileStates>;
  __shared__ Scan::TempStorage scan_storage;
  __shared__ LookBack::TempStorage look_back_storage;

  const std::uint32_t first = threadIdx.x * kBucketsPerThread;
  Run runs[kBucketsPerThread];
  VOXHOOD_UNROLL
  for (std::uint32_t index = 0; index < kBucketsPerThread; ++index) {
    const std::uint32_t bucket = first + index;
    runs[index] = bucket < tile.size() ? Run::of_bucket(tile.begin + bucket, tallies[bucket].count) : Run{};
  }

  Run before[kBucketsPerThread];
  if (blockIdx.x == 0) {
    Run all{};
    Scan(scan_storage).ExclusiveScan(runs, before, Run{}, JoinRuns{}, all);
    if (threadIdx.x == 0) tile_states.SetInclusive(0, all);
  } else {
    LookBack look_back(tile_states, look_back_storage, JoinRuns{}, static_cast<int>(blockIdx.x));
    Scan(scan_storage).ExclusiveScan(runs, before, JoinRuns{}, look_back);
  }

  VOXHOOD_UNROLL
  for (std::uint32_t index = 0; index < kBucketsPerThread; ++index) {
    if (first + index >= tile.size()) break;
    const std::uint32_t bucket = tile.begin + first + index;
    packer.open_bucket(bucket, before[index], tallies[first + index]);
    if (bucket + 1 == packer.buckets()) job.counters->all_buckets = JoinRuns{}(before[index], runs[index]);
  }
}

__global__ __launch_bounds__(kThreads) void pack_kernel(const BuildJob job, TileStates tile_states) {
  using Sum = cub::BlockReduce<std::uint32_t, kThreads>;
  __shared__ BucketTally tallies[kTileBuckets];
  __shared__ Sum::TempStorage sum_storage;

  if (!job.can_pack()) return;
  const Packer packer = job.packer();
  const IndexRange tile = packer.tile_buckets(blockIdx.x, job.tiles);
  if (tile.size() == 0) return;  // So are all later tiles, and none looks back at this one.
  const IndexRange sources = packer.scratch_range(tile);

  for (std::uint32_t bucket = threadIdx.x; bucket < kTileBuckets; bucket += kThreads) tallies[bucket] = {};
  __syncthreads();
  for_each_entry(job, packer, tile, sources, [&](const BrickSlot& entry, std::uint32_t bucket) {
    atomicAdd(&tallies[bucket].count, 1U);
    atomicOr(&tallies[bucket].parts, guide_bit(entry.order, packer.buckets()));
  });
  __syncthreads();
  open_buckets(job, packer, tile, tallies, tile_states);
  __syncthreads();

  std::uint32_t voxels = 0;
  for_each_entry(job, packer, tile, sources, [&](const BrickSlot& entry, std::uint32_t bucket) {
    packer.place(entry, tallies[bucket]);
    voxels += count_bits(entry.voxel_mask());
  });
  voxels = Sum(sum_storage).Sum(voxels);
  if (threadIdx.x == 0) atomic_add(job.counters->voxels, std::uint64_t{voxels});
}

__global__ void finish_kernel(const BuildJob job) { job.finish(); }

}  // namespace

std::size_t tile_state_bytes(std::uint32_t tiles) { return bytes_of_tile_states(tiles); }

void pack(const BuildJob& job, Stream stream) {
  launch("pack the table", pack_kernel, {job.tiles, kThreads}, stream, job, tile_states_of(job));
  launch("finish the table", finish_kernel, {1, 1}, stream, job);
}

}  // namespace voxhood::detail::gpu
