#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/baselines/sorted_array_view.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/detail/moved_from.hpp"

namespace voxhood::baselines {

enum class Search : std::uint8_t { bisection, css_tree };

/// Key-value pairs sorted by key; with morton_key, that is Morton order. Unlike a Table, it also merges
/// batches and answers ordered queries. Value is std::uint32_t or std::uint64_t. Move-only.
template <class Value>
class SortedArray {
 public:
  using Keys = std::span<const std::uint32_t>;

  SortedArray(Search search, MemoryResource& memory) : search_(search), place_(detail::place_of(memory)) {}

  /// `build` and `merge` take host memory (or device memory, for CUDA), wait for the stream, and invalidate
  /// earlier views. They throw if the batch repeats a key, and leave the array unchanged.
  void build(Keys keys, std::span<const Value> values, Stream stream = nullptr);

  /// Adds a batch. Where a key is already present, the batch's value replaces the old one.
  void merge(Keys keys, std::span<const Value> values, Stream stream = nullptr);

  [[nodiscard]] const SortedArrayView<Value>& view() const {
    move_guard_.check("the sorted array");
    return view_;
  }

  /// The size of the memory that lookups read.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Batch forms of the view's queries. They only enqueue, and take arrays in the back end's memory.
  void successor_async(Keys keys, std::span<std::uint32_t> positions, Stream stream = nullptr) const;
  void range_async(Keys firsts, Keys lasts, std::span<Range> ranges, Stream stream = nullptr) const;

 private:
  struct Pairs {
    Buffer<std::uint32_t> keys;
    Buffer<Value> values;
  };

  [[nodiscard]] detail::Context context_for(Stream stream) const;
  static void reserve(const detail::Context& context, Pairs& pairs, std::size_t count);
  std::uint32_t sort_batch(const detail::Context& context, Keys keys, std::span<const Value> values);
  void adopt(const detail::Context& context, Pairs& pairs, std::uint32_t size);

  Search search_;
  detail::Place place_;
  detail::MoveGuard move_guard_;
  SortedArrayView<Value> view_;
  std::size_t bytes_ = 0;
  Pairs held_;
  Buffer<std::uint32_t> tree_;

  // Kept from call to call, so that repeated ones allocate nothing.
  Pairs batch_;
  Pairs merged_;
  Buffer<std::byte> sort_scratch_;
  Buffer<std::uint32_t> counts_;
  Buffer<std::uint32_t> flag_;
};

}  // namespace voxhood::baselines
