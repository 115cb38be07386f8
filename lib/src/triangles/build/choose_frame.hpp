// Chooses bricks that suit a typical triangle, and the smallest root of them that covers the input. The
// levels that this leaves below the typical one serve smaller triangles.
//
// An input too wide for any root gets larger bricks, unless only a few stray triangles make it so. Those are
// then left to the outer list.
#pragma once

#include <cstddef>
#include <cstdint>

#include "triangles/build/survey.hpp"

namespace voxhood::detail::triangles {

/// A typical brick's side, in typical boxes. Smaller bricks take more entries, and larger ones longer lists.
inline constexpr float kBoxesPerBrick = 1.6F;

/// The root need not cover triangles that reach this many typical bricks beyond all others.
inline constexpr float kBricksToOuter = 4096;

/// The most bricks across a root, and the most at which the slack hardly widens their triangles' boxes.
inline constexpr float kMaxBricksAcross = 1U << 2 * kRootLevel;
inline constexpr float kMaxFineBricksAcross = kMaxBricksAcross / 4;

class FrameChoice {
 public:
  /// There must be a triangle.
  VOXHOOD_HD FrameChoice(const Survey& survey, float margin) : margin_(margin), bounds_(survey.bounds()) {
    const Bounds<float> core = survey.core();
    brick_ = upper_of(
        survey.sized > 0 ? survey.typical_size() * kBoxesPerBrick : Floats::all(greatest(core.extent()) / 64),
        Floats::all(1e-25F));
    covered_ = padded(bounds_.within(core.widened(core.extent() + brick_ * kBricksToOuter)));
  }

  [[nodiscard]] VOXHOOD_HD bool is_too_wide() const {
    return bricks_across(covered_, brick_) > kMaxFineBricksAcross;
  }

  /// What a root of fine bricks can cover, around the median of three triangles.
  [[nodiscard]] VOXHOOD_HD Bounds<float> crowd(const Pose& pose, std::uint32_t triangles) const {
    const auto sample = [&](std::uint32_t sixths) { return pose.leading[triangles / 6 * sixths].at[0]; };
    const auto two = Bounds<float>::around(sample(1), sample(5));
    const Floats median = lower_of(upper_of(sample(3), two.low), lower_of(two.high, bounds_.high));
    const Floats center = upper_of(median, bounds_.low);
    return padded(bounds_.within(Bounds<float>{center, center}.widened(brick_ * (kMaxFineBricksAcross / 3))));
  }

  /// Each triangle would be tested against every stray, or else against all that share its larger brick.
  [[nodiscard]] VOXHOOD_HD bool leaves_out(std::uint32_t strays, std::uint32_t triangles) const {
    const float growth = 1 + bricks_across(covered_, brick_) / kMaxBricksAcross;
    return is_too_wide() && strays < triangles / 2 && static_cast<float>(strays) < 4 * growth * growth;
  }

  [[nodiscard]] VOXHOOD_HD Frame frame() const { return frame_around(covered_); }

  [[nodiscard]] VOXHOOD_HD Frame frame_around(const Bounds<float>& covered) const {
    const Floats brick = upper_of(brick_, Floats::all(greatest(covered.extent()) * 0x1p-60F));
    const float across = bricks_across(covered, brick);
    std::uint32_t typical_level = kRootLevel;
    float root_bricks = 1;
    for (; typical_level > 0 && root_bricks < across; --typical_level) root_bricks *= 4;

    const Floats root = brick * larger(across, root_bricks);
    const Floats origin = covered.low - root * 0x1p-15F;
    const Floats scale = Floats::from([&](int axis) { return kRootUnits / root[axis]; });
    const Bounds<float> all = padded(bounds_);
    const Bounds<float> units{scaled(all.low - origin, scale), scaled(all.high - origin, scale)};
    return {origin, scale,
            units.widened(Floats::all(4 * kSlackUnits)).within({{}, Floats::all(kRootUnits - 1)}),
            typical_level};
  }

 private:
  VOXHOOD_HD static float bricks_across(const Bounds<float>& box, const Floats& brick) {
    return greatest(Floats::from([&](int axis) { return box.extent()[axis] / brick[axis]; })) *
           (1 + 0x1p-12F);
  }

  /// The survey's bounds are rounded to floats.
  [[nodiscard]] VOXHOOD_HD Bounds<float> padded(const Bounds<float>& box) const {
    return box.widened(box.magnitudes() * 0x1p-21F + Floats::all(margin_ / 2));
  }

  float margin_;
  Bounds<float> bounds_;
  Floats brick_;
  Bounds<float> covered_;
};

/// For each triangle, if the input is too wide.
struct CountStraysStep {
  const Survey* survey;
  Pose pose;
  std::uint32_t triangles;
  float margin;
  std::uint32_t* strays;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return !survey->is_empty() && FrameChoice(*survey, margin).is_too_wide() ? triangles : 0;
  }

  VOXHOOD_HD std::uint32_t operator()(std::size_t task) const {
    const Corners corners = pose.leading[task];
    const bool is_within =
        FrameChoice(*survey, margin).crowd(pose, triangles).contains(Bounds<float>::around(corners.at));
    return is_within || corners.at[0].x == kFaultyCoordinate ? 0 : 1;
  }

  VOXHOOD_HD void commit(std::uint32_t count) const {
    if (count > 0) atomic_add(*strays, count);
  }
};

}  // namespace voxhood::detail::triangles
