#pragma once

#include <cmath>
#include <cstdint>

#include "raster/triangle.hpp"
#include "voxhood/detail/triple.hpp"

namespace voxhood::detail {

inline constexpr int kWholeTriangle = -1;

/// The corners' weights at the nearest point to a voxel's centre: of the edge that starts at corner `part`,
/// or of the whole triangle.
VOXHOOD_HD inline Floats weights_nearest_to(const Triangle& triangle, int part, Int3 voxel) {
  const Ints center = Ints::of(voxel) * kUnitsPerVoxel + Ints::all(kUnitsPerVoxel / 2);
  const auto between = [](const Ints& from, const Ints& to) {
    return Floats::of(to - from) * (1.0F / kUnitsPerVoxel);
  };
  const auto corner = [&](int number) {
    return Ints::of(triangle.position(static_cast<std::uint32_t>(number % 3)));
  };
  const Floats normal = cross(between(corner(0), corner(1)), between(corner(0), corner(2))).unit();
  const Floats areas = Floats::from([&](int own) {
    return dot(cross(between(corner(own + 1), corner(own + 2)), between(corner(own + 1), center)), normal);
  });
  const bool is_whole = part == kWholeTriangle;
  if (is_whole && areas.x > 0 && areas.y > 0 && areas.z > 0) return areas * (1 / areas.manhattan_length());

  Floats weights{};
  float nearest = HUGE_VALF;
  VOXHOOD_UNROLL
  for (int from = 0; from < 3; ++from) {
    const Floats edge = between(corner(from), corner(from + 1));
    const Floats away = between(corner(from), center);
    const float share = smaller(larger(dot(away, edge) / larger(dot(edge, edge), 1e-9F), 0.0F), 1.0F);
    const float squared = dot(away - edge * share, away - edge * share);
    if (squared >= nearest || (!is_whole && from != part)) continue;
    nearest = squared;
    weights = Floats::of(unit_along(from)) * (1 - share) + Floats::of(unit_along((from + 1) % 3)) * share;
  }
  return weights;
}

}  // namespace voxhood::detail
