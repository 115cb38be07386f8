// A batch of lookups in a map. Once the guide outgrows a GPU's L2 cache, reading it costs a trip to memory.
// That still pays for a miss, which ends there, but not for a hit. So on a large table each warp takes many
// turns, and goes past the guide while most of its keys are being found.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/detail/find_step.hpp"
#include "voxhood/detail/runtime.hpp"

namespace voxhood::detail {
inline namespace VOXHOOD_COMPILED {

#ifdef __CUDACC__
inline constexpr std::size_t kCachedGuideBytes = 20 << 20;
inline constexpr std::size_t kFindTurns = 32;

template <class Step>
__global__ __launch_bounds__(kStepThreads) void adaptive_find_kernel(std::size_t count, const Step step) {
  constexpr std::uint32_t kMostlyFound = gpu::kWarpSize * 3 / 4;
  std::size_t index = std::size_t{blockIdx.x} * kStepThreads * kFindTurns + threadIdx.x;
  bool uses_guide = true;
  for (std::uint32_t turn = 0; turn < kFindTurns; ++turn, index += kStepThreads) {
    bool found = false;
    if (index < count) {
      const auto lookup = step.view.find(load_constant<Caching::once>(step.keys + index), uses_guide);
      step.answer(index, lookup);
      found = lookup.found;
    }
    uses_guide = count_bits(gpu::lanes_where(found)) < kMostlyFound;
  }
}
#endif

template <class Table, class Answer, class AnswerOf>
void find_batch(Device& device, const Table& table, std::span<const typename Table::KeyType> keys,
                std::span<Answer> answers, AnswerOf answer_of, Stream stream) {
  const auto step = find_step(device, table, keys, answers, answer_of);
#ifdef __CUDACC__
  const std::size_t blocks = divide_up<std::size_t>(keys.size(), kStepThreads * kFindTurns);
  // A short batch needs a thread for each key to fill the GPU.
  if (device.backend() == Backend::cuda && table.shape.buckets * sizeof(std::uint32_t) > kCachedGuideBytes &&
      blocks >= std::size_t{8} * gpu::multiprocessor_count()) {
    gpu::launch("look up the keys", adaptive_find_kernel<std::remove_const_t<decltype(step)>>,
                {static_cast<std::uint32_t>(blocks), kStepThreads}, stream, keys.size(), step);
    return;
  }
#endif
  for_each(device, keys.size(), step, stream);
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
