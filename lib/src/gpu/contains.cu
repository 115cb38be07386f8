#include "gpu/jobs.cuh"
#include "query/contains_job.hpp"
#include "query/outline.hpp"
#include "voxhood/detail/launch.cuh"

namespace voxhood::detail::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;

/// With more blocks, their outlines would take room from the L1 cache, which serves the guide words.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
constexpr std::uint32_t kBlocksPerMultiprocessor = 4;  // All that fit.
#else
constexpr std::uint32_t kBlocksPerMultiprocessor = 6;
#endif

/// A thread loads this many queries before it looks one up, so that their trips to memory overlap.
constexpr std::uint32_t kTurns = 4;
constexpr std::uint32_t kQueriesPerRound = kThreads * kTurns;

/// More rounds share a block's outline among more queries, but leave a small batch too few blocks.
constexpr std::size_t kMostRounds = 4;
constexpr std::size_t kEnoughBlocks = 2048;

/// `job` is the block's own part of the batch.
template <class Scalar, bool kHasFullCells>
__device__ void answer_all(const ContainsJob& job, const BrickTable& table, const Outline& outline) {
  const auto count = static_cast<std::uint32_t>(job.array.count);
  VOXHOOD_NO_UNROLL
  for (std::uint32_t start = 0; start < count; start += kQueriesPerRound) {
    const std::uint32_t first = start + threadIdx.x;
    Int3 voxels[kTurns];
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
      voxels[turn] = job.voxel<Scalar, Caching::once>(smaller(first + turn * kThreads, count - 1));
    }
    if (start == 0) {  // While the first queries are on their way.
      VOXHOOD_NO_UNROLL
      for (std::uint32_t brick = threadIdx.x; brick < Outline::kBricks; brick += kThreads) {
        outline.fill(table, brick);
      }
      __syncthreads();
    }
    std::uint8_t* const answers = job.answers + first;
    VOXHOOD_UNROLL
    for (std::size_t turn = 0; turn < kTurns; ++turn) {
      const Int3 voxel = voxels[turn];
      std::uint64_t cells = 0;
      if (const bool may_be_set = outline.may_contain(voxel); table.is_in_bounds(voxel) && may_be_set) {
        const BrickKey key = BrickKey::of_voxel(voxel);
        cells = kHasFullCells ? table.cells_of(key) : table.mask_of(key.order());
      }
      if (first + static_cast<std::uint32_t>(turn) * kThreads < count) {
        answers[turn * kThreads] = has_cell(cells, cell_index(voxel)) ? 1 : 0;
      }
    }
  }
}

template <class Scalar>
__global__ __launch_bounds__(kThreads,
                             kBlocksPerMultiprocessor) void contains_kernel(ContainsJob job,
                                                                            const std::size_t per_block) {
  __shared__ std::uint32_t outline_words[Outline::kWords];
  const BrickTable table(job.table);
  const Outline outline(table, outline_words);
  const std::size_t first = blockIdx.x * per_block;
  job.array.first += first * job.array.stride;
  job.array.count = smaller(per_block, job.array.count - first);
  job.answers += first;
  if (table.has_full_cells()) {
    answer_all<Scalar, true>(job, table, outline);
  } else {
    answer_all<Scalar, false>(job, table, outline);
  }
}

}  // namespace

void contains(const ContainsJob& job, Stream stream) {
  const std::size_t per_block =
      kQueriesPerRound * smaller(divide_up(job.array.count, kEnoughBlocks * kQueriesPerRound), kMostRounds);
  const auto blocks = static_cast<std::uint32_t>(divide_up(job.array.count, per_block));
  job.with_scalar([&]<class Scalar>(Scalar) {
    launch("look up the queries", contains_kernel<Scalar>, {blocks, kThreads}, stream, job, per_block);
  });
}

}  // namespace voxhood::detail::gpu
