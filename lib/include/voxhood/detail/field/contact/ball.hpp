// The simplest shape, whose members show what the queries need of each. All lengths are in voxels.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/near_field.hpp"

namespace voxhood::detail::smooth {

struct Ball {
  Floats center;  ///< A point inside.

  /// A shape is all points within this radius of its core.
  float radius;

  /// Half the size of a box around the centre that holds the shape.
  [[nodiscard]] VOXHOOD_HD Floats extent() const { return Floats::all(radius); }

  /// A distance over `limit` may be too short. Distance and normal always give a plane below the true
  /// distances.
  [[nodiscard]] VOXHOOD_HD Gap gap(const Floats& point, float /*limit*/ = HUGE_VALF) const {
    const Floats away = point - center;
    const float length = away.length();
    return {length - radius, direction_of(away, length), radius};
  }

  /// The core's corners. Those of a rim turn with `up`, the normal of the surface that is near.
  [[nodiscard]] VOXHOOD_HD static std::uint32_t corner_count() { return 1; }
  [[nodiscard]] VOXHOOD_HD Floats corner(std::uint32_t /*number*/, const Floats& /*up*/) const {
    return center;
  }
};

}  // namespace voxhood::detail::smooth
