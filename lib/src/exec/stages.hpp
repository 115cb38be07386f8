// Runs a whole sequence of steps in one launch, for work that most frames skip: skipping it then costs one
// launch, and not one for each step. For portable sources.
//
// A script is a trivially copyable functor that calls run_stage. On a GPU every thread runs the script, so
// all must take the same branches: a word that decides one must not change until after the next stage.
#pragma once

#include <cstddef>

#include "exec/prefetching.hpp"
#include "voxhood/detail/exec/for_each.hpp"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#endif

namespace voxhood::detail {

/// Calls step(index) for each index below `count`, and returns when all calls have.
template <class Step>
VOXHOOD_HD void run_stage(std::uint32_t count, const Step& step) {
#ifdef __CUDA_ARCH__
  VOXHOOD_NO_UNROLL
  for (std::uint32_t index = gpu::thread_index(); index < count; index += gpu::thread_count()) step(index);
  cooperative_groups::this_grid().sync();
#else
  parallel_for(count, kStepsPerChunk, [&](std::size_t index) {
    if constexpr (Prefetches<Step>) {
      step.prefetch_for(
          static_cast<std::uint32_t>(smaller<std::size_t>(index + kPrefetchDistance, count - 1)));
    }
    step(static_cast<std::uint32_t>(index));
  });
#endif
}

template <class Script>
void run_script(Cpu /*cpu*/, std::size_t /*width*/, const Script& script) {
  script();
}

#ifdef __CUDACC__
/// Few and large blocks make the barriers cheap.
inline constexpr std::uint32_t kScriptThreads = 768;

template <class Script>
__global__ __launch_bounds__(kScriptThreads, 1) void script_kernel(const Script script) {
  script();
}

template <class Script>
void run_script(Gpu on, std::size_t width, const Script& script) {
  const auto blocks = static_cast<std::uint32_t>(
      smaller<std::size_t>(divide_up<std::size_t>(width, kScriptThreads), gpu::multiprocessor_count()));
  gpu::launch<gpu::Start::together>("run a script", script_kernel<Script>, {blocks, kScriptThreads},
                                    on.stream, script);
}
#endif

/// Enqueues a script whose stages have up to about `width` steps.
template <class Script>
void run_script(const Context& context, std::size_t width, const Script& script) {
  if (width > 0) on_backend(context, [&](auto backend) { detail::run_script(backend, width, script); });
}

}  // namespace voxhood::detail
