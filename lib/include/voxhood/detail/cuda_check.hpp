#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "voxhood/error.hpp"

namespace voxhood::detail::gpu {

inline void check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  cudaGetLastError();  // The exception reports it; left standing, it would fail the user's next check too.
  throw Error(std::string("CUDA failed to ") + doing + ": " + cudaGetErrorString(result));
}

}  // namespace voxhood::detail::gpu
