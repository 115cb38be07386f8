// The walls around a point, from samples in 26 directions. That is one sample for each thread of a warp, and
// resolves a crease without a walk.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/crew.hpp"
#include "voxhood/detail/field/contact/gap.hpp"
#include "voxhood/detail/field/ray_march.hpp"

namespace voxhood::detail::smooth {

/// The tangent plane that a sample shows. The nearest does not depend on the order in which they are added.
struct Wall {
  float distance = HUGE_VALF;  ///< Of the point around which it was sampled.
  Floats normal{};
  std::uint32_t sample = 0;

  /// Interpolation rounds a ridge off, which makes the distance too low. The planes on its sides do not.
  [[nodiscard]] VOXHOOD_HD bool explains(float interpolated) const {
    return distance >= interpolated && distance < interpolated + kMaxRounding;
  }

  VOXHOOD_HD void add(const Wall& other) {
    if (other.distance < distance || (other.distance == distance && other.sample < sample)) *this = other;
  }
};

/// The nearest wall for which counts(the sample's direction, its Gap) holds. The samples lie `radius` away.
template <class Team, class Field, class Counts>
VOXHOOD_HD Wall nearest_wall(const Field& field, const Floats& point, float radius, Counts counts) {
  constexpr std::uint32_t kMiddle = 13;
  Wall nearest;
  VOXHOOD_NO_UNROLL
  for (std::uint32_t sample = Team::rank(); sample <= 2 * kMiddle; sample += Team::kSize) {
    if (sample == kMiddle) continue;
    const Floats direction =
        (Floats::of(Triple<std::uint32_t>{sample % 3, sample / 3 % 3, sample / 9}) - Floats::all(1)).unit();
    const Gap gap = field.interpolated(point + direction * radius);
    if (gap.is_known && counts(direction, gap)) {
      nearest.add({gap.distance - radius * dot(direction, gap.normal), gap.normal, sample});
    }
  }
  agree<typename Unsplit<Team>::Type>(nearest);
  return nearest;
}

/// The gap to the nearer side of a crease between two planes. Anywhere else it stays the interpolated one.
template <class Field>
VOXHOOD_HD VOXHOOD_NO_INLINE Gap in_sharp_crease(Field field, Floats point, Gap gap) {
  const auto wall_unlike = [&](const Floats& normal) {
    return nearest_wall<Solo>(field, point, kCubeDiagonal, [&](const Floats& /*direction*/, const Gap& own) {
      // A plane's tilt counts for the whole way to the point.
      return own.distortion < kExactDistortion / 8 && dot(own.normal, normal) < 0.95F;
    });
  };
  const Wall first = wall_unlike({});
  if (!gap.is_known || !first.explains(gap.distance)) return gap;
  const Wall second = wall_unlike(first.normal);

  // A thin wall may show no plane, but it lowers a corner of the cube.
  const CubePoint at = field.cube_point(point);
  const CubeCorners corners = corners_in(field.blocks(), at.cube);
  bool are_explained = true;
  VOXHOOD_UNROLL
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    const Floats away = Floats::of(corner_offset(corner)) - at.within;
    const float height =
        smaller(first.distance + dot(away, first.normal), second.distance + dot(away, second.normal));
    // Behind the crease, its edge is nearer than either side.
    are_explained &= corners.steps[corner] * field.voxels_per_step() > smaller(height, 1.5F * height) - 0.1F;
  }
  return are_explained ? Gap{first.distance, first.normal} : gap;
}

}  // namespace voxhood::detail::smooth
