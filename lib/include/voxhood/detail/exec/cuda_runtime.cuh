#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "voxhood/detail/exec/launch.cuh"
#include "voxhood/detail/exec/runtime.hpp"

namespace voxhood::detail::gpu {

class DeviceMemory final : public MemoryResource {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::cuda; }

  void* allocate(std::size_t bytes, Stream /*stream*/) override {
    void* block = nullptr;
    check(cudaMalloc(&block, bytes), ("allocate " + std::to_string(bytes) + " bytes").c_str());
    return block;
  }

  /// cudaFree waits for the device, so this is safe whichever streams use the block.
  void deallocate(void* block, std::size_t /*bytes*/, Stream /*stream*/) noexcept override {
    cudaFree(block);
  }
};

class CudaRuntime final : public Runtime {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  MemoryResource& default_memory() override { return memory_; }

  int current_device() noexcept override {
    int device = 0;
    return succeeded(cudaGetDevice(&device)) ? device : kHostDevice;
  }

  bool set_device(int device) noexcept override { return succeeded(cudaSetDevice(device)); }

  Residence locate(const void* address) override {
    cudaPointerAttributes found{};
    check(cudaPointerGetAttributes(&found, address), "look up a pointer");
    const bool is_mapped_here = found.devicePointer == address;
    if (found.type == cudaMemoryTypeDevice || found.type == cudaMemoryTypeManaged) {
      // Another device's memory is mapped here if the user has enabled peer access.
      const bool is_local =
          found.type == cudaMemoryTypeManaged || found.device == current_device() || is_mapped_here;
      return {is_local ? Access::local : Access::other_device, found.device};
    }
    return {found.type == cudaMemoryTypeHost && is_mapped_here ? Access::mapped : Access::pageable,
            kHostDevice};
  }

  void copy(void* destination, const void* source, std::size_t bytes, Stream stream) override {
    check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, stream), "copy memory");
  }

  void fill(void* destination, unsigned char byte, std::size_t bytes, Stream stream) override {
    check(cudaMemsetAsync(destination, byte, bytes, stream), "fill memory");
  }

  std::size_t cache_bytes() override {
    int bytes = 0;
    check(cudaDeviceGetAttribute(&bytes, cudaDevAttrL2CacheSize, current_device()),
          "read the size of the cache");
    return static_cast<std::size_t>(bytes);
  }

  void synchronize(Stream stream) override { check(cudaStreamSynchronize(stream), "finish a stream's work"); }

  bool is_capturing(Stream stream) override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream, &status), "use the stream");
    return status != cudaStreamCaptureStatusNone;
  }

 private:
  DeviceMemory memory_;
};

inline Runtime& cuda_runtime() {
  // Never destroyed, so that a user's static objects can still free their memory at exit.
  static auto* const runtime = new CudaRuntime;
  return *runtime;
}

template <class Caller>
__global__ void probe_kernel() {}

/// Why the GPU cannot run the caller's kernels; empty if it can. Each caller may be built for different
/// architectures.
template <class Caller>
std::string_view cuda_obstacle() {
  static std::atomic<const char*> settled = nullptr;
  if (const char* const known = settled.load()) return known;

  cudaFuncAttributes attributes{};
  const cudaError_t result = cudaFuncGetAttributes(&attributes, probe_kernel<Caller>);
  if (result == cudaSuccess) return settled = "";
  int driver_version = 0;
  const bool has_driver = cudaDriverGetVersion(&driver_version) != cudaSuccess || driver_version != 0;
  cudaGetLastError();
  const char* const obstacle = has_driver ? cudaGetErrorString(result) : "no NVIDIA driver is installed";
  // A GPU that is full or busy now may be free at the next call.
  if (result != cudaErrorMemoryAllocation && result != cudaErrorDevicesUnavailable) settled = obstacle;
  return obstacle;
}

}  // namespace voxhood::detail::gpu
