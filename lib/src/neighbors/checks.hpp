// What the neighbour search's calls require of a caller's arrays.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "voxhood/detail/exec/context.hpp"

namespace voxhood::detail {

inline void check_group_count(std::size_t groups, std::size_t members, const char* name) {
  if (groups != members) {
    throw Error("there are " + std::to_string(groups) + " groups for " + std::to_string(members) + " " +
                name + "; each needs one");
  }
}

/// Throws unless the array has `needed` elements, and the back end can write them.
template <class T>
void check_output(const Context& context, std::span<T> array, std::size_t needed, const char* name) {
  if (needed == 0) return;
  const std::string title = std::string("the array of ") + name;
  if (array.size() < needed) {
    throw Error(title + " has " + std::to_string(array.size()) + " elements, but needs " +
                std::to_string(needed));
  }
  context.require_reachable(array.data(), title);
}

}  // namespace voxhood::detail
