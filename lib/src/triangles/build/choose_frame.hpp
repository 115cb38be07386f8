// Chooses bricks that suit a typical triangle, and the smallest root of them that covers a box. The levels
// that this leaves below the typical one serve smaller triangles.
#pragma once

#include <cstdint>

#include "triangles/build/size_classes.hpp"
#include "triangles/build/survey.hpp"

namespace voxhood::detail::triangles {

/// A typical brick's side, in typical boxes. Smaller bricks take more entries, and larger ones longer lists.
inline constexpr float kBoxesPerBrick = 1.6F;

/// A triangle up to this size is too small for the main frame.
inline constexpr float kMaxDetailUnits = 28;

/// If no root of such bricks is wide enough, they grow.
VOXHOOD_HD inline Frame frame_around(const Bounds<float>& box, const Floats& wanted_brick, float margin) {
  // The survey's bounds are rounded to floats.
  const Bounds<float> covered = box.widened(box.magnitudes() * 0x1p-21F + Floats::all(margin / 2));
  const Floats brick =
      upper_of(wanted_brick, Floats::all(larger(greatest(covered.extent()) * 0x1p-60F, 1e-25F)));
  const float bricks_across =
      greatest(Floats::from([&](int axis) { return covered.extent()[axis] / brick[axis]; })) * (1 + 0x1p-12F);
  std::uint32_t typical_level = kRootLevel;
  float root_bricks = 1;
  for (; typical_level > 0 && root_bricks < bricks_across; --typical_level) root_bricks *= 4;

  const Floats root = brick * larger(bricks_across, root_bricks);
  const Floats origin = covered.low - root * 0x1p-15F;
  const Floats scale = Floats::from([&](int axis) { return kRootUnits / root[axis]; });
  const Bounds<float> units{scaled(covered.low - origin, scale), scaled(covered.high - origin, scale)};
  return {origin, scale,
          units.widened(Floats::all(4 * kSlackUnits)).within({{}, Floats::all(kRootUnits - 1)}),
          typical_level, greatest(wanted_brick)};
}

/// There must be a triangle.
VOXHOOD_HD inline void choose_frames(const Survey& survey, const SizeClasses& sizes, const Pose& pose,
                                     IndexHeader& header) {
  const Bounds<float> bounds = survey.bounds();
  const Floats brick =
      survey.sized > 0 ? survey.typical_size() * kBoxesPerBrick : Floats::all(greatest(bounds.extent()) / 64);
  header.frames[kMainFrame] = frame_around(bounds, brick, header.margin);

  const float too_small = kMaxDetailUnits / least(header.frames[kMainFrame].units_per_length);
  const SizedTriangle common = sizes.common_up_to(too_small, header.triangles);
  if (common.size == 0) return;
  // A root of this width keeps a level below the typical one.
  constexpr float kBricksToSide = 0.45F * kRootUnits / brick_units(2);
  const Floats fine_brick = brick * (1 / greatest(brick)) * (common.size * kBoxesPerBrick);
  const Floats center = pose.leading[common.triangle].at[0];
  const Bounds<float> window = Bounds<float>{center, center}.widened(fine_brick * kBricksToSide);
  header.frames[kDetailFrame] = frame_around(window.within(bounds), fine_brick, header.margin);
  header.has_detail_frame = true;
}

}  // namespace voxhood::detail::triangles
