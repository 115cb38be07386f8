// CUDA's side of Vulkan's memory and semaphores. Each failure becomes an Error, and leaves no CUDA error
// standing. It is an interface so that the rest of voxhood::vulkan is the same code with and without CUDA.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "interop/vulkan/exporter.hpp"
#include "voxhood/backend.hpp"

namespace voxhood::detail {

class Importer {
 public:
  Importer() = default;
  Importer(const Importer&) = delete;
  Importer& operator=(const Importer&) = delete;
  virtual ~Importer() = default;

  /// Maps all of a dedicated allocation, for as long as the result lives. The address never changes.
  [[nodiscard]] virtual std::shared_ptr<std::byte> import_memory(SystemHandle handle, std::size_t bytes) = 0;

  /// Call it once. No wait or signal may be pending when the importer is destroyed.
  virtual void import_timeline(SystemHandle handle) = 0;

  virtual void enqueue_wait(std::uint64_t value, Stream stream) = 0;
  virtual void enqueue_signal(std::uint64_t value, Stream stream) = 0;
};

/// Makes the CUDA device with this UUID the thread's own. Throws if there is none.
std::unique_ptr<Importer> cuda_importer(const DeviceUuid& uuid);

}  // namespace voxhood::detail
