#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <utility>
#include <vector>

#include "voxhood/detail/exec/allocation.hpp"

namespace voxhood::detail {

/// Empty if the memory is not to be had.
inline Allocation allocation_if_possible(const Context& context, std::size_t bytes) {
  try {
    return {context, bytes};
  } catch (const std::exception&) {
    return {};
  }
}

/// A map's scratch memory. An insert or an erase must not wait for a free, and a graph that has captured one
/// stays valid as long as the table does. So blocks that have been replaced may stay for a while.
class MapScratch {
 public:
  [[nodiscard]] std::byte* data() const { return current_.block.data<std::byte>(); }
  [[nodiscard]] std::size_t usable_bytes() const { return current_.block.bytes(); }

  [[nodiscard]] std::size_t bytes() const {
    std::size_t sum = usable_bytes();
    for (const Block& old : replaced_) sum += old.block.bytes();
    return sum;
  }

  /// Keeps the current block until this is destroyed.
  void pin() { current_.is_pinned = true; }

  /// Waits for the stream, unless there is nothing to do.
  void resize(const Context& context, std::size_t wanted) {
    const auto is_unused = [](const Block& old) { return !old.is_pinned; };
    if (wanted == usable_bytes() && std::ranges::none_of(replaced_, is_unused)) return;
    context.wait_to("allocate scratch memory (call resize_scratch first)");
    if (wanted != usable_bytes()) replaced_.push_back(std::exchange(current_, {}));
    std::erase_if(replaced_, is_unused);  // Freeing first keeps the peak low.
    if (wanted != usable_bytes()) current_.block = Allocation(context, wanted);
  }

  /// Neither waits nor throws. It grows by half at least, which bounds the blocks that it replaces.
  void try_to_grow(const Context& context, std::size_t wanted) {
    if (wanted <= usable_bytes() || context.is_capturing()) return;
    Allocation block = allocation_if_possible(context, larger(wanted, usable_bytes() + usable_bytes() / 2));
    if (block.bytes() > 0) replaced_.push_back(std::exchange(current_, {std::move(block)}));
  }

 private:
  struct Block {
    Allocation block;
    bool is_pinned = false;
  };

  Block current_;
  std::vector<Block> replaced_;
};

}  // namespace voxhood::detail
