#include <type_traits>

#include "gpu/jobs.cuh"
#include "query/contains_job.hpp"
#include "voxhood/detail/launch.cuh"

namespace voxhood::detail::gpu {
namespace {

constexpr std::uint32_t kThreads = 256;

/// A thread loads this many queries before it looks one up, so that their trips to memory overlap.
constexpr std::uint32_t kQueriesPerThread = 4;
constexpr std::size_t kQueriesPerBlock = std::size_t{kThreads} * kQueriesPerThread;

template <class Scalar>
__global__ __launch_bounds__(kThreads) void contains_kernel(const ContainsJob job) {
  const BrickTable table(job.table);
  const std::size_t first = blockIdx.x * kQueriesPerBlock + threadIdx.x;
  Int3 voxels[kQueriesPerThread];
  VOXHOOD_UNROLL
  for (std::size_t turn = 0; turn < kQueriesPerThread; ++turn) {
    voxels[turn] = job.voxel<Scalar>(smaller(first + turn * kThreads, job.array.count - 1));
  }
  const auto answer = [&](auto may_have_full_cells) {
    VOXHOOD_UNROLL
    for (std::size_t turn = 0; turn < kQueriesPerThread; ++turn) {
      const std::size_t index = first + turn * kThreads;
      if (index < job.array.count) {
        job.answers[index] = table.contains<decltype(may_have_full_cells)::value>(voxels[turn]) ? 1 : 0;
      }
    }
  };
  if (table.has_full_cells()) {
    answer(std::true_type{});
  } else {
    answer(std::false_type{});
  }
}

}  // namespace

void contains(const ContainsJob& job, Stream stream) {
  const auto blocks = static_cast<std::uint32_t>(divide_up(job.array.count, kQueriesPerBlock));
  job.with_scalar([&]<class Scalar>(Scalar) {
    launch("look up the queries", contains_kernel<Scalar>, {blocks, kThreads}, stream, job);
  });
}

}  // namespace voxhood::detail::gpu
