// Bringing a caller's host arrays to a back end that works in other memory.
#pragma once

#include <cstddef>
#include <span>

#include "voxhood/detail/allocation.hpp"
#include "voxhood/detail/strided_array.hpp"

namespace voxhood::detail {

/// The room that `staged` needs for this array: none if it is in the back end's memory already.
inline std::size_t staging_bytes(Device& device, const StridedArray& array) {
  return array.count == 0 || device.is_local(array.first) ? 0 : array.bytes();
}

/// The array itself, or an enqueued copy of it in `room`.
inline StridedArray staged(Device& device, StridedArray array, std::byte* room, Stream stream) {
  if (const std::size_t bytes = staging_bytes(device, array); bytes > 0) {
    device.copy(room, array.first, bytes, stream);
    array.first = room;
  }
  return array;
}

/// A contiguous array in the back end's memory, for the length of a blocking call.
template <class T>
class Staged {
 public:
  Staged(std::span<const T> elements, Place place, Stream stream) : elements_(elements) {
    if (elements.empty() || place.device->is_local(elements.data())) return;
    room_ = Allocation(elements.size(), sizeof(T), place, stream);
    room_.write(elements.data(), elements.size_bytes(), stream);
    elements_ = {room_.data<T>(), elements.size()};
  }

  [[nodiscard]] std::span<const T> get() const { return elements_; }

 private:
  Allocation room_;
  std::span<const T> elements_;
};

}  // namespace voxhood::detail
