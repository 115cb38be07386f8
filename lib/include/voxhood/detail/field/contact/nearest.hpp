// The point of a field's surface that is nearest to a point, at any distance, inside or outside.
#pragma once

#include "voxhood/detail/field/contact/ball.hpp"
#include "voxhood/detail/field/contact/refine.hpp"
#include "voxhood/detail/field/contact/seeds.hpp"
#include "voxhood/detail/field/contact/walls.hpp"

namespace voxhood::detail::smooth {

/// A ball's contact from the distance at its centre.
VOXHOOD_HD inline Touch touch_by_gap(const Ball& ball, const Gap& gap) {
  return {ball.center - gap.normal * gap.distance, gap.normal, gap.distance - ball.radius, 0, true};
}

/// A ball's contact from that of its centre, with the field or with its inverse.
VOXHOOD_HD inline Touch touch_by_center(const Ball& ball, const Touch& of_center, bool is_inverted) {
  if (!of_center) return {};
  const float side = is_inverted ? -1.0F : 1.0F;
  return {of_center.point, of_center.normal * side, of_center.separation * side - ball.radius, 0, true};
}

/// Whether the distance at a ball's centre will do for its contact. Interpolation rounds a ridge off, and in
/// the middle of a wall it gives no way out.
VOXHOOD_HD inline bool decides_contact(const Gap& gap, float radius) {
  return gap.is_known && (gap.distortion < kMaxPlaneDistortion || (radius < 0.5F && gap.distance > -0.25F));
}

/// Searches the levels from `least` to `most` voxels from the centre.
template <class Team>
VOXHOOD_HD VOXHOOD_NO_INLINE Touch search_surface(NearField field, Ball ball, bool is_inside, float least,
                                                  float most) {
  // Each tile narrows the search for the next.
  using Searchers = Unsplit<Team>::Type;
  if (is_inside) field = field.inverted().with_sharp_creases(false);
  const Ball point{ball.center, 0};
  const Floats lowest = field.point_of(field.table().lowest_voxel()) - ball.center;
  const Floats highest = field.point_of(field.table().highest_voxel()) - ball.center;
  const float to_bounds =
      Floats::from([&](int axis) { return larger(larger(lowest[axis], -highest[axis]), 0.0F); }).length();
  const float across = (highest - lowest).length();

  // The walk is not ordered by distance, so a wide search could visit much of the field before it narrows.
  Seed nearest;
  float radius = 0;
  for (std::uint32_t beyond = 4; !nearest && radius < most; beyond *= 2) {
    radius = smaller(larger(to_bounds, least) + static_cast<float>(beyond), most);
    Wanted wanted = wanted_within(radius, radius);
    const float farthest = wanted.limit + wanted.reach;
    const auto visit = [&](const Candidate& candidate) {
      // A face that is buried in the solid has short distances too, but is no way out.
      if ((is_inside && field.distance_of(candidate.voxel) > 0) || candidate.sum > nearest.score) return;
      // The sums tie down to the middle of a wall, where the normal may be that of the far side.
      const float mismatch = mismatch_of(field.normal_of(candidate.voxel), candidate.to_shape.normal);
      nearest.add({candidate.sum + (mismatch > kSamePatchMismatch ? 0.25F : 0), candidate.voxel});
    };
    for_each_candidate<Searchers>(field, point, box_around(field, point, wanted), wanted, visit, [&] {
      agree<Searchers>(nearest);
      wanted.limit = smaller(wanted.limit, nearest.score);
      wanted.reach = smaller(wanted.shell, farthest - wanted.limit);
    });
    if (static_cast<float>(beyond) > across) break;
  }
  if (!nearest) return {};
  Touch touch = refine(field, point, nearest.voxel);
  if (!touch.is_facing && touch.separation > 1) {
    touch.normal = direction_of(point.center - nearest.voxel.point);
    touch.point = point.center - touch.normal * touch.separation;
  }
  return touch_by_center(ball, touch, is_inside);
}

/// `gap` is the field's at the ball's centre.
VOXHOOD_HD inline bool is_out_of_reach(const Gap& gap, float reach) {
  // The most by which interpolation overshoots the true distance.
  constexpr float kOvershoot = 0.87F;
  return gap.distance - kOvershoot > reach;
}

/// A ball's deepest contact, which may be one beyond the margin. `gap` is the field's at its centre.
template <class Team>
VOXHOOD_HD Touch touch_of(const NearField& field, const Ball& ball, const Gap& gap, float margin) {
  if (decides_contact(gap, ball.radius)) return touch_by_gap(ball, gap);
  if (is_out_of_reach(gap, ball.radius + margin)) return {};
  const bool is_inside = gap.distance < 0;
  if (gap.is_known) {
    const float side = is_inside ? -1.0F : 1.0F;
    const Wall wall = nearest_wall<Team>(is_inside ? field.inverted() : field, ball.center, kCubeDiagonal,
                                         [](const Floats& direction, const Gap& own) {
                                           return own.distortion < 0.015F && dot(direction, own.normal) < 0;
                                         });
    if (wall.explains(side * gap.distance)) {
      return touch_by_gap(ball, {side * wall.distance, wall.normal * side});
    }
    // Elsewhere than in the middle of a wall, the gradient still has a direction.
    if (gap.distortion < 0.75F) return touch_by_gap(ball, gap);
  }
  // Most balls that are outside only just touch.
  const Touch found = is_inside
                          ? search_surface<Team>(field, ball, true, 0, HUGE_VALF)
                          : search_surface<Team>(field, ball, false, ball.radius - 3, ball.radius + margin);
  return found || !gap.is_known ? found : touch_by_gap(ball, gap);
}

template <class Team>
VOXHOOD_HD Touch touch_of(const NearField& field, const Ball& ball, float margin) {
  return touch_of<Team>(field, ball, field.gap(ball.center), margin);
}

}  // namespace voxhood::detail::smooth
