// Finds about where a moving shape first enters a field. Along the way each voxel's sum of distances is
// convex, so Newton's method finds its first root and never steps past it.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/placement.hpp"
#include "voxhood/detail/field/contact/refine.hpp"
#include "voxhood/detail/field/contact/seeds.hpp"
#include "voxhood/detail/field/ray_march.hpp"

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
    for_each_tile<Team>(field_, box, wanted, bound, [&, this](const Tile& tile) {
      Impact impact{end_};
      for_each_block<Team>(field_, tile, wanted, bound,
                           [&, this](const BlockCells& block) { pass_brick(block, wanted.limit, impact); });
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
    for_each_voxel<Team>(block, [&, this](const BandVoxel& voxel) {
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
      impact.add(Impact{cast_corner(sampler, shape_.corner(number, direction_ * -1), level)});
    }
    agree<Team>(impact);
    end_ = impact.travel;
  }

  /// How far a point goes until its distance falls below the level.
  [[nodiscard]] VOXHOOD_HD float cast_corner(const Sampler& sampler, const Floats& corner,
                                             float level) const {
    float travel = 0;
    while (travel < end_) {
      const Doubles from = Doubles::of(field_.anchor()) + Doubles::of(corner + direction_ * travel);
      const Crossing crossing = first_crossing(sampler, from, Doubles::of(direction_), end_ - travel, level);
      if (!crossing.exists) break;
      travel += static_cast<float>(crossing.distance);
      // The ray may have met only what interpolation has put into a crease.
      if (!field_.has_sharp_creases() || field_.gap(corner + direction_ * travel).distance < level + 1e-3F) {
        return travel;
      }
      travel += 0.25F;
    }
    return end_;
  }

  NearField field_;
  Shape shape_;
  Floats direction_;
  float end_;  ///< The earliest impact so far.
};

}  // namespace voxhood::detail::smooth
