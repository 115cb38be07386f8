#include <string>

#include "gpu/jobs.cuh"
#include "gpu/launch.cuh"

namespace voxhood::detail {
namespace {

using gpu::check;

/// Asking for its attributes shows whether the library holds code that this GPU can run.
__global__ void probe_kernel() {}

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

cudaPointerAttributes attributes_of(const void* address) {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, address), "look up a pointer");
  return attributes;
}

class CudaExecutor final : public Executor {
 public:
  MemoryResource& memory() override { return memory_; }

  void copy(void* destination, const void* source, std::size_t bytes, Stream stream) override {
    check(cudaMemcpyAsync(destination, source, bytes, cudaMemcpyDefault, stream), "copy memory");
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

  std::size_t tile_state_bytes(std::uint32_t tiles) override { return gpu::tile_state_bytes(tiles); }

  void run(const BuildJob& job, Stream stream) override {
    gpu::prepare(job, stream);
    gpu::rasterize(job, stream);
    gpu::pack(job, stream);
  }

  void run(const ContainsJob& job, Stream stream) override { gpu::contains(job, stream); }
  void run(const GatherJob& job, Stream stream) override { gpu::gather(job, stream); }

 private:
  DeviceMemory memory_;
};

}  // namespace

Executor& cuda_executor() {
  // Never destroyed, so that a user's static grid can still free its memory at exit.
  static auto* const executor = new CudaExecutor;
  return *executor;
}

std::string find_cuda_obstacle() {
  int driver_version = 0;
  if (cudaDriverGetVersion(&driver_version) == cudaSuccess && driver_version == 0) {
    cudaGetLastError();
    return "no NVIDIA driver is installed";
  }
  cudaFuncAttributes attributes{};
  const cudaError_t result = cudaFuncGetAttributes(&attributes, probe_kernel);
  if (result == cudaSuccess) return "";
  cudaGetLastError();
  return cudaGetErrorString(result);
}

}  // namespace voxhood::detail
