// The GPU's forms of the surface pass and the paint pass, where there is a FragmentLog between them.
#pragma once

#include <cstdint>

#include "raster/rasterize_gpu.cuh"
#include "voxelize/paint.hpp"
#include "voxelize/surface_pass.hpp"

namespace voxhood::detail::gpu {

/// A SurfacePass that also fills its block's segment of the log.
template <class Cover>
struct LoggingPass : SurfacePass<Cover> {
  std::uint32_t* logged;  ///< In shared memory.

  __device__ std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    const std::uint64_t mask = this->cover(this->job, footprint, LocalTriangle(triangle, brick));
    if (mask == 0) return 0;
    const BrickKey key = BrickKey::of_brick(brick);
    const FragmentLog& fragments = this->log;
    const std::uint32_t length = fragments.segment_length(gridDim.x);
    if (const std::uint32_t place = atomicAdd(logged, 1U); place < length) {
      fragments.bricks[length * blockIdx.x + place] = {key.order(), mask};
      fragments.numbers[length * blockIdx.x + place] = this->job.origins[footprint].number;
    }
    return this->job.table.scratch.merge(key, mask).claimed;
  }
};

template <class Cover>
__global__ __launch_bounds__(kRasterThreads, kResidentRasterBlocks<SurfacePass<Cover>>) void logging_kernel(
    const SurfacePass<Cover> pass) {
  __shared__ std::uint32_t logged;
  if (threadIdx.x == 0) logged = 0;
  await_earlier_kernels();
  count_added_bricks(pass.job, run_pass(LoggingPass<Cover>{pass, &logged}));
  if (threadIdx.x == 0) pass.log.counts[blockIdx.x] = logged;
}

/// Makes the tests again for the blocks whose fragments did not fit.
template <class Pass>
__global__ __launch_bounds__(kRasterThreads,
                             kResidentRasterBlocks<Pass>) void paint_unlogged_kernel(const Pass pass) {
  await_earlier_kernels();
  if (pass.log.counts[blockIdx.x] > pass.log.segment_length(gridDim.x)) run_pass(pass);
}

/// Several lanes share a fragment, so that their atomics share sectors.
struct PaintLoggedStep {
  static constexpr std::uint32_t kLanes = 4;

  const TableHeader* table;
  Bid* bids;
  FragmentLog log;
  std::uint32_t segment_length;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto fragment = static_cast<std::uint32_t>(index / kLanes);
    const std::uint32_t count = load_constant(log.counts + fragment / segment_length);
    // An overflow leaves the table empty.
    if (fragment % segment_length >= count || count > segment_length || table->indexed_voxels == 0) return;
    const BrickSlot brick = load_constant(log.bricks + fragment);
    const Bid bid = Bid::of({load_constant(log.numbers + fragment), 0}, /*is_beside=*/false);
    // Each lane takes one cell of every row along any axis.
    constexpr std::uint64_t kDiagonals = 0x2481'4812'8124'1248;
    const std::uint32_t turn = 16 * (index % kLanes);
    const std::uint64_t own = kDiagonals << turn | kDiagonals >> (64 - turn) % 64;
    BrickTable(table)
        .indexed(BrickKey::of_order(brick.order))
        .for_each_index(brick.mask & own,
                        [&](std::uint32_t voxel) { atomic_max(bids[voxel].packed, bid.packed); });
  }
};

template <class Cover>
bool uses_log(const FragmentLog& log) {
  const std::uint32_t segments = raster_shape<SurfacePass<Cover>>().blocks;
  return log.capacity >= segments && segments <= FragmentLog::kMaxSegments;
}

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

template <class Cover>
void rasterize(Gpu on, const SurfacePass<Cover>& pass) {
  using Pass = SurfacePass<Cover>;
  gpu::launch<gpu::Start::early>(
      "rasterise the triangles",
      gpu::uses_log<Cover>(pass.log) ? gpu::logging_kernel<Cover> : gpu::rasterize_kernel<Pass>,
      gpu::raster_shape<Pass>(), on.stream, pass);
}

template <class Cover>
void rasterize(Gpu on, const PaintPass<Cover>& pass) {
  using Pass = PaintPass<Cover>;
  const bool uses_log = gpu::uses_log<Cover>(pass.log);
  // Each block must have the work that it had in the surface pass.
  const gpu::LaunchShape shape = gpu::raster_shape<SurfacePass<Cover>>();
  gpu::launch<gpu::Start::early>("paint the voxels",
                                 uses_log ? gpu::paint_unlogged_kernel<Pass> : gpu::rasterize_kernel<Pass>,
                                 shape, on.stream, pass);
  if (!uses_log) return;
  const gpu::PaintLoggedStep step{pass.job.table.table, pass.bids, pass.log,
                                  pass.log.segment_length(shape.blocks)};
  for_each(on, std::size_t{step.segment_length} * shape.blocks * gpu::PaintLoggedStep::kLanes, step);
}

}  // namespace voxhood::detail
