// A warp takes a chunk of up to 32 triangles. Each lane lays one flat into shared memory, so that all their
// loads overlap. Then the warp goes through the tile's bricks: each half takes every other triangle that
// reaches the brick, with a row of four voxels to a lane.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "exec/for_each_team.hpp"
#include "field/band/band_job.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kMeasureThreads = 128;
inline constexpr std::uint32_t kResidentMeasureBlocks = 8;

/// The squared distances of two neighbouring voxels.
struct VoxelPair {
  float first;
  float second;
};

/// `listed` has a bit for each of the triangles to measure. Returns the voxels of the lane's word.
__device__ inline VoxelPair measure_brick(const PlaneTriangle* triangles, std::uint32_t listed,
                                          std::uint32_t brick) {
  const bool is_upper = lane_index() >= 16;
  const Floats row = position_in_tile(brick) + Floats::of(cell_offset(lane_index() % 16 * 4));
  float squared[4] = {1, 1, 1, 1};
  while (listed != 0) {
    const std::uint32_t one = highest_bit(listed);
    listed ^= 1U << one;
    const std::uint32_t other = listed != 0 ? highest_bit(listed) : one;
    listed &= ~(1U << other);
    const PlaneTriangle triangle = triangles[is_upper ? other : one];
    VOXHOOD_UNROLL
    for (int x = 0; x < 4; ++x) {
      squared[x] = fminf(squared[x], triangle.squared_distance(row.x + static_cast<float>(x), row.y, row.z));
    }
  }
  const auto with_other_half = [&](float lower, float upper) {
    return fminf(is_upper ? upper : lower, __shfl_xor_sync(kAllLanes, is_upper ? lower : upper, 16));
  };
  return {with_other_half(squared[0], squared[2]), with_other_half(squared[1], squared[3])};
}

/// Takes 32 of the tile's bricks, from `first_brick` on. `reached` has those that the lane's triangle
/// reaches.
template <Facing kFacing>
__device__ void measure_bricks(const BandJob& job, const Chunk& chunk, const PlaneTriangle* triangles,
                               std::uint32_t first_brick, std::uint32_t reached) {
  namespace groups = cooperative_groups;
  std::uint32_t left = groups::reduce(groups::tiled_partition<kWarpSize>(groups::this_thread_block()),
                                      reached, groups::bit_or<std::uint32_t>());
  const BrickKey own = BrickKey::of_order(chunk.tile).child(first_brick + lane_index());
  const std::uint32_t block =
      (left >> lane_index() & 1) != 0 ? BrickTable(job.table.table).indexed(own).first_index : 0;
  while (left != 0) {
    const std::uint32_t brick = highest_bit(left);
    left ^= 1U << brick;
    std::uint32_t& word = job.words_of(
        __shfl_sync(kAllLanes, block, static_cast<int>(brick)))[lane_index() % 16 * 2 + lane_index() / 16];
    const std::uint32_t seen = __ldcg(&word);
    const VoxelPair squared =
        measure_brick(triangles, lanes_where((reached >> brick & 1) != 0), first_brick + brick);
    const std::int32_t first = job.steps_of(squared.first, kFacing);
    const std::int32_t second = job.steps_of(squared.second, kFacing);
    if (chunk.is_whole_list) {
      word = BandJob::merged(seen, first, second, kFacing);
    } else {
      BandJob::merge_shared(word, seen, first, second, kFacing);
    }
  }
}

template <Facing kFacing>
__global__ __launch_bounds__(kMeasureThreads, kResidentMeasureBlocks) void measure_kernel(const BandJob job) {
  __shared__ PlaneTriangle all_triangles[kMeasureThreads];
  PlaneTriangle* const triangles = all_triangles + (threadIdx.x - lane_index());
  await_earlier_kernels();
  if (!job.has_work(kFacing)) return;
  const std::uint32_t chunks = job.counters->chunks();
  std::uint32_t& taken = job.counters->taken_chunks[static_cast<int>(kFacing)];
  for (std::uint32_t index = thread_index() / kWarpSize; index < chunks;) {
    const Chunk chunk = load_constant(job.chunks + index);
    std::uint64_t reached = 0;
    if (lane_index() < chunk.count) {
      const TileEntry entry = load_constant(job.entries + job.lists[chunk.first + lane_index()]);
      if (job.facings[entry.footprint] == kFacing) reached = entry.bricks;
      const Footprint footprint = job.footprints[entry.footprint];
      triangles[lane_index()] = PlaneTriangle(footprint.triangle(), BrickKey::of_order(chunk.tile));
    }
    __syncwarp();
    VOXHOOD_NO_UNROLL
    for (std::uint32_t first_brick = 0; first_brick < 64; first_brick += kWarpSize) {
      measure_bricks<kFacing>(job, chunk, triangles, first_brick, cells_from(reached, first_brick));
    }
    __syncwarp();
    index =
        thread_count() / kWarpSize + __shfl_sync(kAllLanes, lane_index() == 0 ? atomicAdd(&taken, 1U) : 0, 0);
  }
}

/// One step for each entry.
struct BidStep : NearestJob {
  template <class Team>
  __device__ void run(std::size_t index) const {
    const TileEntry entry = entries[index];
    if (entry.bricks == 0) return;
    const BrickKey tile = tile_of(entry);
    const PlaneTriangle triangle(footprints[entry.footprint].triangle(), tile);
    for_each_cell(entry.bricks, [&](std::uint32_t brick) {
      const std::uint32_t block = BrickTable(table.table).indexed(tile.child(brick)).first_index;
      for (std::uint32_t cell = Team::rank(); cell < kBlockSize; cell += Team::kSize) {
        const Floats at = position_in_tile(brick) + Floats::of(cell_offset(cell));
        bid(entry.footprint, block + cell, triangle.squared_distance(at.x, at.y, at.z));
      }
    });
  }
};

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

constexpr std::uint32_t chunk_length(Gpu /*gpu*/) { return gpu::kWarpSize; }

inline void measure(Gpu on, const BandJob& job, Facing facing) {
  gpu::launch<gpu::Start::early>(
      "measure the distances",
      facing == Facing::sheet ? gpu::measure_kernel<Facing::sheet> : gpu::measure_kernel<Facing::one_sided>,
      {gpu::multiprocessor_count() * gpu::kResidentMeasureBlocks, gpu::kMeasureThreads}, on.stream, job);
}

inline void find_nearest(Gpu on, const NearestJob& job) {
  for_each_team(on, job.limits.entries, gpu::BidStep{job});
}

}  // namespace voxhood::detail
