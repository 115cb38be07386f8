#pragma once

#include <cstddef>
#include <map>

#include "voxhood/error.hpp"
#include "voxhood/memory.hpp"

namespace voxhood::test {

/// Forwards to the default resource, and tracks its allocations.
class AuditedMemory final : public MemoryResource {
 public:
  std::size_t allocations = 0;
  std::size_t live_bytes = 0;
  std::size_t mismatches = 0;
  std::size_t limit = ~std::size_t{0};

  explicit AuditedMemory(Backend backend) : backend_(backend) {}

  [[nodiscard]] Backend backend() const override { return backend_; }

  void* allocate(std::size_t bytes, Stream stream) override {
    if (allocations == limit) throw Error("the audit's limit");
    ++allocations;
    void* block = default_memory(backend()).allocate(bytes, stream);
    sizes_[block] = bytes;
    live_bytes += bytes;
    return block;
  }

  void deallocate(void* block, std::size_t bytes, Stream stream) noexcept override {
    const auto booked = sizes_.find(block);
    if (booked == sizes_.end() || booked->second != bytes) ++mismatches;
    sizes_.erase(block);
    live_bytes -= bytes;
    default_memory(backend()).deallocate(block, bytes, stream);
  }

 private:
  Backend backend_;
  std::map<void*, std::size_t> sizes_;
};

}  // namespace voxhood::test
