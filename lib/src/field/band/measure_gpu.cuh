// A warp takes a chunk of up to 32 triangles through half of a tile. Each lane lays one flat into shared
// memory, so that all their loads overlap. Then the warp goes through the tile's bricks: each half takes
// every other triangle that reaches the brick, with a row of four voxels to a lane.
#pragma once

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include <type_traits>

#include "field/band/anchors.hpp"
#include "voxhood/detail/exec/on_backend.hpp"
#include "voxhood/detail/exec/team.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kMeasureThreads = 128;

__device__ inline bool is_in_upper_half() { return lane_index() >= 16; }

/// The first of the lane's four voxels in a brick.
__device__ inline std::uint32_t first_cell_of_row() { return lane_index() % 16 * 4; }

/// What a lane does with its row of a brick: it keeps the least distances.
template <TriangleKind kOwnKind>
class MeasuredRow {
 public:
  using Job = BandJob;
  static constexpr TriangleKind kKind = kOwnKind;
  static constexpr int kPass = static_cast<int>(kKind);
  static constexpr std::uint32_t kResidentBlocks = 8;

  __device__ static std::uint32_t label_of(const Job& /*job*/, std::uint32_t /*footprint*/) { return 0; }

  /// In the end, each half of the warp writes two voxels of the row.
  __device__ MeasuredRow(const Job& job, std::uint32_t block)
      : word_(job.words_of(block + first_cell_of_row()) + lane_index() / 16), seen_(__ldcg(word_)) {}

  __device__ void take(int x, float squared, std::uint32_t /*label*/) {
    squared_[x] = fminf(squared_[x], squared);
  }

  __device__ void finish(const Job& job, const Chunk& chunk) const {
    const auto steps_of = [&](float lower, float upper) {
      const float other = __shfl_xor_sync(kAllLanes, is_in_upper_half() ? lower : upper, 16);
      return job.steps_of(fminf(is_in_upper_half() ? upper : lower, other), kKind);
    };
    const std::int32_t first = steps_of(squared_[0], squared_[2]);
    const std::int32_t second = steps_of(squared_[1], squared_[3]);
    if (chunk.is_whole_list) {
      *word_ = BandJob::merged(seen_, first, second, kKind);
    } else {
      BandJob::merge_shared(*word_, seen_, first, second, kKind);
    }
  }

 private:
  std::uint32_t* word_;
  std::uint32_t seen_;
  float squared_[4] = {1, 1, 1, 1};
};

/// Or it keeps the first triangles that match the stored distances.
template <TriangleKind kOwnKind>
class MatchedRow {
 public:
  using Job = NearestJob;
  static constexpr TriangleKind kKind = kOwnKind;
  static constexpr int kPass = 2 + static_cast<int>(kKind);
  static constexpr std::uint32_t kResidentBlocks = 6;

  __device__ static std::uint32_t label_of(const Job& job, std::uint32_t footprint) {
    return job.bid_of(footprint, kKind);
  }

  __device__ MatchedRow(const Job& job, std::uint32_t block) : first_(block + first_cell_of_row()) {
    const short4 stored = __ldg(reinterpret_cast<const short4*>(job.distances + first_));
    matches_[0] = job.match_for(stored.x, kKind);
    matches_[1] = job.match_for(stored.y, kKind);
    matches_[2] = job.match_for(stored.z, kKind);
    matches_[3] = job.match_for(stored.w, kKind);
  }

  __device__ void take(int x, float squared, std::uint32_t label) {
    if (matches_[x].holds(squared)) found_[x] = larger(found_[x], label);
  }

  __device__ void finish(const Job& job, const Chunk& /*chunk*/) const {
    VOXHOOD_UNROLL
    for (int x = 0; x < 2; ++x) {
      const std::uint32_t other =
          __shfl_xor_sync(kAllLanes, is_in_upper_half() ? found_[x] : found_[x + 2], 16);
      const std::uint32_t best = larger(is_in_upper_half() ? found_[x + 2] : found_[x], other);
      if (best != 0) atomic_max(job.nearest[first_ + lane_index() / 16 * 2 + x], best);
    }
  }

 private:
  std::uint32_t first_;
  Match matches_[4] = {};
  std::uint32_t found_[4] = {};
};

/// `listed` has a bit for each lane whose triangle reaches the brick.
template <class Row>
__device__ void take_triangles(Row& row, std::uint32_t brick, const PlaneTriangle* triangles,
                               std::uint32_t listed, std::uint32_t own_label) {
  const Floats first = first_voxel_in_tile(brick) + Floats::of(cell_offset(first_cell_of_row()));
  while (listed != 0) {
    const std::uint32_t one = highest_bit(listed);
    listed ^= 1U << one;
    const std::uint32_t other = listed != 0 ? highest_bit(listed) : one;
    listed &= ~(1U << other);
    const std::uint32_t lane = is_in_upper_half() ? other : one;
    const PlaneTriangle triangle = triangles[lane];
    const std::uint32_t label = std::is_same_v<typename Row::Job, NearestJob>
                                    ? __shfl_sync(kAllLanes, own_label, static_cast<int>(lane))
                                    : 0;
    VOXHOOD_UNROLL
    for (int x = 0; x < 4; ++x) {
      row.take(x, triangle.squared_distance(first.x + static_cast<float>(x), first.y, first.z), label);
    }
  }
}

__device__ inline std::uint32_t in_any_lane(std::uint32_t bits) {
  namespace groups = cooperative_groups;
  return groups::reduce(groups::tiled_partition<kWarpSize>(groups::this_thread_block()), bits,
                        groups::bit_or<std::uint32_t>());
}

/// Which of `bricks` hide the lane's triangle. Each lane brings the anchor of one brick.
__device__ inline std::uint32_t hidden_bricks(const PlaneTriangle triangle, const Whereabouts& whereabouts,
                                              const Anchor& own, std::uint32_t first_brick,
                                              std::uint32_t bricks) {
  std::uint32_t hidden = 0;
  while (bricks != 0) {
    const std::uint32_t brick = highest_bit(bricks);
    bricks ^= 1U << brick;
    const Floats center = center_in_tile(first_brick + brick);
    if (Warp::value_at(brick, own)
            .hides(whereabouts, triangle.squared_distance(center.x, center.y, center.z))) {
      hidden |= 1U << brick;
    }
  }
  return hidden;
}

/// Takes 32 of the tile's bricks, from `first_brick` on.
template <class Row>
__device__ void take_half_tile(const typename Row::Job& job, const Chunk& chunk, std::uint32_t first_brick,
                               PlaneTriangle* triangles) {
  const BrickKey tile = BrickKey::of_order(chunk.tile);
  std::uint32_t reached = 0;
  std::uint32_t label = 0;
  Whereabouts whereabouts{};
  if (lane_index() < chunk.count) {
    const TileEntry entry = load_constant(job.entries + job.lists[chunk.first + lane_index()]);
    const Footprint footprint = job.footprints[entry.footprint];
    label = Row::label_of(job, entry.footprint);
    if (job.kinds[entry.footprint] == Row::kKind) reached = cells_from(entry.bricks, first_brick);
    if (reached != 0) triangles[lane_index()] = PlaneTriangle(footprint.triangle(), tile);
    if (job.prunes(Row::kKind)) whereabouts = Whereabouts::of(footprint.triangle(), tile);
  }
  __syncwarp();
  const std::uint32_t own_brick = first_brick + lane_index();
  std::uint32_t left = in_any_lane(reached);
  const bool is_own_reached = (left >> lane_index() & 1) != 0;
  const std::uint32_t block =
      is_own_reached ? BrickTable(job.table.table).indexed(tile.child(own_brick)).first_index : 0;
  if (job.prunes(Row::kKind)) {
    const Anchor anchor = is_own_reached ? Anchor::of(job, tile, own_brick, block) : Anchor{};
    reached &= ~hidden_bricks(triangles[lane_index()], whereabouts, anchor, first_brick, left);
    left = in_any_lane(reached);
  }
  while (left != 0) {
    const std::uint32_t brick = highest_bit(left);
    left ^= 1U << brick;
    Row row(job, __shfl_sync(kAllLanes, block, static_cast<int>(brick)));
    take_triangles(row, first_brick + brick, triangles, lanes_where((reached >> brick & 1) != 0), label);
    row.finish(job, chunk);
  }
  __syncwarp();
}

template <class Row>
__global__ __launch_bounds__(kMeasureThreads,
                             Row::kResidentBlocks) void measure_kernel(const typename Row::Job job) {
  __shared__ PlaneTriangle triangles[kMeasureThreads];
  await_earlier_kernels();
  if (!job.has_work(Row::kKind)) return;
  const std::uint32_t halves = 2 * job.counters->chunks();
  std::uint32_t& taken = job.counters->taken_halves[Row::kPass];
  for (std::uint32_t index = thread_index() / kWarpSize; index < halves;) {
    take_half_tile<Row>(job, load_constant(job.chunks + index / 2), index % 2 * kWarpSize,
                        triangles + (threadIdx.x - lane_index()));
    index =
        thread_count() / kWarpSize + __shfl_sync(kAllLanes, lane_index() == 0 ? atomicAdd(&taken, 1U) : 0, 0);
  }
}

template <template <TriangleKind> class Row>
void launch_pass(Gpu on, const typename Row<TriangleKind::sheet>::Job& job, TriangleKind kind) {
  launch<Start::early>("measure the distances",
                       kind == TriangleKind::sheet ? measure_kernel<Row<TriangleKind::sheet>>
                                                   : measure_kernel<Row<TriangleKind::of_solid>>,
                       {multiprocessor_count() * Row<TriangleKind::sheet>::kResidentBlocks, kMeasureThreads},
                       on.stream, job);
}

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

constexpr std::uint32_t chunk_length(Gpu /*gpu*/) { return gpu::kWarpSize; }

inline void measure(Gpu on, const BandJob& job, TriangleKind kind) {
  gpu::launch_pass<gpu::MeasuredRow>(on, job, kind);
}
inline void find_nearest(Gpu on, const NearestJob& job, TriangleKind kind) {
  gpu::launch_pass<gpu::MatchedRow>(on, job, kind);
}

}  // namespace voxhood::detail
