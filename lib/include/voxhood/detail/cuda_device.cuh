#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "voxhood/detail/device.hpp"
#include "voxhood/detail/launch.cuh"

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

class CudaDevice final : public Device {
 public:
  MemoryResource& memory() override { return memory_; }

  void copy(void* destination, const void* source, std::size_t bytes, Stream stream) override {
    check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, stream), "copy memory");
  }

  void fill(void* destination, unsigned char byte, std::size_t bytes, Stream stream) override {
    check(cudaMemsetAsync(destination, byte, bytes, stream), "fill memory");
  }

  void synchronize(Stream stream) override { check(cudaStreamSynchronize(stream), "finish a stream's work"); }

  bool is_capturing(Stream stream) override {
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    check(cudaStreamIsCapturing(stream, &status), "use the stream");
    return status != cudaStreamCaptureStatusNone;
  }

  bool is_local(const void* address) override {
    const cudaMemoryType type = attributes_of(address).type;
    return type == cudaMemoryTypeDevice || type == cudaMemoryTypeManaged;
  }

  bool can_reach(const void* address) override {
    const cudaPointerAttributes attributes = attributes_of(address);
    return attributes.type != cudaMemoryTypeUnregistered && attributes.devicePointer == address;
  }

 private:
  static cudaPointerAttributes attributes_of(const void* address) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address), "look up a pointer");
    return attributes;
  }

  DeviceMemory memory_;
};

inline Device& cuda_device() {
  // Never destroyed, as host_device's is not.
  static auto* const device = new CudaDevice;
  return *device;
}

template <class Caller>
__global__ void probe_kernel() {}

/// Why the GPU cannot run the caller's kernels; empty if it can. Callers differ in what they were built for.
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
