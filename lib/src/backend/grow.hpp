#pragma once

#include <cstddef>
#include <utility>

#include "voxhood/buffer.hpp"

namespace voxhood::detail {

/// Makes room for `count` elements, and loses the contents if it has to grow.
template <class T>
void grow(Buffer<T>& buffer, std::size_t count, MemoryResource& memory, Stream stream) {
  if (count <= buffer.size()) return;
  device_for(memory.backend()).wait_for(stream, "grow the scratch memory (reserve it first)");
  buffer = {};  // Freeing first keeps the peak low.
  buffer = Buffer<T>(count, memory, stream);
}

/// The same, but it keeps the contents, and adds zeros.
template <class T>
void grow_keeping(Buffer<T>& buffer, std::size_t count, MemoryResource& memory, Stream stream) {
  if (count <= buffer.size()) return;
  Buffer<T> grown;
  grow(grown, count, memory, stream);
  device_for(memory.backend()).fill(grown.data(), 0, count * sizeof(T), stream);
  if (buffer.size() > 0) {
    device_for(memory.backend())
        .copy_and_wait(grown.data(), buffer.data(), buffer.size() * sizeof(T), stream);
  }
  buffer = std::move(grown);
}

}  // namespace voxhood::detail
