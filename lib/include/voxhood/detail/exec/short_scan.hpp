// A prefix sum in one launch and without scratch memory, for up to some hundred thousand counts.
//
// A job has `counts` and `size()`. The counts are replaced by the sums of those before them, and one more
// element gets the total. Then one thread calls `finish(total)`.
#pragma once

#include <cstdint>
#include <numeric>

#include "voxhood/detail/exec/on_backend.hpp"

#ifdef __CUDACC__
#include <cub/block/block_scan.cuh>
#endif

namespace voxhood::detail {

template <class Job>
void short_scan(Cpu /*cpu*/, const Job& job) {
  const std::uint32_t size = job.size();
  job.counts[size] = 0;
  std::exclusive_scan(job.counts, job.counts + size + 1, job.counts, 0U);
  job.finish(job.counts[size]);
}

#ifdef __CUDACC__
inline constexpr std::uint32_t kShortScanThreads = 1024;

template <class Job>
__global__ __launch_bounds__(kShortScanThreads) void short_scan_kernel(const Job job) {
  constexpr std::uint32_t kTurns = 4;
  using Scan = cub::BlockScan<std::uint32_t, kShortScanThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  gpu::await_earlier_kernels();
  gpu::admit_next_kernel();
  const std::uint32_t size = job.size();
  std::uint32_t total = 0;
  for (std::uint32_t done = 0; done < size; done += kTurns * kShortScanThreads) {
    const std::uint32_t first = done + threadIdx.x * kTurns;
    std::uint32_t counts[kTurns];
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
      counts[turn] = first + turn < size ? job.counts[first + turn] : 0;
    }
    std::uint32_t sum = 0;
    Scan(storage).ExclusiveSum(counts, counts, sum);
    VOXHOOD_UNROLL
    for (std::uint32_t turn = 0; turn < kTurns; ++turn) {
      if (first + turn < size) job.counts[first + turn] = total + counts[turn];
    }
    total += sum;
    __syncthreads();
  }
  // All threads have read the size, which finish may change.
  __syncthreads();
  if (threadIdx.x != 0) return;
  job.counts[size] = total;
  job.finish(total);
}

template <class Job>
void short_scan(Gpu on, const Job& job) {
  gpu::launch<gpu::Start::early>("scan", short_scan_kernel<Job>, {1, kShortScanThreads}, on.stream, job);
}
#endif

}  // namespace voxhood::detail
