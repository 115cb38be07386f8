#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"

namespace voxhood::detail {

/// Counts a map's entries, and lists as many as fit.
template <class View, class Key, class Value>
struct ListStep {
  View view;
  Key* keys;
  Value* values;
  std::size_t capacity;
  std::uint64_t* count;

  VOXHOOD_HD void operator()(std::size_t position) const {
    Key key{};
    Value value{};
    if (!view.entry_at(position, key, value)) return;
    const std::uint64_t index = atomic_add(*count, std::uint64_t{1});
    if (index >= capacity) return;
    keys[index] = key;
    values[index] = value;
  }
};

}  // namespace voxhood::detail
