#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>

#include "voxhood/detail/exec/context.hpp"

namespace voxhood::python {

/// A block of a context's default memory. Any thread may drop it, also while it captures a graph.
std::shared_ptr<void> allocate_shared(const detail::Context& context, std::size_t bytes);

/// The memory of one Python object. An array or a graph can share a block, which then outlives the object's
/// use of it.
class SharedMemory final : public MemoryResource {
 public:
  explicit SharedMemory(const detail::Place& place) : place_(place) {}

  [[nodiscard]] Backend backend() const override { return place_.backend(); }
  void* allocate(std::size_t bytes, Stream stream) override;
  void deallocate(void* block, std::size_t bytes, Stream stream) noexcept override;

  /// Takes the start of a block that is allocated, or null.
  [[nodiscard]] std::shared_ptr<void> share(const void* block) const;

  /// Keeps all present blocks for as long as this resource lives.
  void keep_all();

 private:
  detail::Place place_;
  mutable std::mutex mutex_;
  std::unordered_map<const void*, std::shared_ptr<void>> blocks_;
  std::set<std::shared_ptr<void>> kept_;
};

}  // namespace voxhood::python
