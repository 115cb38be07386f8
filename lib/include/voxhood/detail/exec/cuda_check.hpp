#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include "voxhood/error.hpp"

namespace voxhood::detail::gpu {

/// Clears an error, which would otherwise fail the user's next check too.
inline bool succeeded(cudaError_t result) {
  if (result != cudaSuccess) cudaGetLastError();
  return result == cudaSuccess;
}

inline void check(cudaError_t result, const char* doing) {
  if (succeeded(result)) return;
  throw Error(std::string("CUDA failed to ") + doing + ": " + cudaGetErrorString(result));
}

}  // namespace voxhood::detail::gpu
