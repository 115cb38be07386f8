// Lists whose length only the back end knows.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "exec/buffers.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/table/brick.hpp"

namespace voxhood::detail {

/// A list that any number of threads append to. The count keeps rising past the capacity.
template <class Element>
struct AppendBuffer {
  Element* elements;
  std::uint64_t capacity;
  std::uint64_t* count;

  static AppendBuffer cleared(const Context& context, std::span<Element> elements, std::uint64_t* count,
                              std::string_view name = "the list") {
    context.require_reachable(count, "the count");
    if (!elements.empty()) context.require_reachable(elements.data(), name);
    context.fill(count, 0, sizeof *count);
    return {elements.data(), elements.size(), count};
  }

  /// Appends element_of(cell) for each cell.
  template <class ElementOf>
  VOXHOOD_HD void append(std::uint64_t cells, ElementOf element_of) const {
    if (cells == 0) return;
    std::uint64_t next = atomic_add<std::uint64_t>(*count, count_bits(cells));
    for_each_cell(cells, [&](std::uint32_t cell) {
      if (next < capacity) elements[next++] = element_of(cell);
    });
  }
};

/// The blocking form of enqueue(elements, count).
template <class Element, class Enqueue>
std::vector<Element> listed(const Context& context, Enqueue enqueue) {
  Buffer<std::uint64_t> count = make_buffer<std::uint64_t>(context, 1);
  enqueue(std::span<Element>(), count.data());
  Buffer<Element> elements = make_buffer<Element>(context, download_one(context, count.data()));
  if (elements.size() == 0) return {};
  enqueue(std::span<Element>(elements), count.data());
  return elements.download(context.stream());
}

}  // namespace voxhood::detail
