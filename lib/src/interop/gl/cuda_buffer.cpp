#include "interop/gl/cuda_buffer.hpp"

#include <cuda_gl_interop.h>

#include <string>
#include <vector>

#include "voxhood/detail/exec/cuda_check.hpp"

namespace voxhood::detail {

using gpu::check;

void use_device_of_context() {
  unsigned int count = 0;
  int device = 0;
  check(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll), "find the GL context's device");
  if (count == 0) throw Error("no CUDA device drives the GL context");
  check(cudaSetDevice(device), "use the GL context's device");
}

CudaBuffer::CudaBuffer(std::uint32_t buffer, bool is_read_only) {
  check(cudaGraphicsGLRegisterBuffer(
            &resource_, buffer,
            is_read_only ? cudaGraphicsRegisterFlagsReadOnly : cudaGraphicsRegisterFlagsNone),
        ("register GL buffer " + std::to_string(buffer)).c_str());
}

CudaBuffer::~CudaBuffer() {
  if (cudaGraphicsUnregisterResource(resource_) != cudaSuccess) cudaGetLastError();
}

void CudaBuffer::set_mapped(std::span<CudaBuffer* const> buffers, bool is_mapped, Stream stream) {
  if (buffers.empty()) return;
  std::vector<cudaGraphicsResource*> resources;
  for (const CudaBuffer* buffer : buffers) resources.push_back(buffer->resource_);
  const auto count = static_cast<int>(resources.size());
  if (is_mapped) {
    check(cudaGraphicsMapResources(count, resources.data(), stream), "map GL buffers");
  } else {
    check(cudaGraphicsUnmapResources(count, resources.data(), stream), "unmap GL buffers");
  }
}

std::span<std::byte> CudaBuffer::bytes() const {
  void* first = nullptr;
  std::size_t count = 0;
  check(cudaGraphicsResourceGetMappedPointer(&first, &count, resource_), "find a mapped GL buffer");
  return {static_cast<std::byte*>(first), count};
}

}  // namespace voxhood::detail
