// The basic primitive. A step is a trivially copyable functor that does one element's work, written once for
// host and device.
#pragma once

#include <cstddef>

#include "voxhood/detail/exec/on_backend.hpp"
#include "voxhood/detail/exec/parallel_for.hpp"

namespace voxhood::detail {

/// How many light steps a CPU thread takes at a time.
inline constexpr std::size_t kStepsPerChunk = 4096;

/// A step may have a `limit()`, for a count that only the back end knows.
template <class Step>
concept HasLimit = requires(const Step& step) { step.limit(); };

template <class Step>
VOXHOOD_HD std::size_t limited(std::size_t count, const Step& step) {
  if constexpr (HasLimit<Step>) return smaller<std::size_t>(count, step.limit());
  return count;
}

template <class Step>
void for_each(Cpu /*cpu*/, std::size_t count, const Step& step) {
  parallel_for(limited(count, step), kStepsPerChunk, step);
}

#ifdef __CUDACC__
inline constexpr std::uint32_t kStepThreads = 256;

/// A step whose threads take unequal times gets smaller blocks, since a block waits for its slowest thread.
/// Its kResidentBlocks is how many blocks must fit on a multiprocessor, which limits its registers; zero sets
/// no limit.
template <class Step>
concept Uneven = requires { Step::kResidentBlocks; };

template <class Step>
inline constexpr std::uint32_t kThreadsFor = Uneven<Step> ? 64 : kStepThreads;

template <class Step>
inline constexpr std::uint32_t kResidentBlocksFor = 0;
template <Uneven Step>
inline constexpr std::uint32_t kResidentBlocksFor<Step> = Step::kResidentBlocks;

template <class Step>
__global__ __launch_bounds__(kThreadsFor<Step>,
                             kResidentBlocksFor<Step>) void for_each_kernel(std::size_t count,
                                                                            const Step step) {
  gpu::await_earlier_kernels();
  const std::size_t first = std::size_t{blockIdx.x} * kThreadsFor<Step> + threadIdx.x;
  if constexpr (HasLimit<Step>) {
    const std::size_t end = limited(count, step);
    for (std::size_t index = first; index - gpu::lane_index() < end; index += gpu::thread_count()) {
      if (index < end) step(index);
      __syncwarp();  // Lanes that have parted would otherwise stay apart for the rest of the loop.
    }
  } else if (first < count) {
    step(first);
  }
}

template <class Step>
void for_each(Gpu on, std::size_t count, const Step& step) {
  auto blocks = static_cast<std::uint32_t>(divide_up<std::size_t>(count, kThreadsFor<Step>));
  // Unequal work needs many blocks to even out.
  constexpr std::uint32_t kMaxBlocksEach = Uneven<Step> ? 128 : 8;
  if constexpr (HasLimit<Step>) blocks = smaller(blocks, kMaxBlocksEach * gpu::multiprocessor_count());
  gpu::launch<gpu::Start::early>("run a step", for_each_kernel<Step>, {blocks, kThreadsFor<Step>}, on.stream,
                                 count, step);
}
#endif

inline namespace VOXHOOD_COMPILED {

/// Enqueues step(index) for each index below `count`. The calls run in parallel, in any order.
template <class Step>
void for_each(const Context& context, std::size_t count, const Step& step) {
  if (count > 0) on_backend(context, [&](auto backend) { detail::for_each(backend, count, step); });
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
