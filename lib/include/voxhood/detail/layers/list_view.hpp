#pragma once

#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// Lists of ids in compressed sparse row form. Each list has an owner: a slot of a table, or an indexed
/// voxel. lib/src/layers/lists.hpp builds them.
struct ListView {
  const std::uint32_t* starts;  ///< One more than there are owners.
  const std::uint32_t* ids;

  /// An owner's ids lie from begin(owner) up to end(owner).
  [[nodiscard]] VOXHOOD_HD std::uint32_t begin(std::uint32_t owner) const { return starts[owner]; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t end(std::uint32_t owner) const { return starts[owner + 1]; }
};

}  // namespace voxhood::detail
