// A for_each whose steps' results are joined. For portable sources.
#pragma once

#include <cstdint>

#include "voxhood/detail/runtime.hpp"

#ifdef __CUDACC__
#include <cub/block/block_reduce.cuh>
#endif

namespace voxhood::detail {
inline namespace VOXHOOD_COMPILED {

#ifdef __CUDACC__
template <class Step>
__global__ __launch_bounds__(kStepThreads) void reduce_each_kernel(std::size_t count, const Step step) {
  using Result = decltype(step(0));
  using Reduce = cub::BlockReduce<Result, kStepThreads>;
  __shared__ typename Reduce::TempStorage storage;
  const std::size_t end = limited(count, step);
  Result own{};
  for (std::size_t index = gpu::thread_index(); index < end; index += gpu::thread_count()) {
    own = own + step(index);
  }
  const Result total = Reduce(storage).Reduce(own, [](const Result& a, const Result& b) { return a + b; });
  if (threadIdx.x == 0) step.commit(total);
}
#endif

/// Enqueues step(index) for each index below `count`. Groups of the results are joined by +, and each group's
/// total goes to step.commit, which any number of threads may call at once.
template <class Step>
void reduce_each([[maybe_unused]] Device& device, std::size_t count, const Step& step,
                 [[maybe_unused]] Stream stream) {
  if (count == 0) return;
#ifdef __CUDACC__
  if (device.backend() == Backend::cuda) {
    const auto blocks = static_cast<std::uint32_t>(smaller<std::size_t>(
        divide_up<std::size_t>(count, kStepThreads), std::size_t{8} * gpu::multiprocessor_count()));
    gpu::launch("run a step", reduce_each_kernel<Step>, {blocks, kStepThreads}, stream, count, step);
    return;
  }
#endif
  constexpr std::size_t kChunk = 4096;
  const std::size_t end = limited(count, step);
  for_each_on_host(divide_up(end, kChunk), 1, [&](std::size_t chunk) {
    decltype(step(0)) total{};
    for (std::size_t index = chunk * kChunk; index < smaller(chunk * kChunk + kChunk, end); ++index) {
      total = total + step(index);
    }
    step.commit(total);
  });
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
