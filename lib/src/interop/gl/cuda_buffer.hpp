// CUDA's side of a GL buffer. Each failure becomes an Error, and leaves no CUDA error standing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "interop/graphics_context.hpp"

struct cudaGraphicsResource;

namespace voxhood::detail {

/// Makes the device that drives the current GL context the thread's own. Throws if there is none.
void use_device_of_context();

class CudaBuffer final : public Mapping {
 public:
  CudaBuffer(std::uint32_t buffer, bool is_read_only);
  ~CudaBuffer() override;

  /// Takes all buffers in one call, since each call makes GL and CUDA wait for each other. No buffer may come
  /// twice.
  static void set_mapped(std::span<CudaBuffer* const> buffers, bool is_mapped, Stream stream);

  [[nodiscard]] std::span<std::byte> bytes() const override;

 private:
  cudaGraphicsResource* resource_ = nullptr;
};

}  // namespace voxhood::detail
