#pragma once

#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood {

/// What a table's view answers to `find`. It converts to true if the key is there.
template <class Value>
struct Lookup {
  bool found = false;
  Value value{};

  /// How many dependent reads of the table it took. It costs nothing unless it is used.
  std::uint32_t reads = 0;

  VOXHOOD_HD explicit operator bool() const { return found; }
};

}  // namespace voxhood
