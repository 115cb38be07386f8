// Buffers in a context's memory.
#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "voxhood/buffer.hpp"
#include "voxhood/detail/exec/scratch_layout.hpp"

namespace voxhood::detail {

/// `count` uninitialised elements.
template <class T>
Buffer<T> make_buffer(const Context& context, std::size_t count) {
  return {count, context.memory(), context.stream()};
}

/// A host copy of elements in the back end's memory. Waits for the stream.
template <class T>
std::vector<T> download(const Context& context, const T* first, std::size_t count) {
  std::vector<T> elements(count);
  context.copy_and_wait(elements.data(), first, count * sizeof(T));
  return elements;
}

template <class T>
T download_one(const Context& context, const T* element) {
  return download(context, element, 1).front();
}

template <class T>
void fill_with_zeros(const Context& context, Buffer<T>& buffer) {
  context.fill(buffer.data(), 0, buffer.size() * sizeof(T));
}

/// Gives a buffer at least `count` elements. If it has to grow, it loses its contents.
template <class T>
void grow(const Context& context, Buffer<T>& buffer, std::size_t count) {
  if (count <= buffer.size()) return;
  context.wait_to("grow the scratch memory (reserve it first)");
  buffer = {};  // Freeing first keeps the peak low.
  buffer = make_buffer<T>(context, count);
}

/// Frees a block of scratch memory unless it is in the context's place. `place` tracks where it is.
inline Buffer<std::byte>& follow_place(const Context& context, Place& place, Buffer<std::byte>& block) {
  if (place != context.place() && block.size() > 0) {
    context.wait_to("move the scratch memory (reserve it first)");
    block = {};
  }
  place = context.place();
  return block;
}

/// Returns divide(layout) for a layout of a block, which first grows to what that call takes.
template <class Divide>
auto divide_scratch(const Context& context, Buffer<std::byte>& block, Divide divide) {
  ScratchLayout measured;
  divide(measured);
  grow(context, block, measured.bytes());
  ScratchLayout layout(block.data());
  return divide(layout);
}

/// As `grow`, but it keeps the contents, and adds zeros.
template <class T>
void grow_keeping(const Context& context, Buffer<T>& buffer, std::size_t count) {
  if (count <= buffer.size()) return;
  Buffer<T> grown;
  grow(context, grown, count);
  fill_with_zeros(context, grown);
  context.copy_and_wait(grown.data(), buffer.data(), buffer.size() * sizeof(T));
  buffer = std::move(grown);
}

}  // namespace voxhood::detail
