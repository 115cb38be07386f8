#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "voxhood/detail/exec/allocation.hpp"

namespace voxhood {

/// A move-only array in a back end's memory, for programs that do not call CUDA themselves.
/// On the CUDA back end its pointers are device pointers, on the device that was current when it was made.
/// Moving from it leaves it empty.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= MemoryResource::kAlignment);

 public:
  Buffer() = default;

  /// `count` uninitialised elements.
  Buffer(std::size_t count, MemoryResource& memory, Stream stream = nullptr)
      : allocation_(detail::Context(detail::place_of(memory), stream), count, sizeof(T)) {}

  /// A copy of host elements. Waits for the stream.
  Buffer(std::span<const T> elements, MemoryResource& memory, Stream stream = nullptr)
      : Buffer(elements.size(), memory, stream) {
    upload(elements, stream);
  }

  [[nodiscard]] std::size_t size() const { return allocation_.bytes() / sizeof(T); }
  [[nodiscard]] T* data() { return allocation_.data<T>(); }
  [[nodiscard]] const T* data() const { return allocation_.data<T>(); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] T* end() { return data() + size(); }
  [[nodiscard]] const T* end() const { return data() + size(); }

  /// Overwrites the first elements. Waits for the stream; throws if they do not fit.
  void upload(std::span<const T> elements, Stream stream = nullptr) {
    allocation_.write(elements.data(), elements.size_bytes(), stream);
  }

  /// A host copy. Waits for the stream.
  [[nodiscard]] std::vector<T> download(Stream stream = nullptr) const {
    return allocation_.download<T>(stream);
  }

 private:
  detail::Allocation allocation_;
};

}  // namespace voxhood
