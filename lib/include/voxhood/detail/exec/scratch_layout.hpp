#pragma once

#include <cstddef>
#include <span>

#include "voxhood/detail/exec/portable.hpp"
#include "voxhood/memory.hpp"

namespace voxhood::detail {

/// A bump allocator over a block of scratch memory. Without a block it only adds up sizes, so one function
/// can first size a block and then divide it.
class ScratchLayout {
 public:
  /// The parts start at multiples of `alignment` from the block's start.
  explicit ScratchLayout(std::byte* block = nullptr, std::size_t alignment = MemoryResource::kAlignment)
      : block_(block), alignment_(alignment) {}

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// All that was taken since bytes() gave `start`.
  [[nodiscard]] std::span<std::byte> since(std::size_t start) const {
    return block_ == nullptr ? std::span<std::byte>() : std::span(block_ + start, bytes_ - start);
  }

  /// Null for no elements.
  template <class T>
  T* take(std::size_t count) {
    const std::size_t start = bytes_;
    bytes_ += divide_up(count * sizeof(T), alignment_) * alignment_;
    return count == 0 ? nullptr : reinterpret_cast<T*>(since(start).data());
  }

  std::span<std::byte> take_bytes(std::size_t count) {
    const std::size_t start = bytes_;
    take<std::byte>(count);
    return since(start);
  }

 private:
  std::byte* block_;
  std::size_t alignment_;
  std::size_t bytes_ = 0;
};

}  // namespace voxhood::detail
