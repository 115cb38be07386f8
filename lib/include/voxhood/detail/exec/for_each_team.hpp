// A for_each that gives each index to a team of threads.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/detail/exec/team.hpp"

namespace voxhood::detail {

/// How many steps a CPU thread takes at a time. A heavy step gives a smaller number of its own.
template <class Step>
inline constexpr std::size_t kTeamsPerChunk = kStepsPerChunk;
template <class Step>
  requires requires { Step::kTeamsPerChunk; }
inline constexpr std::size_t kTeamsPerChunk<Step> = Step::kTeamsPerChunk;

template <class Step>
void for_each_team(Cpu /*cpu*/, std::size_t count, const Step& step) {
  parallel_for(limited(count, step), kTeamsPerChunk<Step>,
               [&](std::size_t index) { step.template run<Solo>(index); });
}

#ifdef __CUDACC__
template <class Step>
__global__ __launch_bounds__(kThreadsFor<Step>,
                             kResidentBlocksFor<Step>) void for_each_team_kernel(std::size_t count,
                                                                                 const Step step) {
  gpu::await_earlier_kernels();
  const std::size_t end = limited(count, step);
  for (std::size_t index = gpu::thread_index() / Warp::kSize; index < end;
       index += gpu::thread_count() / Warp::kSize) {
    step.template run<Warp>(index);
  }
}

template <class Step>
void for_each_team(Gpu on, std::size_t count, const Step& step) {
  const auto blocks =
      static_cast<std::uint32_t>(divide_up<std::size_t>(count, kThreadsFor<Step> / Warp::kSize));
  // Heavy steps need many blocks to even out.
  constexpr std::uint32_t kMaxBlocksEach =
      (kTeamsPerChunk<Step> < kStepsPerChunk ? 64 : 8) * kStepThreads / kThreadsFor<Step>;
  gpu::launch<gpu::Start::early>(
      "run a step in teams", for_each_team_kernel<Step>,
      {smaller(blocks, kMaxBlocksEach * gpu::multiprocessor_count()), kThreadsFor<Step>}, on.stream, count,
      step);
}
#endif

inline namespace VOXHOOD_COMPILED {

/// Enqueues step.run<Team>(index) for each index below `count`. All threads of the team make the call.
template <class Step>
void for_each_team(const Context& context, std::size_t count, const Step& step) {
  if (count > 0) on_backend(context, [&](auto backend) { detail::for_each_team(backend, count, step); });
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
