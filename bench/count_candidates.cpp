#include "count_candidates.hpp"

#include <atomic>

#include "voxhood/triangle_candidates.hpp"

namespace voxhood::bench {
namespace {

/// A struct, because nvcc takes a lambda here only with --extended-lambda.
struct CountCandidate {
  std::uint32_t* counts;

  VOXHOOD_HD void operator()(const TrianglePair& pair) const {
#ifdef __CUDA_ARCH__
    atomicAdd(counts + pair.first.triangle, 1U);
#else
    std::atomic_ref(counts[pair.first.triangle]).fetch_add(1, std::memory_order_relaxed);
#endif
  }
};

}  // namespace

void count_candidates_async(const TriangleIndex& index, std::span<std::uint32_t> counts, Stream stream) {
  for_each_candidate(index, {}, CountCandidate{counts.data()}, stream);
}

}  // namespace voxhood::bench
