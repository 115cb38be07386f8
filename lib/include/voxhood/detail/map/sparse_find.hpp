// Batches of lookups in a sparse map. Going straight to the home is best for keys that are there, and the
// guide word is best for those that are not. So on a GPU, each warp chooses by the keys that it had last.
#pragma once

#include <cstddef>
#include <span>

#include "voxhood/detail/map/find_step.hpp"

namespace voxhood::detail {

template <class Step>
void find_in_sparse_map(Cpu on, std::size_t count, const Step& step) {
  for_each(on, count, step);
}

#ifdef __CUDACC__
template <class Step>
__global__ __launch_bounds__(kStepThreads) void sparse_find_kernel(std::size_t count, const Step step) {
  constexpr std::uint32_t kFewHits = 10;
  gpu::await_earlier_kernels();
  bool filters = true;
  for (std::size_t index = gpu::thread_index(); index - gpu::lane_index() < count;
       index += gpu::thread_count()) {
    const auto key = load_constant<Caching::once>(step.keys + smaller(index, count - 1));
    decltype(step.view.find(key)) lookup{};
    if (!filters || step.view.may_contain(key)) lookup = step.view.find(key);
    if (index < count) step.answer(index, lookup);
    filters = count_bits(gpu::lanes_where(lookup.found)) < kFewHits;
  }
}

template <class Step>
void find_in_sparse_map(Gpu on, std::size_t count, const Step& step) {
  constexpr std::size_t kBlocksEach = 32;
  const std::size_t blocks =
      smaller(divide_up<std::size_t>(count, kStepThreads), kBlocksEach * gpu::multiprocessor_count());
  gpu::launch<gpu::Start::early>("find keys", sparse_find_kernel<Step>,
                                 {static_cast<std::uint32_t>(blocks), kStepThreads}, on.stream, count, step);
}
#endif

inline namespace VOXHOOD_COMPILED {

/// As find_each, for a map's view. `filters` says whether its guide words may pay.
template <class View, class Key, class Answer, class AnswerOf>
void find_in_map(const Context& context, const View& view, bool filters, std::span<const Key> keys,
                 std::span<Answer> answers, AnswerOf answer_of) {
  if (!filters || keys.empty()) return find_each(context, view, keys, answers, answer_of);
  check_lookups(context, keys, answers);
  const FindStep<View, Key, Answer, AnswerOf> step{view, keys.data(), answers.data(), answer_of};
  on_backend(context, [&](auto on) { find_in_sparse_map(on, keys.size(), step); });
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
