#pragma once

#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// A list of ids for each slot of a table, or for each of its indexed voxels: the list's owner. The lists
/// follow each other in one array. lib/src/layers/lists.hpp builds them.
struct ListView {
  const std::uint32_t* starts;  ///< One more than there are owners.
  const std::uint32_t* ids;

  /// An owner's ids lie from begin(owner) up to end(owner).
  [[nodiscard]] VOXHOOD_HD std::uint32_t begin(std::uint32_t owner) const { return starts[owner]; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t end(std::uint32_t owner) const { return starts[owner + 1]; }
};

}  // namespace voxhood::detail
