// Lists whose length only the back end knows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/buffer.hpp"
#include "voxhood/detail/atomics.hpp"
#include "voxhood/detail/brick.hpp"

namespace voxhood::detail {

/// A list that any number of threads append to. It counts on past its room.
template <class Element>
struct OpenList {
  Element* elements;
  std::uint64_t room;
  std::uint64_t* count;

  static OpenList cleared(Device& device, std::span<Element> elements, std::uint64_t* count, Stream stream) {
    device.require_reachable(count, "the count");
    if (!elements.empty()) device.require_reachable(elements.data(), "the list");
    device.fill(count, 0, sizeof *count, stream);
    return {elements.data(), elements.size(), count};
  }

  /// Appends element_of(cell) for each cell.
  template <class ElementOf>
  VOXHOOD_HD void append(std::uint64_t cells, ElementOf element_of) const {
    if (cells == 0) return;
    std::uint64_t next = atomic_add<std::uint64_t>(*count, count_bits(cells));
    for_each_cell(cells, [&](std::uint32_t cell) {
      if (next < room) elements[next++] = element_of(cell);
    });
  }
};

/// The blocking form of enqueue(elements, count).
template <class Element, class Enqueue>
std::vector<Element> listed(MemoryResource& memory, Stream stream, Enqueue enqueue) {
  Buffer<std::uint64_t> count(1, memory, stream);
  enqueue(std::span<Element>(), count.data());
  Buffer<Element> elements(count.download(stream).front(), memory, stream);
  if (elements.size() == 0) return {};
  enqueue(std::span<Element>(elements), count.data());
  return elements.download(stream);
}

}  // namespace voxhood::detail
