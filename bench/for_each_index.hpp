// An untimed loop that prepares and checks arrays in the back end's memory.
#pragma once

#include <cstddef>

#include "machine.hpp"

namespace voxhood::bench {

#ifdef __CUDACC__
template <class Body>
__global__ void index_kernel(std::size_t count, Body body) {
  if (const std::size_t index = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count) {
    body(index);
  }
}
#endif

/// Calls body(index) for each index below `count`, on the machine's stream.
template <class Body>
void for_each_index([[maybe_unused]] const Machine& machine, std::size_t count, const Body& body) {
#ifdef __CUDACC__
  if (machine.backend() == Backend::cuda) {
    constexpr unsigned kThreads = 256;
    index_kernel<<<static_cast<unsigned>(count / kThreads + 1), kThreads, 0, machine.stream()>>>(count, body);
    return;
  }
#endif
#pragma omp parallel for
  for (std::size_t index = 0; index < count; ++index) body(index);
}

}  // namespace voxhood::bench
