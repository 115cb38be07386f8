#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "voxhood/detail/device.hpp"

namespace voxhood::detail {

/// A back end, and the resource that its memory comes from.
struct Place {
  Device* device;
  MemoryResource* memory;
};

/// An owned, untyped block from a memory resource.
class Allocation {
 public:
  Allocation() = default;

  Allocation(std::size_t count, std::size_t element_bytes, Place place, Stream stream)
      : device_(place.device) {
    if (count == 0) return;
    if (count > std::numeric_limits<std::ptrdiff_t>::max() / element_bytes) {
      throw Error("a buffer of " + std::to_string(count) + " elements is too large to address");
    }
    if (device_->is_capturing(stream)) {
      throw Error("cannot allocate while the stream is being captured in a graph");
    }
    const std::size_t total = count * element_bytes;
    block_ = {place.memory->allocate(total, stream), Release{place.memory, total, stream}};
    if (!block_ || reinterpret_cast<std::uintptr_t>(block_.get()) % MemoryResource::kAlignment != 0) {
      throw Error(
          "the memory resource returned a null block, or one not aligned to MemoryResource::kAlignment");
    }
  }

  /// Stands for a block that somebody else owns.
  static Allocation borrowed(void* block, std::size_t bytes, Device& device) {
    Allocation allocation;
    allocation.device_ = &device;
    if (bytes > 0) allocation.block_ = {block, Release{nullptr, bytes, nullptr}};
    return allocation;
  }

  [[nodiscard]] bool is_borrowed() const { return block_ && block_.get_deleter().memory == nullptr; }

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(block_.get());
  }

  [[nodiscard]] std::size_t bytes() const { return block_ ? block_.get_deleter().bytes : 0; }

  /// These copy the block's start, and wait for the stream.
  void write(const void* source, std::size_t count, Stream stream) { copy(data(), source, count, stream); }
  void read(void* destination, std::size_t count, Stream stream) const {
    copy(destination, data(), count, stream);
  }

  template <class T>
  [[nodiscard]] std::vector<T> download(Stream stream) const {
    std::vector<T> elements(bytes() / sizeof(T));
    read(elements.data(), elements.size() * sizeof(T), stream);
    return elements;
  }

 private:
  struct Release {
    MemoryResource* memory;
    std::size_t bytes;
    Stream stream;

    void operator()(void* block) const {
      if (memory != nullptr) memory->deallocate(block, bytes, stream);
    }
  };

  void copy(void* destination, const void* source, std::size_t count, Stream stream) const {
    if (count > bytes()) {
      throw Error(std::to_string(count) + " bytes do not fit in a buffer of " + std::to_string(bytes()));
    }
    if (count > 0) device_->copy_and_wait(destination, source, count, stream);
  }

  Device* device_ = nullptr;
  std::unique_ptr<void, Release> block_;
};

// These two need the compiled library.

inline MemoryResource& memory_for(Backend asked, MemoryResource* memory) {
  const Backend backend = backend_for(asked, memory);
  return memory != nullptr ? *memory : default_memory(backend);
}

inline Place place_of(MemoryResource& memory) { return {&device_for(memory.backend()), &memory}; }

}  // namespace voxhood::detail
