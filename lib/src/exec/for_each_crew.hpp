// A for_each_team that gives an index several warps while the GPU has some to spare. For portable sources.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/crew.hpp"
#include "voxhood/detail/exec/for_each_team.hpp"

namespace voxhood::detail {

template <class Step>
void for_each_crew(Cpu cpu, std::size_t count, const Step& step) {
  for_each_team(cpu, count, step);
}

#ifdef __CUDACC__
/// On one multiprocessor. That leaves a thread 128 registers.
inline constexpr std::uint32_t kResidentCrewWarps = 16;

template <class Step>
__global__ __launch_bounds__(Crew::kMaxWarps* Crew::kSize,
                             kResidentCrewWarps /
                                 Crew::kMaxWarps) void for_each_crew_kernel(std::size_t count,
                                                                            const Step step) {
  gpu::await_earlier_kernels();
  for (std::size_t index = blockIdx.x; index < count; index += gridDim.x) step.template run<Crew>(index);
}

template <class Step>
void for_each_crew(Gpu on, std::size_t count, const Step& step) {
  constexpr std::size_t kMaxBlocks = 1 << 20;
  const std::size_t spare = std::size_t{kResidentCrewWarps} * gpu::multiprocessor_count() / count;
  const std::size_t warps = std::bit_floor(std::clamp<std::size_t>(spare, 1, Crew::kMaxWarps));
  gpu::launch<gpu::Start::early>("run a step in crews", for_each_crew_kernel<Step>,
                                 {static_cast<std::uint32_t>(smaller(count, kMaxBlocks)),
                                  static_cast<std::uint32_t>(warps * Crew::kSize)},
                                 on.stream, count, step);
}
#endif

/// Enqueues step.run<Team>(index) for each index below `count`. All threads of the team make the call.
template <class Step>
void for_each_crew(const Context& context, std::size_t count, const Step& step) {
  if (count > 0) on_backend(context, [&](auto backend) { for_each_crew(backend, count, step); });
}

}  // namespace voxhood::detail
