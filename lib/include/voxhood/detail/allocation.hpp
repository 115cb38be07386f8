#pragma once

#include <cstddef>
#include <memory>

#include "voxhood/memory.hpp"

namespace voxhood::detail {

/// An owned, untyped block from a memory resource.
class Allocation {
 public:
  Allocation() = default;
  Allocation(std::size_t count, std::size_t element_bytes, MemoryResource& memory, Stream stream);

  [[nodiscard]] void* data() const { return block_.get(); }
  [[nodiscard]] std::size_t bytes() const { return block_ ? block_.get_deleter().bytes : 0; }

  /// Both copy the first `count` bytes and wait for the stream.
  void write(const void* source, std::size_t count, Stream stream);
  void read(void* destination, std::size_t count, Stream stream) const;

 private:
  struct Release {
    MemoryResource* memory;
    std::size_t bytes;
    Stream stream;

    void operator()(void* block) const { memory->deallocate(block, bytes, stream); }
  };

  void copy(void* destination, const void* source, std::size_t count, Stream stream) const;

  std::unique_ptr<void, Release> block_;
};

}  // namespace voxhood::detail
