// A for_each that sums its steps' results. For portable sources.
#pragma once

#include <array>
#include <cstdint>

#include "exec/prefetching.hpp"
#include "voxhood/detail/exec/for_each.hpp"

#ifdef __CUDACC__
#include <cub/block/block_reduce.cuh>
#endif

namespace voxhood::detail {

/// A step with `selects` works only on the indices that it selects, which must fit in 32 bits. On a GPU, a
/// block first compacts the selected ones among `kTile` indices, so that its warps are full.
template <class Step>
concept Selects = requires(const Step& step) { step.selects(Step::kTile); };

template <class Step>
void reduce(Cpu /*cpu*/, std::size_t count, const Step& step) {
  parallel_chunks(limited(count, step), kStepsPerChunk, [&](std::size_t begin, std::size_t end) {
    decltype(step(0)) total{};
    if constexpr (Selects<Step>) {
      // Which indices are selected cannot be predicted, so they are listed without a branch.
      std::array<std::uint32_t, kStepsPerChunk> selected;  // NOLINT(*-member-init)
      std::size_t length = 0;
      for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index) {
        selected[length] = index;
        length += step.selects(index) ? 1U : 0U;
      }
      for (std::size_t next = 0; next < length; ++next) {
        if constexpr (Prefetches<Step>) {
          step.prefetch_for(selected[smaller(next + kPrefetchDistance, length - 1)]);
        }
        total = total + step(selected[next]);
      }
    } else {
      for (std::size_t index = begin; index < end; ++index) total = total + step(index);
    }
    step.commit(total);
  });
}

#ifdef __CUDACC__
template <class Step, class Result>
__device__ void commit_block(const Step& step, const Result& own) {
  using Reduce = cub::BlockReduce<Result, kStepThreads>;
  __shared__ typename Reduce::TempStorage storage;
  const Result total = Reduce(storage).Reduce(own, [](const Result& a, const Result& b) { return a + b; });
  if (threadIdx.x == 0) step.commit(total);
}

template <class Step>
__global__ __launch_bounds__(kStepThreads, kResidentBlocksFor<Step>) void reduce_kernel(std::size_t count,
                                                                                        const Step step) {
  gpu::await_earlier_kernels();
  const std::size_t end = limited(count, step);
  decltype(step(0)) own{};
  for (std::size_t index = gpu::thread_index(); index - gpu::lane_index() < end;
       index += gpu::thread_count()) {
    if (index < end) own = own + step(index);
    __syncwarp();  // As in for_each_kernel.
  }
  commit_block(step, own);
}

template <class Step>
__global__ __launch_bounds__(kStepThreads, 4) void reduce_selected_kernel(std::size_t count,
                                                                          const Step step) {
  gpu::await_earlier_kernels();
  constexpr std::uint32_t kTurns = Step::kTile / kStepThreads;
  __shared__ std::uint32_t selected[Step::kTile];
  __shared__ std::uint32_t selected_count;
  if (threadIdx.x == 0) selected_count = 0;
  const std::uint32_t first = blockIdx.x * Step::kTile + threadIdx.x;
  bool is_selected[kTurns];
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
    is_selected[turn] =
        step.selects(smaller(first + turn * kStepThreads, static_cast<std::uint32_t>(count - 1)));
  }
  const std::size_t end = limited(count, step);
  __syncthreads();
  VOXHOOD_UNROLL
  for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
    const std::uint32_t index = first + turn * kStepThreads;
    if (is_selected[turn] && index < end) selected[atomicAdd(&selected_count, 1U)] = index;
  }
  __syncthreads();
  decltype(step(0)) own{};
  for (std::uint32_t next = threadIdx.x; next < selected_count; next += kStepThreads) {
    own = own + step(selected[next]);
  }
  commit_block(step, own);
}

template <class Step>
void reduce(Gpu on, std::size_t count, const Step& step) {
  const auto blocks_of = [&](std::size_t size) { return static_cast<std::uint32_t>(divide_up(count, size)); };
  if constexpr (Selects<Step>) {
    gpu::launch<gpu::Start::early>("run a step", reduce_selected_kernel<Step>,
                                   {blocks_of(Step::kTile), kStepThreads}, on.stream, count, step);
  } else {
    const std::uint32_t blocks = smaller(blocks_of(kStepThreads), 16 * gpu::multiprocessor_count());
    gpu::launch<gpu::Start::early>("run a step", reduce_kernel<Step>, {blocks, kStepThreads}, on.stream,
                                   count, step);
  }
}
#endif

/// Enqueues step(index) for each index below `count`. Groups of the results are joined by +, and each group's
/// total goes to step.commit, which any number of threads may call at once.
template <class Step>
void reduce(const Context& context, std::size_t count, const Step& step) {
  if (count > 0) on_backend(context, [&](auto backend) { detail::reduce(backend, count, step); });
}

}  // namespace voxhood::detail
