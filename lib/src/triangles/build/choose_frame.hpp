// Chooses bricks that suit a typical triangle, and the smallest root of them that covers a box. The levels
// that this leaves below the typical one serve smaller triangles.
#pragma once

#include <cstdint>

#include "triangles/build/size_classes.hpp"
#include "triangles/build/survey.hpp"

namespace voxhood::detail::triangles {

/// A typical brick's side, in typical boxes. Smaller bricks take more entries, and larger ones longer lists.
inline constexpr float kBoxesPerBrick = 3;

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
          typical_level, greatest(wanted_brick) / kBoxesPerBrick};
}

/// Cuts a window back so that it does not meet a box, and keeps a point that lies outside that box.
VOXHOOD_HD inline Bounds<float> clear_of(const Bounds<float>& window, const Bounds<float>& box,
                                         const Floats& kept) {
  if (!window.meets(box)) return window;
  const int cut = axis_of_greatest(upper_of(box.low - kept, kept - box.high));
  const bool is_above = kept[cut] > box.high[cut];
  return {
      Floats::from([&](int axis) { return axis == cut && is_above ? box.high[axis] : window.low[axis]; }),
      Floats::from([&](int axis) { return axis == cut && !is_above ? box.low[axis] : window.high[axis]; })};
}

/// Adds a frame around each of a class's members that no earlier one covers. `shape` is that of a brick.
VOXHOOD_HD inline void add_detail_frames(const SizeClass& small, const Pose& pose,
                                         const Bounds<float>& bounds, const Floats& shape,
                                         IndexHeader& header) {
  // A root of this width keeps a level below the typical one.
  constexpr float kBricksToSide = 0.45F * kRootUnits / brick_units(2);
  Bounds<float> taken[kMaxDetailFrames];
  Floats brick{};
  for (std::uint32_t seat = 0; seat < SizeClass::kSeats && header.detail_frames < kMaxDetailFrames; ++seat) {
    const SizedTriangle member = small.member(seat);
    if (member.size == 0) continue;
    if (header.detail_frames == 0) brick = shape * (member.size * kBoxesPerBrick);
    const Floats center = pose.leading[member.triangle].at[0];
    Bounds<float> window = Bounds<float>{center, center}.widened(brick * kBricksToSide).within(bounds);
    bool is_free = true;
    for (std::uint32_t earlier = 0; is_free && earlier < header.detail_frames; ++earlier) {
      is_free = !taken[earlier].meets({center, center});
      if (is_free) window = clear_of(window, taken[earlier], center);
    }
    if (!is_free) continue;
    // Two frames' paddings fit into this, so no triangles of both are candidates.
    const Floats gap = window.magnitudes() * 0x1p-18F + brick * 4 + Floats::all(2 * header.margin + 1e-24F);
    taken[header.detail_frames] = window.widened(gap);
    header.frames[header.detail_frames++] = frame_around(window, brick, header.margin);
  }
}

/// There must be a triangle.
VOXHOOD_HD inline void choose_frames(const Survey& survey, const SizeClasses& sizes, const Pose& pose,
                                     IndexHeader& header) {
  const Bounds<float> bounds = survey.bounds();
  const Floats brick =
      survey.sized > 0 ? survey.typical_size() * kBoxesPerBrick : Floats::all(greatest(bounds.extent()) / 64);
  header.frames[kMainFrame] = frame_around(bounds, brick, header.margin);

  const float too_small = kMaxDetailUnits / least(header.frames[kMainFrame].units_per_length);
  if (const SizeClass* const common = sizes.fullest_up_to(too_small, header.triangles)) {
    add_detail_frames(*common, pose, bounds, brick * (1 / greatest(brick)), header);
  }
}

}  // namespace voxhood::detail::triangles
