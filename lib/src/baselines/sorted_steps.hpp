// What a sorted array does to one element.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/baselines/sorted_array_view.hpp"
#include "voxhood/detail/exec/atomics.hpp"

namespace voxhood::detail {

struct FindDuplicateStep {
  const std::uint32_t* keys;
  std::uint32_t* found;

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (keys[index] == keys[index + 1]) atomic_max(*found, 1U);
  }
};

/// Fills a tree level, padding included, from the padded level below.
struct TreeLevelStep {
  const std::uint32_t* below;
  std::uint32_t nodes_below;
  std::uint32_t* level;

  VOXHOOD_HD void operator()(std::size_t node) const {
    level[node] = node < nodes_below ? below[(node + 1) * CssTree::kFanOut - 1] : ~0U;
  }
};

/// Merges by rank: an element's position is the number of smaller keys in the two arrays, minus those that
/// are in both.
template <class Value>
struct Merge {
  baselines::SortedArrayView<Value> held;
  baselines::SortedArrayView<Value> batch;
  std::uint32_t* new_before;  ///< For each place in the batch and its end, how many keys before it are new.
  std::uint32_t* keys;
  Value* values;
};

template <class Value>
struct MarkNewStep : Merge<Value> {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const bool is_new = index < this->batch.size && !this->held.find(this->batch.keys[index]).found;
    this->new_before[index] = is_new ? 1 : 0;
  }
};

/// Moves the existing elements, and then the batch's, to their merged positions.
template <class Value>
struct MoveStep : Merge<Value> {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const bool is_held = index < this->held.size;
    if (!is_held) index -= this->held.size;
    const std::uint32_t key = (is_held ? this->held.keys : this->batch.keys)[index];
    std::size_t place = 0;
    if (is_held) {
      const std::uint32_t in_batch = this->batch.lower_bound(key);
      if (in_batch < this->batch.size && this->batch.keys[in_batch] == key) return;
      place = index + this->new_before[in_batch];
    } else {
      place = this->held.lower_bound(key) + this->new_before[index];
    }
    this->keys[place] = key;
    this->values[place] = (is_held ? this->held.values : this->batch.values)[index];
  }
};

template <class Value>
struct SuccessorStep {
  baselines::SortedArrayView<Value> view;
  const std::uint32_t* keys;
  std::uint32_t* positions;

  VOXHOOD_HD void operator()(std::size_t index) const { positions[index] = view.successor(keys[index]); }
};

template <class Value>
struct RangeStep {
  baselines::SortedArrayView<Value> view;
  const std::uint32_t* firsts;
  const std::uint32_t* lasts;
  baselines::Range* ranges;

  VOXHOOD_HD void operator()(std::size_t index) const {
    ranges[index] = view.range(firsts[index], lasts[index]);
  }
};

}  // namespace voxhood::detail
