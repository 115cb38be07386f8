#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/neighbors/arithmetic.hpp"

namespace voxhood::detail {

/// Tests in floats whether a point is within the radius, and knows when it cannot tell. It need not round
/// alike on both back ends, since doubles settle those cases.
class FloatFilter {
 public:
  /// `is_exact` says that neither the centre nor the points were rounded to become floats.
  VOXHOOD_HD static FloatFilter around(const Float3& center, float radius, bool is_exact) {
    // How far that rounding may have changed a neighbour's distance.
    const float moved =
        is_exact ? 0 : 0x1p-22F * (std::fabs(center.x) + std::fabs(center.y) + std::fabs(center.z) + radius);
    const bool squares_fit_floats = radius > 1e-15F && radius + moved < 1e15F;
    if (!squares_fit_floats) return {center, 0, ~0U};
    const float error = 0x1p-19F * radius * radius + moved * (2 * radius + moved);
    return {center, radius * radius - error, with_same_bits<std::uint32_t>(2 * error)};
  }

  /// The bits of a float that is negative for a sure neighbour. As unsigned integers, those of the close
  /// cases are the smallest, so one minimum tells whether any point of many is in doubt.
  [[nodiscard]] VOXHOOD_HD std::uint32_t excess(const Float3& point) const {
    const float x = point.x - center_.x;
    const float y = point.y - center_.y;
    const float z = point.z - center_.z;
    return with_same_bits<std::uint32_t>(x * x + (y * y + (z * z - surely_within_)));
  }

  [[nodiscard]] VOXHOOD_HD bool doubts(std::uint32_t excess) const { return excess <= largest_doubtful_; }

 private:
  VOXHOOD_HD FloatFilter(const Float3& center, float surely_within, std::uint32_t largest_doubtful)
      : center_(center), surely_within_(surely_within), largest_doubtful_(largest_doubtful) {}

  Float3 center_;
  float surely_within_;  ///< A squared distance.
  std::uint32_t largest_doubtful_;
};

}  // namespace voxhood::detail
