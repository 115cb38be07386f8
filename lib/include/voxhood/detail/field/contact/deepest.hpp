// The deepest contact of a shape with a field: the least of what the seeds and the shape's corners give.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/convex.hpp"
#include "voxhood/detail/field/contact/nearest.hpp"

namespace voxhood::detail::smooth {

/// Separations that differ by less than this count as level.
inline constexpr float kLevel = 0.01F;

/// Normals with a lower cosine push against each other.
inline constexpr float kOpposed = -0.5F;

/// Whether a corner is about the shape's lowest point over a surface with this normal.
template <class Shape>
VOXHOOD_HD bool leads(const Shape& shape, const Floats& corner, const Floats& normal) {
  const float probe = 0.0625F + 1e-5F * shape.extent().manhattan_length();
  return shape.gap(corner - normal * probe).distance + shape.radius > kSamePatch * probe;
}

/// The candidates that lie beyond another field's band, inside it.
struct Buried {
  static constexpr float kUnit = 1024;

  Seed deepest;

  /// In units, so that the order of the additions does not matter.
  Triple<std::int64_t> normal_sum{};
  std::int64_t count = 0;

  VOXHOOD_HD void add(const Buried& other) {
    deepest.offer(other.deepest);
    normal_sum = normal_sum + other.normal_sum;
    count += other.count;
  }

  [[nodiscard]] VOXHOOD_HD Floats mean_normal() const {
    return Floats::of(normal_sum) * (1 / (kUnit * static_cast<float>(count)));
  }
};

/// What one walk over all candidates finds.
struct Lowest {
  Seed seed;
  float least_sum = HUGE_VALF;
  Buried buried;

  VOXHOOD_HD void add(const Lowest& other) {
    seed.offer(other.seed);
    least_sum = smaller(least_sum, other.least_sum);
    buried.add(other.buried);
  }
};

template <class Team, class Shape>
VOXHOOD_HD Lowest lowest_candidates(const NearField& field, const Shape& shape, const Wanted& wanted) {
  Lowest lowest;
  for_each_candidate<Team>(field, shape, wanted, [&](const Candidate& candidate) {
    if (!candidate.to_shape.is_known) {
      const float score = candidate.sum + 0.01F * (candidate.voxel.point - shape.center).length();
      lowest.buried.add({{score, candidate.voxel},
                         Triple<std::int64_t>::of(field.normal_of(candidate.voxel) * Buried::kUnit),
                         1});
      return;
    }
    lowest.least_sum = smaller(lowest.least_sum, candidate.sum);
    if (candidate.sum > lowest.seed.score) return;
    const float mismatch = mismatch_of(field.normal_of(candidate.voxel), candidate.to_shape.normal);
    lowest.seed.offer(seed_by_depth(candidate, mismatch));
  });
  for (std::uint32_t apart = 1; apart < Team::kSize; apart *= 2)
    lowest.add(Team::value_at(Team::rank() ^ apart, lowest));
  return lowest;
}

template <class Shape>
VOXHOOD_HD Touch touch_of(const NearField& field, const Shape& shape, const Lowest& lowest) {
  if (!lowest.seed) return {};
  Touch touch = refine(field, shape, lowest.seed.voxel);
  touch.separation = smaller(touch.separation, lowest.least_sum);
  return touch;
}

/// The deepest contact, which may be one beyond the margin.
struct Deepest {
  Touch touch;

  /// Whether the shape's centre lies inside. Then no contact may push against the deepest.
  bool is_sunk = false;
};

template <class Team>
VOXHOOD_HD Deepest deepest_of(const NearField& field, const Ball& ball, float margin) {
  const Touch touch = touch_of(field, ball, margin);
  return {touch, touch.separation < -ball.radius};
}

template <class Team>
VOXHOOD_HD Deepest deepest_of(const NearField& field, const Convex& shape, float margin) {
  const Gap at_center = field.gap(shape.center);
  if (is_out_of_reach(at_center, shape.half_size.length() + shape.radius + margin)) return {};
  const Lowest lowest = lowest_candidates<Team>(field, shape, wanted_within(margin, shape.radius));
  const bool is_sunk = at_center.distance < 0;
  if (!lowest.seed && !is_sunk) return {};

  Touch deepest = touch_of(field, shape, lowest);
  Floats up = lowest.seed ? field.normal_of(lowest.seed.voxel) : Floats{};
  if (deepest.is_facing) up = deepest.normal;
  Touch way_out;
  // Turn 0 is the largest ball around the centre, which knows the way out when no corner does.
  VOXHOOD_NO_UNROLL
  for (std::uint32_t turn = is_sunk ? 0 : 1; turn <= shape.corner_count(); ++turn) {
    const Ball ball = turn == 0 ? Ball{shape.center, -shape.gap(shape.center).distance}
                                : Ball{shape.corner(turn - 1, up), shape.radius};
    const Gap gap = field.gap(ball.center);
    Touch touch;
    if (decides_contact(gap, ball.radius)) {
      touch = touch_by_gap(ball, gap);
    } else if (gap.distance < 0) {
      touch = search_surface(field, ball, true, HUGE_VALF);
    }
    if (turn == 0 && touch) {
      way_out = touch;
      up = touch.normal;
    }
    if (!touch || touch.separation > deepest.separation + (deepest.is_corner() ? 0 : kLevel)) continue;
    touch.role = turn == 0 ? std::uint16_t{kDeepestRole} : static_cast<std::uint16_t>(turn - 1);
    touch.is_facing = turn == 0 || leads(shape, ball.center, touch.normal);
    touch.separation = smaller(touch.separation, deepest.separation);
    // A corner that has passed the middle of a wall would pull the shape through.
    if (!touch.is_facing && deepest.is_facing) {
      deepest.separation = touch.separation;
    } else {
      deepest = touch;
    }
  }
  if (way_out && dot(deepest.normal, up) < kOpposed) deepest = {way_out.point, up, deepest.separation};
  if (way_out && !deepest.is_facing) deepest.normal = up;
  return {deepest, is_sunk};
}

}  // namespace voxhood::detail::smooth
