#pragma once

#include <cstddef>

#include "voxhood/detail/brick.hpp"

namespace voxhood::detail {

/// Faces 2a and 2a + 1 look down and up along axis a. The brick there may be out of range.
VOXHOOD_HD constexpr BrickKey beside(BrickKey key, std::size_t face) {
  const std::uint32_t step = face % 2 == 0 ? ~0U : 1U;
  return {key.x + (face / 2 == 0 ? step : 0), key.y + (face / 2 == 1 ? step : 0),
          key.z + (face / 2 == 2 ? step : 0), key.level};
}

}  // namespace voxhood::detail
