// Moves a convex shape through a field. The first impact is found roughly, and then corrected against the
// deepest contact.
#pragma once

#include <concepts>
#include <cstdint>

#include "voxhood/detail/field/contact/contacts.hpp"
#include "voxhood/detail/field/contact/stretch.hpp"

namespace voxhood::detail::smooth {

/// Stands for a team where one thread tries a ball's sweep, and gives up if that needs a walk.
struct Glance {};

template <class Team, class Shape>
class Sweeper {
 public:
  /// The direction has unit length.
  VOXHOOD_HD Sweeper(const Sampler& sampler, const Placement<Shape>& start, const Doubles& direction)
      : sampler_(sampler), start_(start), direction_(direction) {}

  /// The length is in voxels.
  [[nodiscard]] VOXHOOD_HD FieldHit sweep(double length) {
    const Floats padding = start_.shape.extent() + Floats::all(1);
    const BrickTable& table = sampler_.table().bricks();
    const double enters = distance_to_bounds(table, start_.position, direction_, Doubles::of(padding));
    if (!(enters <= length) || !placed_at(enters).is_valid()) return {};
    const double across = (Doubles::of(table.highest_voxel()) - Doubles::of(table.lowest_voxel())).length();
    const double end = smaller(length, enters + across + 2 * padding.length() + 2);
    FieldHit hit;
    VOXHOOD_NO_UNROLL
    for (int turn = 0; turn < 2; ++turn) {
      has_sharp_creases_ = turn == 1;
      const Stop stop = first_stop(enters, end);
      hit = stop.pose.touch ? hit_of(stop) : FieldHit{};
      if (!hit || has_given_up_ || !may_be_caught_in_crease(stop)) break;
      if constexpr (kIsGlance) {
        has_given_up_ = true;
        break;
      }
    }
    return hit;
  }

  /// Only a Glance does.
  [[nodiscard]] VOXHOOD_HD bool has_given_up() const { return has_given_up_; }

 private:
  static constexpr double kLongestStretch = 4096;
  static constexpr bool kIsGlance = std::same_as<Team, Glance>;

  /// The deepest contact at some point of the way.
  struct Pose {
    double travel;
    Ints anchor;
    Touch touch;
  };

  /// Without a touch, the way is free.
  struct Stop {
    Pose pose;
    bool is_inside;
  };

  [[nodiscard]] VOXHOOD_HD Stop first_stop(double from, double end) {
    const Pose start = pose_at(from);
    if (start.touch.separation < -kSweepSkin) return {start, true};
    while (!has_given_up_ && from < end) {
      double impact = HUGE_VAL;
      if (!is_cast_as_ray(from, end, impact)) impact = walk_to_impact(from, end);
      if (impact == HUGE_VAL) break;
      const Pose blocked = pose_at(impact);
      if (!has_sharp_creases_ || !only_slides(blocked)) return {first_touch(start, blocked), false};
      from = impact + 0.25;
    }
    return {};
  }

  [[nodiscard]] VOXHOOD_HD bool only_slides(const Pose& pose) const {
    return pose.touch && pose.touch.separation > -0.9F * kSweepSkin && closing_of(pose) < 0.05F;
  }

  /// Interpolation fills a crease unevenly, which would stop a shape that slides along it.
  [[nodiscard]] VOXHOOD_HD bool may_be_caught_in_crease(const Stop& stop) const {
    const Touch& touch = stop.pose.touch;
    if (stop.is_inside ? touch.separation < -kMaxRounding : closing_of(stop.pose) > 0.6F) return false;
    if (closing_of(stop.pose) < 0.002F && !stop.is_inside) return true;
    const Floats on_core = touch.point + touch.normal * (touch.separation + start_.shape.radius);
    const NearField field(sampler_, stop.pose.anchor);
    const Gap gap = field.gap(on_core);
    if (gap.distortion <= kExactDistortion) return false;
    // The second sweep is slow, and does not help a shape that is inside or runs into the wall either way.
    const Gap sharp = in_sharp_crease(field, on_core, gap);
    const float filling = sharp.distance - gap.distance;
    return filling > 0 && (stop.is_inside ? touch.separation + filling > -2 * kSweepSkin
                                          : -dot(sharp.normal, Floats::of(direction_)) < 0.1F);
  }

  [[nodiscard]] VOXHOOD_HD Meeting<Shape> meeting_at(double travel) const {
    const auto [field, shape] = Meeting<Shape>::of(sampler_, placed_at(travel));
    return {field.with_sharp_creases(!kIsGlance && has_sharp_creases_), shape};
  }

  [[nodiscard]] VOXHOOD_HD Placement<Shape> placed_at(double travel) const {
    return {start_.position + direction_ * travel, start_.shape};
  }

  [[nodiscard]] VOXHOOD_HD VOXHOOD_NO_INLINE Pose pose_at(double travel) {
    const auto [field, shape] = meeting_at(travel);
    constexpr float kMargin = 0.25F;
    Pose pose{travel, field.anchor(), {}};
    if constexpr (kIsGlance) {
      has_given_up_ |= !is_answered_quickly(field, shape, kMargin, Extent::deepest, pose.touch);
    } else {
      pose.touch = deepest_of<Team>(field, shape, kMargin).touch;
    }
    return pose;
  }

  /// The centre of a ball that fits in the band stops at a level of the distances. False where that will not
  /// do.
  VOXHOOD_HD bool is_cast_as_ray(double from, double end, double& impact) const {
    const float radius = start_.shape.radius;
    const float band = sampler_.field().voxels_per_step * kBandSteps;
    if (has_sharp_creases_) return false;
    // Between voxel centres, a sheet's distances do not fall to a small radius.
    if (!std::same_as<Shape, Ball> || radius + kCubeDiagonal > band || (radius > 0 && radius < 1)) {
      return false;
    }
    const Crossing crossing =
        first_crossing(sampler_, placed_at(from).position, direction_, end - from, radius - kSweepSkin);
    if (!crossing.exists) return true;
    impact = from + crossing.distance;
    return decides_contact(NearField(sampler_, crossing.point.cube).gap(crossing.point.within), radius);
  }

  /// Infinite if there is none.
  VOXHOOD_HD double walk_to_impact([[maybe_unused]] double from, [[maybe_unused]] double end) {
    if constexpr (kIsGlance) {
      has_given_up_ = true;
    } else {
      // Short stretches first, because the walk is not ordered along the way.
      double stretch = larger(16.0F, (start_.shape.extent() + Floats::all(1)).length());
      while (from < end && placed_at(from).is_valid()) {
        Stretch<Team, Shape> part(meeting_at(from), Floats::of(direction_),
                                  static_cast<float>(smaller(stretch, end - from)));
        if (float travel = 0; part.finds_impact(sampler_, travel)) return from + travel;
        from += stretch;
        stretch = smaller(2 * stretch, kLongestStretch);
      }
    }
    return HUGE_VAL;
  }

  [[nodiscard]] VOXHOOD_HD float closing_of(const Pose& pose) const {
    return -dot(pose.touch.normal, Floats::of(direction_));
  }

  /// Goes back from an impact to where the shape only touches, by Newton's method within a bracket.
  [[nodiscard]] VOXHOOD_HD Pose first_touch(const Pose& start, Pose blocked) {
    constexpr float kTolerance = 0.002F;
    constexpr int kMaxSteps = 24;
    const float at_start = start.touch.separation;
    if (at_start < kTolerance && dot(start.touch.normal, blocked.touch.normal) > kSamePatch &&
        closing_of(start) * (blocked.travel - start.travel) > 0.5F * (at_start + kSweepSkin)) {
      return start;
    }
    // The shape may have been sliding on something else all along.
    const float free = larger(smaller(at_start, 0.0F) - kTolerance, -kSweepSkin);
    double clear = start.travel;
    if (!blocked.touch) blocked.touch = {{}, Floats::of(direction_) * -1, 0};
    if (blocked.touch.separation >= free) return blocked;
    VOXHOOD_NO_UNROLL
    for (int step = 0; step < kMaxSteps && !has_given_up_ && blocked.travel - clear > kTolerance; ++step) {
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

  [[nodiscard]] VOXHOOD_HD FieldHit hit_of(const Stop& stop) const {
    const Pose& pose = stop.pose;
    const CubePoint point = CubePoint{pose.anchor, {}}.moved(pose.touch.point);
    return {static_cast<float>(pose.travel * sampler_.field().space.voxel_size),
            sampler_.world_point(point),
            pose.touch.normal.narrowed(),
            sampler_.table().bricks().index_of(point.voxel()),
            true,
            stop.is_inside};
  }

  Sampler sampler_;
  Placement<Shape> start_;
  Doubles direction_;
  bool has_sharp_creases_ = false;
  bool has_given_up_ = false;
};

/// False if a Glance gave up. All threads of a team get the hit.
template <class Team, class Shape>
VOXHOOD_HD bool is_swept(const Sampler& sampler, const Placement<Shape>& start, const Double3& motion,
                         FieldHit& hit) {
  const Heading heading = Heading::of(Vec::of(motion));
  const bool is_sound =
      start.has_valid_size() && start.position.manhattan_length() <= kFarthest && is_within(heading.unit, 2);
  hit = {};
  if (!is_sound || sampler.table().bricks().slot_count() == 0) return true;
  Sweeper<Team, Shape> sweeper(sampler, start, Doubles::from([&](int axis) { return heading.unit[axis]; }));
  hit = sweeper.sweep(heading.length * sampler.field().voxels_per_length);
  return !sweeper.has_given_up();
}

template <class Team, class Shape>
VOXHOOD_HD FieldHit sweep(const Sampler& sampler, const Placement<Shape>& start, const Double3& motion) {
  FieldHit hit;
  is_swept<Team>(sampler, start, motion, hit);
  return hit;
}

}  // namespace voxhood::detail::smooth
