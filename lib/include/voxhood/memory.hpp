#pragma once

#include <cstddef>

#include "voxhood/backend.hpp"

namespace voxhood {

/// Allocates all memory that a grid and the work on it use on their back end. A resource must outlive
/// whatever was allocated from it.
class MemoryResource {
 public:
  static constexpr std::size_t kAlignment = 64;

  MemoryResource() = default;
  MemoryResource(const MemoryResource&) = delete;
  MemoryResource& operator=(const MemoryResource&) = delete;
  virtual ~MemoryResource() = default;

  /// The back end that the memory belongs to: Backend::cpu or Backend::cuda.
  [[nodiscard]] virtual Backend backend() const = 0;

  /// A block aligned to kAlignment that work on `stream` may use from now on. Throws on failure.
  virtual void* allocate(std::size_t bytes, Stream stream) = 0;

  /// Receives the size and the stream that were passed to `allocate`. Work on that stream may still be using
  /// the block.
  virtual void deallocate(void* block, std::size_t bytes, Stream stream) noexcept = 0;
};

/// The resource that uses aligned operator new on the CPU, and cudaMalloc on CUDA. Throws for Backend::cuda
/// if CUDA cannot be used.
MemoryResource& default_memory(Backend backend);

}  // namespace voxhood
