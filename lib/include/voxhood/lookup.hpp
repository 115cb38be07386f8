#pragma once

#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood {

/// The result of a table view's `find`. It converts to true if the key is present.
template <class Value>
struct Lookup {
  bool found = false;
  Value value{};

  /// How many dependent memory reads the lookup took. Counting costs nothing unless you use this field.
  std::uint32_t reads = 0;

  VOXHOOD_HD explicit operator bool() const { return found; }
};

}  // namespace voxhood
