// A batch of rays on a GPU. Scattered rays end at very different times, so they get persistent threads: a few
// warps stay resident, and a lane that is done takes the next ray (Aila and Laine, "Understanding the
// Efficiency of Ray Traversal on GPUs", 2009). Coherent or short rays are faster with one thread each.
#pragma once

#include "voxhood/detail/collision/ray_cast.hpp"
#include "voxhood/detail/exec/on_backend.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kRayThreads = 64;

/// A ray mostly waits for memory, so occupancy matters more than registers.
inline constexpr std::uint32_t kResidentRayBlocks = 16;

/// Decides from five sampled pairs of neighbouring rays. All lanes call it together, and all warps get the
/// same answer.
template <class Step>
__device__ bool are_long_and_scattered(const Step& step, std::size_t count) {
  constexpr std::uint32_t kHalf = kWarpSize / 2;
  constexpr std::uint32_t kLengthLane = kHalf - 1;
  // Each half of the warp takes one ray of each pair: a lane for each axis, and the last for a length.
  const std::uint32_t place = lane_index() % kHalf;
  const std::size_t ray = count / 7 * (place / 3 + 1) + lane_index() / kHalf;
  const std::uint32_t below = lanes_where(step.falls_or_is_short(ray, place == kLengthLane ? 3 : place % 3));
  return (below >> kLengthLane & 1) == 0 && count_bits((below ^ below >> kHalf) % (1U << kLengthLane)) >= 2;
}

template <class Step>
__device__ bool suits_persistent_threads(const Step& step, std::size_t count) {
  return are_long_and_scattered(step, count) && step.can_walk_in_floats();
}

/// The warps share the rays, a warp's worth at a time.
template <class Step>
__device__ void cast_persistently(const Step& step, std::uint32_t count) {
  // Starting and ending a ray cost as much as three rounds, so idle lanes wait until they are half of all.
  constexpr std::uint32_t kMaxIdle = kWarpSize / 2;
  constexpr int kRoundsPerCheck = 2;
  const FloatTree tree(step.view, step.filter);
  const std::uint32_t warps = thread_count() / kWarpSize;
  const auto ray_number = [&](std::uint32_t turn) {
    return (turn / kWarpSize * warps + thread_index() / kWarpSize) * kWarpSize + turn % kWarpSize;
  };
  RayWalk<float> walk;
  BricksAbove above;
  RayState state = RayState::missed;
  std::uint32_t index = count;
  for (std::uint32_t taken = 0;;) {
    const std::uint32_t idle = lanes_where(state != RayState::walking);
    if (state != RayState::walking) {
      if (index < count) step.finish(tree, index, walk, state == RayState::hit);
      index = ray_number(taken + count_bits(idle & ((1U << lane_index()) - 1)));
      walk = {};  // Frees its registers.
      state = index < count && step.start(tree, index, walk) ? RayState::walking : RayState::missed;
    }
    taken += count_bits(idle);
    if (lanes_where(index < count) == 0) return;
    const std::uint32_t fewest = ray_number(taken) < count ? kWarpSize - kMaxIdle : 0;
    while (count_bits(lanes_where(state == RayState::walking)) > fewest) {
      VOXHOOD_NO_UNROLL
      for (int round = 0; round < kRoundsPerCheck && state == RayState::walking; ++round) {
        state = walk.advance(tree, above);
      }
    }
  }
}

// Only the GPU can read the rays, so both kernels are launched and one of them returns at once. A single
// kernel for both cases would spill registers.

template <class Step>
__global__ __launch_bounds__(kRayThreads,
                             kResidentRayBlocks) void persistent_ray_kernel(const Step step,
                                                                            const std::size_t count) {
  admit_next_kernel();
  if (suits_persistent_threads(step, count)) cast_persistently(step, static_cast<std::uint32_t>(count));
}

template <class Step>
__global__ __launch_bounds__(kRayThreads, kResidentRayBlocks) void ray_kernel(const Step step,
                                                                              const std::size_t count,
                                                                              const bool may_persist) {
  // The persistent kernel does not start early, so all work before it is done. One block waits for it, so
  // that later work is ordered after it.
  if (!may_persist || blockIdx.x == gridDim.x - 1) await_earlier_kernels();
  if (may_persist && suits_persistent_threads(step, count)) return;
  if (const std::size_t index = std::size_t{blockIdx.x} * kRayThreads + threadIdx.x; index < count) {
    step(index);
  }
}

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

/// Enqueues one of the steps of ray_steps.hpp.
template <class Step>
void for_each_ray(Gpu on, std::size_t count, const Step& step) {
  constexpr std::size_t kMinRaysPerLane = 4;
  const std::uint32_t resident = gpu::multiprocessor_count() * gpu::kResidentRayBlocks;
  const bool may_persist = count >= kMinRaysPerLane * resident * gpu::kRayThreads && count <= 1U << 31;
  if (may_persist) {
    gpu::launch("cast scattered rays", gpu::persistent_ray_kernel<Step>, {resident, gpu::kRayThreads},
                on.stream, step, count);
  }
  const auto blocks = static_cast<std::uint32_t>(divide_up<std::size_t>(count, gpu::kRayThreads));
  gpu::launch<gpu::Start::early>("cast the rays", gpu::ray_kernel<Step>, {blocks, gpu::kRayThreads},
                                 on.stream, step, count, may_persist);
}

}  // namespace voxhood::detail
