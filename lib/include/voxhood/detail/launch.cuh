// What the CUDA back end's kernels share: launches and the shape of a warp.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "voxhood/backend.hpp"
#include "voxhood/detail/cuda_check.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kWarpSize = 32;
inline constexpr std::uint32_t kAllLanes = ~0U;

inline std::uint32_t multiprocessor_count() {
  int device = 0;
  int count = 0;
  check(cudaGetDevice(&device), "find the current device");
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device), "count multiprocessors");
  return static_cast<std::uint32_t>(count);
}

struct LaunchShape {
  std::uint32_t blocks;
  std::uint32_t threads;
};

template <class... Parameters>
void launch(const char* doing, void (*kernel)(Parameters...), LaunchShape shape, Stream stream,
            const Parameters&... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = shape.blocks;
  config.blockDim = shape.threads;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), doing);
}

__device__ inline std::uint32_t lane_index() { return threadIdx.x % kWarpSize; }
__device__ inline std::uint32_t lanes_where(bool holds) {
  return __ballot_sync(kAllLanes, static_cast<int>(holds));
}
__device__ inline std::uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline std::uint32_t thread_count() { return gridDim.x * blockDim.x; }

}  // namespace voxhood::detail::gpu
