#include "kernels/shared_memory.hpp"

#ifdef __CUDACC__
#include <cuda_runtime.h>
#endif

namespace voxhood::python {
namespace {

void release(const detail::Place& place, void* block, std::size_t bytes) noexcept {
  const detail::DeviceScope scope(place);
#ifdef __CUDACC__
  if (place.backend() == Backend::cuda) {
    // Python may collect an object at any time. In the default mode, a cudaFree would spoil any capture.
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    place.memory->deallocate(block, bytes, nullptr);
    cudaThreadExchangeStreamCaptureMode(&mode);
    return;
  }
#endif
  place.memory->deallocate(block, bytes, nullptr);
}

}  // namespace

std::shared_ptr<void> allocate_shared(const detail::Context& context, std::size_t bytes) {
  return {context.memory().allocate(bytes, context.stream()),
          [place = context.place(), bytes](void* block) { release(place, block, bytes); }};
}

void* SharedMemory::allocate(std::size_t bytes, Stream stream) {
  const std::shared_ptr<void> block = allocate_shared({place_, stream}, bytes);
  const std::scoped_lock lock(mutex_);
  blocks_.emplace(block.get(), block);
  return block.get();
}

void SharedMemory::deallocate(void* block, std::size_t /*bytes*/, Stream /*stream*/) noexcept {
  const std::scoped_lock lock(mutex_);
  blocks_.erase(block);
}

std::shared_ptr<void> SharedMemory::share(const void* block) const {
  const std::scoped_lock lock(mutex_);
  return block != nullptr ? blocks_.at(block) : nullptr;
}

void SharedMemory::keep_all() {
  const std::scoped_lock lock(mutex_);
  for (const auto& [start, block] : blocks_) kept_.insert(block);
}

}  // namespace voxhood::python
