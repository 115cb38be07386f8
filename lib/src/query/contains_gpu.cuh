#pragma once

#include "query/coarse_mask.hpp"
#include "query/contains_job.hpp"
#include "voxhood/detail/exec/on_backend.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kLookupThreads = 256;

/// With more blocks, their coarse masks would take capacity from the L1 cache, which serves the guide words.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
inline constexpr std::uint32_t kResidentLookupBlocks = 4;  // All that fit.
#else
inline constexpr std::uint32_t kResidentLookupBlocks = 6;
#endif

/// A thread loads this many queries before it looks one up, so that their trips to memory overlap.
inline constexpr std::uint32_t kLookupTurns = 4;
inline constexpr std::uint32_t kQueriesPerRound = kLookupThreads * kLookupTurns;

/// More rounds share a block's coarse mask among more queries, but leave a small batch too few blocks.
inline constexpr std::size_t kMaxLookupRounds = 4;
inline constexpr std::size_t kEnoughLookupBlocks = 2048;

/// `job` is the block's own part of the batch.
template <class Scalar, bool kHasFullCells>
__device__ void answer_all(const ContainsJob& job, const BrickTable& table, const CoarseMask& coarse_mask) {
  const auto count = static_cast<std::uint32_t>(job.array.count);
  VOXHOOD_NO_UNROLL
  for (std::uint32_t start = 0; start < count; start += kQueriesPerRound) {
    const std::uint32_t first = start + threadIdx.x;
    Int3 voxels[kLookupTurns];
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kLookupTurns; ++turn) {
      voxels[turn] = job.voxel<Scalar, Caching::once>(smaller(first + turn * kLookupThreads, count - 1));
    }
    if (start == 0) {  // While the first queries are on their way.
      VOXHOOD_NO_UNROLL
      for (std::uint32_t brick = threadIdx.x; brick < CoarseMask::kBricks; brick += kLookupThreads) {
        coarse_mask.fill(table, brick);
      }
      __syncthreads();
    }
    std::uint8_t* const answers = job.answers + first;
    VOXHOOD_UNROLL
    for (std::size_t turn = 0; turn < kLookupTurns; ++turn) {
      const Int3 voxel = voxels[turn];
      std::uint64_t cells = 0;
      if (const bool may_be_set = coarse_mask.may_contain(voxel); table.is_in_bounds(voxel) && may_be_set) {
        const BrickKey key = BrickKey::of_voxel(voxel);
        cells = kHasFullCells ? table.cells_of(key) : table.mask_of(key.order());
      }
      if (first + static_cast<std::uint32_t>(turn) * kLookupThreads < count) {
        answers[turn * kLookupThreads] = has_cell(cells, cell_index(voxel)) ? 1 : 0;
      }
    }
  }
}

template <class Scalar>
__global__ __launch_bounds__(kLookupThreads,
                             kResidentLookupBlocks) void contains_kernel(ContainsJob job,
                                                                         const std::size_t per_block) {
  __shared__ std::uint32_t mask_words[CoarseMask::kWords];
  const BrickTable table(job.table);
  const CoarseMask coarse_mask(table, mask_words);
  const std::size_t first = blockIdx.x * per_block;
  job.array.first += first * job.array.stride;
  job.array.count = smaller(per_block, job.array.count - first);
  job.answers += first;
  if (table.has_full_cells()) {
    answer_all<Scalar, true>(job, table, coarse_mask);
  } else {
    answer_all<Scalar, false>(job, table, coarse_mask);
  }
}

}  // namespace voxhood::detail::gpu

namespace voxhood::detail {

inline void look_up(Gpu on, const ContainsJob& job) {
  const std::size_t rounds = divide_up(job.array.count, gpu::kEnoughLookupBlocks * gpu::kQueriesPerRound);
  const std::size_t per_block = gpu::kQueriesPerRound * smaller(rounds, gpu::kMaxLookupRounds);
  const auto blocks = static_cast<std::uint32_t>(divide_up(job.array.count, per_block));
  job.with_scalar([&]<class Scalar>(Scalar) {
    gpu::launch("look up the queries", gpu::contains_kernel<Scalar>, {blocks, gpu::kLookupThreads}, on.stream,
                job, per_block);
  });
}

}  // namespace voxhood::detail
