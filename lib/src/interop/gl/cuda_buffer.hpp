// CUDA's side of a GL buffer. Each failure becomes an Error, and leaves no CUDA error standing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/backend.hpp"

struct cudaGraphicsResource;

namespace voxhood::detail {

/// Makes the device that drives the current GL context the thread's own. Throws if there is none.
void use_device_of_context();

class CudaBuffer {
 public:
  CudaBuffer(std::uint32_t buffer, bool is_read_only);
  CudaBuffer(const CudaBuffer&) = delete;
  CudaBuffer& operator=(const CudaBuffer&) = delete;
  ~CudaBuffer();

  /// One call for all, since each makes GL and CUDA wait for each other. None may come twice.
  static void set_mapped(std::span<CudaBuffer* const> buffers, bool is_mapped, Stream stream);

  /// While it is mapped. It may differ from one time to the next.
  [[nodiscard]] std::span<std::byte> bytes() const;

 private:
  cudaGraphicsResource* resource_ = nullptr;
};

}  // namespace voxhood::detail
