#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "voxhood/detail/exec/context.hpp"

namespace voxhood::detail {

/// An owned, untyped block from a memory resource. It remembers its Place.
class Allocation {
 public:
  Allocation() = default;

  Allocation(const Context& context, std::size_t count, std::size_t element_bytes = 1) {
    if (count == 0) return;
    if (count > PTRDIFF_MAX / element_bytes) {
      throw Error("a buffer of " + std::to_string(count) + " elements is too large to address");
    }
    if (context.is_capturing()) throw Error("cannot allocate while the stream is being captured in a graph");
    const std::size_t total = count * element_bytes;
    block_ = {context.memory().allocate(total, context.stream()),
              Release{context.place(), total, context.stream(), /*is_borrowed=*/false}};
    if (!block_ || reinterpret_cast<std::uintptr_t>(block_.get()) % MemoryResource::kAlignment != 0) {
      throw Error(
          "the memory resource returned a null block, or one not aligned to MemoryResource::kAlignment");
    }
    static_cast<void>(context.checked_access(block_.get(), "the block from the memory resource"));
  }

  /// Wraps a block without owning it.
  static Allocation borrowed(void* block, std::size_t bytes, const Place& place) {
    Allocation allocation;
    if (bytes > 0) allocation.block_ = {block, Release{place, bytes, nullptr, /*is_borrowed=*/true}};
    return allocation;
  }

  [[nodiscard]] bool is_borrowed() const { return block_ && block_.get_deleter().is_borrowed; }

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
    Place place;
    std::size_t bytes;
    Stream stream;
    bool is_borrowed;

    void operator()(void* block) const {
      if (is_borrowed) return;
      const DeviceScope scope(place);
      place.memory->deallocate(block, bytes, stream);
    }
  };

  void copy(void* destination, const void* source, std::size_t count, Stream stream) const {
    if (count > bytes()) {
      throw Error(std::to_string(count) + " bytes do not fit in a buffer of " + std::to_string(bytes()));
    }
    if (count > 0) Context(block_.get_deleter().place, stream).copy_and_wait(destination, source, count);
  }

  std::unique_ptr<void, Release> block_;
};

}  // namespace voxhood::detail
