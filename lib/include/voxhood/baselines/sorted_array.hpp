#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/baselines/sorted_array_view.hpp"
#include "voxhood/buffer.hpp"
#include "voxhood/detail/moved_from.hpp"

namespace voxhood::baselines {

enum class Search : std::uint8_t { bisection, css_tree };

/// Pairs in the order of their keys; with morton_key, that is Morton order. Beyond what a Table does, it
/// merges batches and answers ordered queries. Value is std::uint32_t or std::uint64_t. Move-only.
template <class Value>
class SortedArray {
 public:
  using Keys = std::span<const std::uint32_t>;

  SortedArray(Search search, MemoryResource& memory) : search_(search), place_(detail::place_of(memory)) {}

  /// Both take host memory (or device memory, for CUDA), wait for the stream, and make earlier views invalid.
  /// They throw if a key comes twice in the batch, and the array is then as it was.
  void build(Keys keys, std::span<const Value> values, Stream stream = nullptr);

  /// The batch's values replace those of keys that are there.
  void merge(Keys keys, std::span<const Value> values, Stream stream = nullptr);

  [[nodiscard]] const SortedArrayView<Value>& view() const {
    move_guard_.check("the sorted array");
    return view_;
  }

  /// All that lookups read.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  /// Batches of the view's queries. They only enqueue, and take the array's kind of memory.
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
