// A sorted array, searched by bisection or through a CSS-tree (Rao and Ross, "Cache Conscious Indexing for
// Decision-Support in Main Memory", 1999).
#pragma once

#include <cstdint>

#include "voxhood/lookup.hpp"

namespace voxhood::detail {

/// Each node is one 32-byte memory sector, and holds the largest key under each of its children. A child's
/// position follows from its parent's, so there are no pointers.
struct CssTree {
  static constexpr std::uint32_t kFanOut = 8;
  static constexpr std::uint32_t kMaxLevels = 11;

  struct alignas(kFanOut * sizeof(std::uint32_t)) Node {
    std::uint32_t keys[kFanOut];
  };

  /// From the root down to the keys themselves, each padded to whole nodes with all ones.
  const Node* levels[kMaxLevels] = {};
  std::uint32_t level_count = 0;  ///< Zero for a search by bisection.
};

}  // namespace voxhood::detail

namespace voxhood::baselines {

/// The positions [begin, end) of a sorted array.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  friend bool operator==(const Range&, const Range&) = default;
};

/// You may read `keys`, `values` and `size`. Treat `largest_key` and `tree` as private.
template <class Value>
struct SortedArrayView {
  const std::uint32_t* keys = nullptr;
  const Value* values = nullptr;
  std::uint32_t size = 0;
  std::uint32_t largest_key = 0;
  detail::CssTree tree;

  [[nodiscard]] VOXHOOD_HD Lookup<Value> find(std::uint32_t key) const {
    std::uint32_t reads = 0;
    const std::uint32_t position = first_from(key, reads);
    if (position == size || detail::load_constant(keys + position) != key) return {false, {}, reads};
    return {true, detail::load_constant(values + position), reads + 1};
  }

  /// The position of the smallest key >= `key`; `size` if there is none.
  [[nodiscard]] VOXHOOD_HD std::uint32_t lower_bound(std::uint32_t key) const {
    std::uint32_t reads = 0;
    return first_from(key, reads);
  }

  /// The position of the smallest key > `key`; `size` if there is none.
  [[nodiscard]] VOXHOOD_HD std::uint32_t successor(std::uint32_t key) const {
    return key == ~0U ? size : lower_bound(key + 1);
  }

  /// The keys from `first` to `last`, both included.
  [[nodiscard]] VOXHOOD_HD Range range(std::uint32_t first, std::uint32_t last) const {
    const std::uint32_t begin = lower_bound(first);
    return {begin, detail::larger(begin, successor(last))};
  }

 private:
  VOXHOOD_HD std::uint32_t first_from(std::uint32_t key, std::uint32_t& reads) const {
    if (size == 0 || key > largest_key) return size;
    if (tree.level_count == 0) {
      return detail::partition_point(size, [&, this](std::uint32_t position) {
        ++reads;
        return detail::load_constant(keys + position) < key;
      });
    }
    std::uint32_t position = 0;
    for (std::uint32_t level = 0; level < tree.level_count; ++level, ++reads) {
      const detail::CssTree::Node node = detail::load_constant(tree.levels[level] + position);
      position *= detail::CssTree::kFanOut;
      for (const std::uint32_t largest : node.keys) position += largest < key ? 1 : 0;
    }
    return position;
  }
};

}  // namespace voxhood::baselines
