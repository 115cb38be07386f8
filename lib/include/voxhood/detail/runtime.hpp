// Running header-only code on either back end. What nvcc compiles has both; what a host compiler does has
// the CPU alone.
#pragma once

#include <cstddef>
#include <string>

#include "voxhood/detail/allocation.hpp"
#include "voxhood/detail/host_device.hpp"
#include "voxhood/detail/portable.hpp"

// The two compilers make different code of the same names. Separate namespaces keep a linker from mixing it.
#ifdef __CUDACC__
#include "voxhood/detail/cuda_device.cuh"
#define VOXHOOD_COMPILED with_nvcc
#else
#define VOXHOOD_COMPILED host_only
#endif

namespace voxhood::detail {
inline namespace VOXHOOD_COMPILED {

/// Throws if CUDA is asked for, by name or through the resource, and cannot run Caller's kernels.
template <class Caller>
Place place_for(Backend asked, MemoryResource* memory) {
  const Backend backend = backend_for(asked, memory);
  const auto on = [&](Device& device) {
    return Place{&device, memory != nullptr ? memory : &device.memory()};
  };
  if (backend == Backend::cpu) return on(host_device());
#ifdef __CUDACC__
  const std::string_view obstacle = gpu::cuda_obstacle<Caller>();
  if (obstacle.empty()) return on(gpu::cuda_device());
#else
  const std::string_view obstacle = "this code was not compiled by nvcc";
#endif
  if (backend == Backend::automatic) return on(host_device());
  throw Error("the CUDA back end cannot be used: " + std::string(obstacle));
}

/// A step may have a `limit()`, for a count that only the back end knows.
template <class Step>
concept HasLimit = requires(const Step& step) { step.limit(); };

template <class Step>
VOXHOOD_HD std::size_t limited(std::size_t count, const Step& step) {
  if constexpr (HasLimit<Step>) return smaller<std::size_t>(count, step.limit());
  return count;
}

#ifdef __CUDACC__
inline constexpr std::uint32_t kStepThreads = 256;

/// A step whose threads take unequal times gets smaller blocks, since a block waits for its slowest. It says
/// how many of those must fit on a multiprocessor, which limits its registers. Zero leaves that open.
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
    for (std::size_t index = first; index < end; index += gpu::thread_count()) step(index);
  } else if (first < count) {
    step(first);
  }
}
#endif

/// Enqueues step(index) for each index below `count`, in any order and at once.
template <class Step>
void for_each([[maybe_unused]] Device& device, std::size_t count, const Step& step,
              [[maybe_unused]] Stream stream) {
  if (count == 0) return;
#ifdef __CUDACC__
  if (device.backend() == Backend::cuda) {
    auto blocks = static_cast<std::uint32_t>(divide_up<std::size_t>(count, kThreadsFor<Step>));
    // Unequal work needs many blocks to even out.
    constexpr std::uint32_t kMostBlocksEach = Uneven<Step> ? 128 : 8;
    if constexpr (HasLimit<Step>) blocks = smaller(blocks, kMostBlocksEach * gpu::multiprocessor_count());
    gpu::launch<gpu::Start::early>("run a step", for_each_kernel<Step>, {blocks, kThreadsFor<Step>}, stream,
                                   count, step);
    return;
  }
#endif
  for_each_on_host(limited(count, step), 4096, step);
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
