// Bringing a caller's host arrays to a back end that works in other memory.
#pragma once

#include <cstddef>

#include "backend/executor.hpp"
#include "voxhood/detail/strided_array.hpp"

namespace voxhood::detail {

/// The room that `staged` needs for this array: none if it is in the back end's memory already.
inline std::size_t staging_bytes(Executor& executor, const StridedArray& array) {
  return array.count == 0 || executor.is_local(array.first) ? 0 : array.bytes();
}

/// The array itself, or an enqueued copy of it in `room`.
inline StridedArray staged(Executor& executor, StridedArray array, std::byte* room, Stream stream) {
  if (const std::size_t bytes = staging_bytes(executor, array); bytes > 0) {
    executor.copy(room, array.first, bytes, stream);
    array.first = room;
  }
  return array;
}

}  // namespace voxhood::detail
