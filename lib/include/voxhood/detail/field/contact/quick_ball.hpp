// Most balls that fit in the band are answered by a few lookups, without a walk.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/convex.hpp"
#include "voxhood/detail/field/contact/nearest.hpp"

namespace voxhood::detail::smooth {

enum class Extent : std::uint8_t { deepest, all };

/// Whether five voxels over a ball's deepest contact are as far from the surface as from that contact's
/// plane. A second wall within the ball's reach would be nearer to one of them.
VOXHOOD_HD inline bool is_only_wall(const NearField& field, const Touch& deepest, float reach) {
  if (reach > field.band() - 0.5F) return false;
  const Floats right = Axes{}.tangent_to(deepest.normal) * reach;
  const Floats ahead = cross(deepest.normal, right);
  // Allows for a bend of about 10 degrees.
  const float tolerance = 0.1F + 0.1F * reach;
  bool is_plane = true;
  VOXHOOD_UNROLL
  for (int probe = 0; probe < 5; ++probe) {
    const Floats aside = (probe < 2 ? right : ahead) * (probe % 2 == 0 ? 1.0F : -1.0F);
    Floats point =
        deepest.point + (probe < 4 ? aside + deepest.normal * (reach + 0.5F) : deepest.normal * 2 * reach);
    const float distance = field.distance_near(point);
    is_plane &= distance > smaller(dot(point - deepest.point, deepest.normal), field.band()) - tolerance;
  }
  return is_plane;
}

/// Whether a ball has no other contact to report than its deepest, which may be one beyond the margin.
VOXHOOD_HD inline bool is_only_touch(const NearField& field, const Ball& ball, const Touch& deepest,
                                     float margin, Extent extent) {
  // A ball whose centre is inside has only its way out, and one below a voxel cannot tell two walls apart.
  return extent == Extent::deepest || deepest.separation > margin || deepest.separation < -ball.radius ||
         ball.radius < 0.5F || is_only_wall(field, deepest, ball.radius + margin);
}

/// A closer look than is_only_wall's, for a small ball: whether no wall in its reach has another direction.
template <class Team>
VOXHOOD_HD bool shows_one_patch(const NearField& field, const Ball& ball, const Touch& deepest,
                                float margin) {
  const float reach = ball.radius + margin;
  // The samples would lie too far apart.
  if (reach > 4) return false;
  const Wall other = nearest_wall<Team>(
      field, ball.center, larger(reach, 1.5F), [&](const Floats& direction, const Gap& gap) {
        return dot(gap.normal, deepest.normal) < kSamePatch && dot(direction, gap.normal) < -0.6F;
      });
  return other.distance > reach + 0.1F;
}

/// If true, `touch` is the ball's only contact, or lies beyond the margin.
VOXHOOD_HD inline bool is_answered_quickly(const NearField& field, const Ball& ball, float margin,
                                           Extent extent, Touch& touch) {
  const Gap gap = field.gap(ball.center);
  if (!decides_contact(gap, ball.radius)) return is_out_of_reach(gap, ball.radius + margin);
  touch = touch_by_gap(ball, gap);
  return is_only_touch(field, ball, touch, margin, extent);
}

}  // namespace voxhood::detail::smooth
