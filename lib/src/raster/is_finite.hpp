#pragma once

#include <cfloat>

#include "voxhood/vector.hpp"

namespace voxhood::detail {

VOXHOOD_HD inline bool is_finite(const Double3& position) {
  return magnitude(position.x) <= DBL_MAX && magnitude(position.y) <= DBL_MAX &&
         magnitude(position.z) <= DBL_MAX;
}

}  // namespace voxhood::detail
