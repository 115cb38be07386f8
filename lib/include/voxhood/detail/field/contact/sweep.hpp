// Moves a convex shape through a field. Along the way each voxel's sum of distances is convex, so Newton's
// method finds its first root and never steps past it. The earliest root is then corrected against the
// deepest contact.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/contacts.hpp"

namespace voxhood::detail::smooth {

/// How deep a shape may lie and still slide, in voxels.
inline constexpr float kSweepSkin = 1.0F / 32;

/// Where a moving shape first comes within some distance of a point, or else about where it is nearest.
struct Approach {
  float travel;
  Gap gap;
  bool arrives;
};

/// The earliest time of an impact so far.
struct Impact {
  float travel;

  VOXHOOD_HD void add(const Impact& other) { travel = smaller(travel, other.travel); }
};

/// The voxel that a shape passes most closely without reaching it.
struct Graze {
  Seed seed;
  float travel = 0;

  VOXHOOD_HD void add(const Graze& other) {
    seed.add(other.seed);
    if (seed.voxel.index == other.seed.voxel.index && seed.score == other.seed.score) travel = other.travel;
  }
};

/// One stretch of a shape's way, short enough for floats.
template <class Team, class Shape>
class Stretch {
 public:
  VOXHOOD_HD Stretch(const Meeting<Shape>& start, const Floats& direction, float length)
      : field_(start.field), shape_(start.shape), direction_(direction), end_(length) {}

  /// About how far the shape goes until it lies a skin deep. False if it never does.
  VOXHOOD_HD bool finds_impact(const Sampler& sampler, float& travel) {
    const float length = end_;
    if (shape_.radius < 1) cast_corners(sampler);
    const Wanted wanted = wanted_within(0, shape_.radius);
    const Floats half_way = direction_ * (0.5F * end_);
    const VoxelBox box =
        VoxelBox::around(field_, shape_.center + half_way,
                         shape_.extent() + half_way.absolute() + Floats::all(wanted.limit + wanted.reach));
    const auto bound = [&](const Floats& middle, float side) { return bound_at(middle, side); };
    for_each_tile<Team>(field_, box, wanted, bound, [&](const Tile& tile) {
      Impact impact{end_};
      for_each_block<Team>(field_, tile, wanted, bound,
                           [&](const BlockCells& block) { pass_brick(block, wanted.limit, impact); });
      agree<Team>(impact);
      end_ = impact.travel;
    });
    travel = end_;
    return end_ < length;
  }

 private:
  [[nodiscard]] VOXHOOD_HD Approach approach(const Floats& point, float distance) const {
    constexpr int kMaxSteps = 12;
    Approach at{0, shape_.gap(point), false};
    VOXHOOD_NO_UNROLL
    for (int step = 0; step < kMaxSteps; ++step) {
      const float closing = dot(at.gap.normal, direction_);
      const float left = at.gap.distance - distance;
      at.arrives = left < 1e-3F;
      if (at.arrives || closing <= 0 || at.travel >= end_) break;
      float travel = left < closing * (end_ - at.travel) ? at.travel + left / closing : end_;
      const Gap gap = shape_.gap(point - direction_ * travel);
      const float leaving = -dot(gap.normal, direction_);
      if (leaving > 0 && gap.distance - distance >= 1e-3F) {
        // It has passed by, so it was nearest about where the two tangents cross.
        const float span = travel - at.travel;
        const float share = (at.gap.distance - gap.distance + leaving * span) / (closing + leaving);
        travel = at.travel + smaller(larger(share, 0.0F), span);
        return {travel, shape_.gap(point - direction_ * travel), false};
      }
      at = {travel, gap, false};
    }
    return at;
  }

  /// Any tangent plane of the shape lies below its distances, and so does that plane's least over the way.
  [[nodiscard]] VOXHOOD_HD Bound bound_at(const Floats& middle, float side) const {
    const Approach at = approach(middle, -side);
    const float closing = dot(at.gap.normal, direction_);
    return {at.gap.distance - closing * ((closing > 0 ? end_ : 0) - at.travel), at.gap.normal};
  }

  VOXHOOD_HD void pass_brick(const BlockCells& block, float limit, Impact& impact) const {
    Graze graze;
    bool arrives = false;
    for_each_voxel<Team>(block, [&](const BandVoxel& voxel) {
      const float distance = field_.distance_of(voxel);
      const Approach at = approach(voxel.point, -kSweepSkin - distance);
      const float sum = distance + at.gap.distance;
      if (at.arrives && dot(at.gap.normal, direction_) > 0) {
        impact.add({at.travel});
        arrives = true;
      }
      if (!at.arrives && at.travel > 0 && sum < limit) graze.add({{sum, voxel}, at.travel});
    });
    // An edge can cut the surface between the voxel centres.
    if (Team::first_where(arrives) < Team::kSize) return;
    agree<Team>(graze);
    if (!graze.seed) return;
    Shape passing = shape_;
    passing.center = shape_.center + direction_ * graze.travel;
    if (refine(field_, passing, graze.seed.voxel).separation < -kSweepSkin) {
      impact.add({graze.travel * 0.9999F});
    }
  }

  /// A sharp corner can pass between the voxel centres of a thin wall.
  VOXHOOD_HD void cast_corners(const Sampler& sampler) {
    const float level = smaller(shape_.radius, 0.25F) - kSweepSkin;
    Impact impact{end_};
    VOXHOOD_NO_UNROLL
    for (std::uint32_t number = Team::rank(); number < shape_.corner_count(); number += Team::kSize) {
      const Doubles corner =
          Doubles::of(field_.anchor()) + Doubles::of(shape_.corner(number, direction_ * -1));
      const Crossing crossing = first_crossing(sampler, corner, Doubles::of(direction_), end_, level);
      if (crossing.exists) impact.add({static_cast<float>(crossing.distance)});
    }
    agree<Team>(impact);
    end_ = impact.travel;
  }

  NearField field_;
  Shape shape_;
  Floats direction_;
  float end_;  ///< The earliest impact so far.
};

template <class Team, class Shape>
class Sweeper {
 public:
  /// The direction has unit length.
  VOXHOOD_HD Sweeper(const Sampler& sampler, const Placement<Shape>& start, const Doubles& direction)
      : sampler_(sampler), start_(start), direction_(direction) {}

  /// The length is in voxels.
  [[nodiscard]] VOXHOOD_HD FieldHit sweep(double length) const {
    const Floats padding = start_.shape.extent() + Floats::all(1);
    const double enters =
        distance_to_bounds(sampler_.table().bricks(), start_.position, direction_, Doubles::of(padding));
    if (!(enters <= length) || !placed_at(enters).is_valid()) return {};
    const Pose start = pose_at(enters);
    if (start.touch.separation < -kSweepSkin) {
      FieldHit hit = hit_of(start);
      hit.started_inside = true;
      return hit;
    }

    const BrickTable& table = sampler_.table().bricks();
    const double across = (Doubles::of(table.highest_voxel()) - Doubles::of(table.lowest_voxel())).length();
    const double end = smaller(length, enters + across + 2 * padding.length() + 2);
    // Short stretches first, because the walk is not ordered along the way.
    double stretch = larger(16.0F, padding.length());
    double from = enters;
    while (from < end && placed_at(from).is_valid()) {
      Stretch<Team, Shape> part(Meeting<Shape>::of(sampler_, placed_at(from)), Floats::of(direction_),
                                static_cast<float>(smaller(stretch, end - from)));
      if (float travel = 0; part.finds_impact(sampler_, travel)) {
        return hit_of(first_touch(start, from + travel));
      }
      from += stretch;
      stretch = smaller(2 * stretch, kLongestStretch);
    }
    return {};
  }

 private:
  static constexpr double kLongestStretch = 4096;

  /// The deepest contact at some point of the way.
  struct Pose {
    double travel;
    Ints anchor;
    Touch touch;
  };

  [[nodiscard]] VOXHOOD_HD Placement<Shape> placed_at(double travel) const {
    return {start_.position + direction_ * travel, start_.shape};
  }

  [[nodiscard]] VOXHOOD_HD VOXHOOD_NO_INLINE Pose pose_at(double travel) const {
    const auto meeting = Meeting<Shape>::of(sampler_, placed_at(travel));
    return {travel, meeting.field.anchor(), deepest_of<Team>(meeting.field, meeting.shape, 0.25F).touch};
  }

  [[nodiscard]] VOXHOOD_HD float closing_of(const Pose& pose) const {
    return -dot(pose.touch.normal, Floats::of(direction_));
  }

  /// Goes back from an impact to where the shape only touches, by Newton's method within a bracket.
  [[nodiscard]] VOXHOOD_HD Pose first_touch(const Pose& start, double impact) const {
    constexpr float kTolerance = 0.002F;
    constexpr int kMaxSteps = 24;
    const float at_start = start.touch.separation;
    if (at_start < kTolerance &&
        closing_of(start) * (impact - start.travel) > 0.5F * (at_start + kSweepSkin)) {
      return start;
    }
    // The shape may have been sliding on something else all along.
    const float free = larger(smaller(at_start, 0.0F) - kTolerance, -kSweepSkin);
    double clear = start.travel;
    Pose blocked = pose_at(impact);
    if (!blocked.touch) blocked.touch = {{}, Floats::of(direction_) * -1};
    if (blocked.touch.separation >= free) return blocked;
    VOXHOOD_NO_UNROLL
    for (int step = 0; step < kMaxSteps && blocked.travel - clear > kTolerance; ++step) {
      const double back = -blocked.touch.separation / larger(closing_of(blocked), 1e-6F);
      const bool is_newton = back < blocked.travel - clear;
      const Pose pose = pose_at(is_newton ? blocked.travel - back : (clear + blocked.travel) / 2);
      if (pose.touch.separation < free) {
        blocked = pose;
        continue;
      }
      clear = pose.travel;
      const bool is_the_same = dot(pose.touch.normal, blocked.touch.normal) > 0.9999F;
      if (is_newton && pose.touch.separation < kTolerance && (back < 0.25 || is_the_same)) break;
    }
    blocked.travel = clear;
    return blocked;
  }

  [[nodiscard]] VOXHOOD_HD FieldHit hit_of(const Pose& pose) const {
    const CubePoint point = CubePoint{pose.anchor, {}}.moved(pose.touch.point);
    return {static_cast<float>(pose.travel * sampler_.field().space.voxel_size), sampler_.world_point(point),
            pose.touch.normal.narrowed(), sampler_.table().bricks().index_of(point.voxel()), true};
  }

  Sampler sampler_;
  Placement<Shape> start_;
  Doubles direction_;
};

/// All threads of the team get the hit.
template <class Team, class Shape>
VOXHOOD_HD FieldHit sweep(const Sampler& sampler, const Placement<Shape>& start, const Double3& motion) {
  const Heading heading = Heading::of(Vec::of(motion));
  const bool is_sound =
      start.has_valid_size() && start.position.manhattan_length() <= kFarthest && is_within(heading.unit, 2);
  if (!is_sound || sampler.table().bricks().slot_count() == 0) return {};
  const auto direction = Doubles::from([&](int axis) { return heading.unit[axis]; });
  return Sweeper<Team, Shape>(sampler, start, direction)
      .sweep(heading.length * sampler.field().voxels_per_length);
}

}  // namespace voxhood::detail::smooth
