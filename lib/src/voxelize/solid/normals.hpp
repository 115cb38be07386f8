// Products of integer vectors in double precision, which round alike on every back end.
#pragma once

#include <cmath>
#include <cstdint>

#include "raster/triangle.hpp"

namespace voxhood::detail {

VOXHOOD_HD inline double dot(const Normal& a, const Normal& b) {
  double sum = 0;
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    sum = std::fma(static_cast<double>(a.along[axis]), static_cast<double>(b.along[axis]), sum);
  }
  return sum;
}

VOXHOOD_HD inline double length_of(const Normal& vector) { return std::sqrt(dot(vector, vector)); }

VOXHOOD_HD inline Normal offset_between(Int3 from, Int3 to) {
  return {{to.x - from.x, to.y - from.y, to.z - from.z}};
}

VOXHOOD_HD inline Triangle triangle_of(Int3 a, Int3 b, Int3 c) {
  return {{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}};
}

VOXHOOD_HD inline std::uint64_t twice_area_of(const Triangle& triangle) {
  return static_cast<std::uint64_t>(length_of(triangle.normal()));
}

/// The largest difference on any axis.
VOXHOOD_HD inline std::int32_t distance_between(Int3 a, Int3 b) {
  return larger(magnitude(a.x - b.x), larger(magnitude(a.y - b.y), magnitude(a.z - b.z)));
}

/// How far snapping may move a point off a plane that it lay in, in units.
inline constexpr double kSnappingError = 2;

}  // namespace voxhood::detail
