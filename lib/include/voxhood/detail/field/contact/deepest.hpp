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

/// What one walk over all candidates finds.
struct Lowest {
  Seed seed;
  float least_sum = HUGE_VALF;
  Floats low = Floats::all(HUGE_VALF);  ///< The candidates' bounds.
  Floats high = Floats::all(-HUGE_VALF);

  VOXHOOD_HD void add(const Lowest& other) {
    seed.add(other.seed);
    least_sum = smaller(least_sum, other.least_sum);
    low = Floats::from([&, this](int axis) { return smaller(low[axis], other.low[axis]); });
    high = Floats::from([&, this](int axis) { return larger(high[axis], other.high[axis]); });
  }

  VOXHOOD_HD void add(const NearField& field, const Candidate& candidate) {
    Seed own;
    if (candidate.sum <= seed.score) {
      own =
          seed_by_depth(candidate, mismatch_of(field.normal_of(candidate.voxel), candidate.to_shape.normal));
    }
    add({own, candidate.sum, candidate.voxel.point, candidate.voxel.point});
  }

  [[nodiscard]] VOXHOOD_HD VoxelBox box_in(const NearField& field) const {
    return seed ? VoxelBox{field.anchor() + Ints::of(low), field.anchor() + Ints::of(high)}
                : VoxelBox{Ints::all(1), {}};
  }
};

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

  /// Where other contacts may lie.
  VoxelBox box{};
};

/// Calls visit(number, corner, the field's gap there) in all threads, in order. The team shares the lookups.
template <class Team, class Visit>
VOXHOOD_HD void for_each_corner(const NearField& field, const Convex& shape, const Floats& up, Visit visit) {
  const std::uint32_t count = shape.corner_count();
  Floats corner{};
  Gap gap{};
  VOXHOOD_NO_UNROLL
  for (std::uint32_t number = 0; number < count; ++number) {
    const std::uint32_t rank = number % Team::kSize;
    if (rank == 0) {
      corner = shape.corner(smaller(number + Team::rank(), count - 1), up);
      gap = field.gap(corner);
    }
    visit(static_cast<std::uint16_t>(number), Ball{Team::value_at(rank, corner), shape.radius},
          Team::value_at(rank, gap));
  }
}

/// The contact of a ball within a shape, unless it lies outside the field and the seeds will find it.
template <class Team>
VOXHOOD_HD Touch touch_of_part(const NearField& field, const Ball& ball, const Gap& gap) {
  if (decides_contact(gap, ball.radius)) return touch_by_gap(ball, gap);
  return gap.distance < 0 ? search_surface<Team>(field, ball, true, 0, HUGE_VALF) : Touch{};
}

/// `touch` is about as deep as the deepest so far, or deeper.
VOXHOOD_HD inline void keep_deeper(Touch& deepest, const Touch& touch) {
  const float least = smaller(touch.separation, deepest.separation);
  // A corner that has passed the middle of a wall would pull the shape through.
  if (touch.is_facing || !deepest.is_facing) deepest = touch;
  deepest.separation = least;
}

template <class Team>
VOXHOOD_HD Deepest deepest_of(const NearField& field, const Ball& ball, float margin) {
  const Touch touch = touch_of<Team>(field, ball, margin);
  return {touch, touch.separation < -ball.radius,
          box_around(field, ball, wanted_within(margin, ball.radius))};
}

template <class Team>
VOXHOOD_HD Deepest deepest_of(const NearField& field, const Convex& shape, float margin) {
  const Gap at_center = field.gap(shape.center);
  if (is_out_of_reach(at_center, shape.half_size.length() + shape.radius + margin)) return {};
  const Wanted wanted = wanted_within(margin, shape.radius);
  Lowest lowest;
  for_each_candidate<Team>(field, shape, box_around(field, shape, wanted), wanted,
                           [&](const Candidate& candidate) { lowest.add(field, candidate); });
  agree<Team>(lowest);
  const bool is_sunk = at_center.distance < 0;
  if (!lowest.seed && !is_sunk) return {};

  Touch deepest = touch_of(field, shape, lowest);
  Floats up = deepest.is_facing || !lowest.seed ? deepest.normal : field.normal_of(lowest.seed.voxel);
  Touch way_out;
  if (is_sunk) {
    // The largest ball around the centre knows the way out when no corner does.
    way_out = touch_of_part<Team>(field, {shape.center, -shape.gap(shape.center).distance}, at_center);
    way_out.role = kDeepestRole;
    if (way_out) up = way_out.normal;
    if (way_out.separation < deepest.separation + kLevel) keep_deeper(deepest, way_out);
  }
  for_each_corner<Team>(field, shape, up, [&](std::uint16_t number, const Ball& corner, const Gap& gap) {
    Touch touch = touch_of_part<Team>(field, corner, gap);
    if (!(touch.separation < deepest.separation + (deepest.is_corner() ? 0 : kLevel))) return;
    touch.role = number;
    touch.is_facing = leads(shape, corner.center, touch.normal);
    keep_deeper(deepest, touch);
  });
  if (way_out && dot(deepest.normal, up) < kOpposed) deepest = {way_out.point, up, deepest.separation};
  if (way_out && !deepest.is_facing) deepest.normal = up;
  return {deepest, is_sunk, lowest.box_in(field)};
}

}  // namespace voxhood::detail::smooth
