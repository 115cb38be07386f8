// What the CUDA back end's kernels share: launches and the shape of a warp.
#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "voxhood/backend.hpp"
#include "voxhood/detail/exec/cuda_check.hpp"

namespace voxhood::detail::gpu {

inline constexpr std::uint32_t kWarpSize = 32;
inline constexpr std::uint32_t kAllLanes = ~0U;

inline int current_device() {
  int device = 0;
  check(cudaGetDevice(&device), "find the current device");
  return device;
}

inline std::uint32_t multiprocessor_count() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, current_device()),
        "count multiprocessors");
  return static_cast<std::uint32_t>(count);
}

struct LaunchShape {
  std::uint32_t blocks;
  std::uint32_t threads;
};

/// A kernel that calls this before it touches global memory may be launched with Start::early.
__device__ inline void await_earlier_kernels() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" : : : "memory");
#endif
}

/// Lets an early kernel that follows run as soon as a multiprocessor has space for it.
__device__ inline void admit_next_kernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/// Start::early is programmatic dependent launch: the kernel is set up while the previous one ends, which
/// saves over a microsecond. With Start::together, all blocks run at once and may wait for each other.
enum class Start : std::uint8_t { in_turn, early, together };

/// What counts is the architecture that the kernel was compiled for, which may be older than the GPU.
template <class Kernel>
bool can_start_early(Kernel kernel) {
  struct Answer {
    Kernel kernel;
    int device;
    bool can;
  };
  thread_local Answer last{};
  if (const int device = current_device(); last.kernel != kernel || last.device != device) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
    last = {kernel, device, attributes.ptxVersion >= 90};
  }
  return last.can;
}

template <Start kStart = Start::in_turn, class... Parameters>
void launch(const char* doing, void (*kernel)(Parameters...), LaunchShape shape, Stream stream,
            const Parameters&... arguments) {
  cudaLaunchConfig_t config{};
  config.gridDim = shape.blocks;
  config.blockDim = shape.threads;
  config.stream = stream;
  cudaLaunchAttribute start{};
  if constexpr (kStart == Start::together) {
    start.id = cudaLaunchAttributeCooperative;
    start.val.cooperative = 1;
  } else {
    start.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    start.val.programmaticStreamSerializationAllowed = 1;
  }
  config.attrs = &start;
  config.numAttrs = kStart == Start::together || (kStart == Start::early && can_start_early(kernel)) ? 1 : 0;
  check(cudaLaunchKernelEx(&config, kernel, arguments...), doing);
}

__device__ inline std::uint32_t lane_index() { return threadIdx.x % kWarpSize; }
__device__ inline std::uint32_t lanes_where(bool holds) {
  return __ballot_sync(kAllLanes, static_cast<int>(holds));
}
__device__ inline std::uint32_t thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline std::uint32_t thread_count() { return gridDim.x * blockDim.x; }

}  // namespace voxhood::detail::gpu
