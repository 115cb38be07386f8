#pragma once

#include <cstddef>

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

}  // namespace voxhood::detail
