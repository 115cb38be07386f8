// A for_each whose steps each return an element of an array. For portable sources.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

template <class Answer, class Step>
void for_each_answer(Cpu /*cpu*/, std::size_t count, Answer* answers, const Step& step) {
  parallel_for(count, kStepsPerChunk, [&](std::size_t index) { answers[index] = step(index); });
}

#ifdef __CUDACC__
/// An answer of an odd size would be stored word by word, and each word would cost a memory transaction. So a
/// warp gathers its answers in shared memory, and stores them in order.
template <class Answer, class Step>
__global__ __launch_bounds__(kThreadsFor<Step>,
                             kResidentBlocksFor<Step>) void for_each_answer_kernel(std::size_t count,
                                                                                   Answer* answers,
                                                                                   const Step step) {
  constexpr std::uint32_t kWords = sizeof(Answer) / 4;
  static_assert(alignof(Answer) == 4);
  __shared__ std::uint32_t gathered[kThreadsFor<Step> * kWords];
  gpu::await_earlier_kernels();
  const std::size_t index = std::size_t{blockIdx.x} * kThreadsFor<Step> + threadIdx.x;
  if (index < count) reinterpret_cast<Answer*>(gathered)[threadIdx.x] = step(index);
  __syncwarp();
  const std::size_t first = (index - gpu::lane_index()) * kWords + gpu::lane_index();
  const std::uint32_t* const own = gathered + (threadIdx.x - gpu::lane_index()) * kWords + gpu::lane_index();
  VOXHOOD_UNROLL
  for (std::uint32_t word = 0; word < kWords * gpu::kWarpSize; word += gpu::kWarpSize) {
    if (first + word < count * kWords) {
      store_once(reinterpret_cast<std::uint32_t*>(answers) + first + word, own[word]);
    }
  }
}

template <class Answer, class Step>
void for_each_answer(Gpu on, std::size_t count, Answer* answers, const Step& step) {
  const auto blocks = static_cast<std::uint32_t>(divide_up<std::size_t>(count, kThreadsFor<Step>));
  gpu::launch<gpu::Start::early>("answer the queries", for_each_answer_kernel<Answer, Step>,
                                 {blocks, kThreadsFor<Step>}, on.stream, count, answers, step);
}
#endif

/// Enqueues answers[index] = step(index) for each index below `count`. A step may bring an overload of its
/// own for a back end.
template <class Answer, class Step>
void for_each_answer(const Context& context, std::size_t count, Answer* answers, const Step& step) {
  if (count > 0) {
    on_backend(context, [&](auto backend) { for_each_answer(backend, count, answers, step); });
  }
}

}  // namespace voxhood::detail
