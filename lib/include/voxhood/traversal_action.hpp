#pragma once

#include <cstdint>

namespace voxhood {

/// What a traversal does after visiting a cell.
enum class TraversalAction : std::uint8_t {
  skip,   ///< Go on without visiting this cell's children.
  enter,  ///< Visit its children too. A voxel has none.
  stop,
};

}  // namespace voxhood
