// The walls around a point, from samples in 26 directions. That is one sample for each thread of a warp, and
// spares most balls in a crease a walk.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/crew.hpp"
#include "voxhood/detail/field/contact/near_field.hpp"
#include "voxhood/detail/field/ray_march.hpp"

namespace voxhood::detail::smooth {

/// The tangent plane that a sample shows. The nearest does not depend on the order in which they are added.
struct Wall {
  float distance = HUGE_VALF;  ///< Of the point around which it was sampled.
  Floats normal{};
  std::uint32_t sample = 0;

  VOXHOOD_HD void add(const Wall& other) {
    if (other.distance < distance || (other.distance == distance && other.sample < sample)) *this = other;
  }
};

/// The nearest wall for which counts(the sample's direction, its Gap) holds. The samples lie `radius` away.
template <class Team, class Counts>
VOXHOOD_HD Wall nearest_wall(const NearField& field, const Floats& point, float radius, Counts counts) {
  constexpr std::uint32_t kMiddle = 13;
  Wall nearest;
  VOXHOOD_NO_UNROLL
  for (std::uint32_t sample = Team::rank(); sample <= 2 * kMiddle; sample += Team::kSize) {
    if (sample == kMiddle) continue;
    const Floats direction =
        (Floats::of(Triple<std::uint32_t>{sample % 3, sample / 3 % 3, sample / 9}) - Floats::all(1)).unit();
    const Gap gap = field.gap(point + direction * radius);
    if (gap.is_known && counts(direction, gap)) {
      nearest.add({gap.distance - radius * dot(direction, gap.normal), gap.normal, sample});
    }
  }
  agree<typename Unsplit<Team>::Type>(nearest);
  return nearest;
}

/// Interpolation rounds a ridge off, which makes the distance too short. The planes on its sides do not. The
/// result is not known if neither they nor the gradient give a direction.
template <class Team>
VOXHOOD_HD Gap gap_on_ridge(const NearField& field, const Floats& point, Gap interpolated) {
  constexpr float kMaxRounding = 0.6F;
  const float side = interpolated.distance < 0 ? -1.0F : 1.0F;
  const Wall wall = nearest_wall<Team>(side < 0 ? field.inverted() : field, point, kCubeDiagonal,
                                       [](const Floats& direction, const Gap& gap) {
                                         return gap.distortion < 0.015F && dot(direction, gap.normal) < 0;
                                       });
  const float rounding = wall.distance - side * interpolated.distance;
  if (rounding >= 0 && rounding < kMaxRounding) return {side * wall.distance, wall.normal * side};
  interpolated.is_known = interpolated.distortion < 0.75F;
  return interpolated;
}

}  // namespace voxhood::detail::smooth
