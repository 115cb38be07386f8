#pragma once

#include <cstddef>

#include "voxhood/backend.hpp"

namespace voxhood {

/// The source of all memory that a grid, and the work done on it, uses on its back end.
/// It must outlive whatever was allocated from it.
class MemoryResource {
 public:
  static constexpr std::size_t kAlignment = 64;

  MemoryResource() = default;
  MemoryResource(const MemoryResource&) = delete;
  MemoryResource& operator=(const MemoryResource&) = delete;
  virtual ~MemoryResource() = default;

  /// Whose memory this is: Backend::cpu or Backend::cuda.
  [[nodiscard]] virtual Backend backend() const = 0;

  /// A block aligned to kAlignment that work on `stream` may use from now on. Throws on failure.
  virtual void* allocate(std::size_t bytes, Stream stream) = 0;

  /// Gets the arguments that allocate got. Work on that stream may still be using the block.
  virtual void deallocate(void* block, std::size_t bytes, Stream stream) noexcept = 0;
};

/// Aligned operator new, or cudaMalloc. Throws if CUDA is asked for by name and cannot be used.
MemoryResource& default_memory(Backend backend);

}  // namespace voxhood
