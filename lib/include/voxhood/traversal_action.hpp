#pragma once

#include <cstdint>

namespace voxhood {

/// What a traversal's visitor wants to happen after a cell.
enum class TraversalAction : std::uint8_t {
  skip,   ///< Go on without this cell's parts.
  enter,  ///< Visit its parts too. A voxel has none.
  stop,
};

}  // namespace voxhood
