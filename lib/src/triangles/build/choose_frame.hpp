// Chooses bricks that suit a typical triangle, and the smallest root of them that covers the input. The
// levels that this leaves below the typical one serve smaller triangles.
#pragma once

#include <cstdint>

#include "triangles/build/survey.hpp"

namespace voxhood::detail::triangles {

/// A typical brick's side, in typical boxes. Smaller bricks take more entries, and larger ones longer lists.
inline constexpr float kBoxesPerBrick = 1.6F;

/// The root need not cover triangles that reach this many typical bricks beyond all others.
inline constexpr float kBricksToOuter = 4096;

/// There must be a triangle.
VOXHOOD_HD inline Frame choose_frame(const Survey& survey, float margin) {
  const Bounds<float> core = survey.core();
  const Floats wanted =
      survey.sized > 0 ? survey.typical_size() * kBoxesPerBrick : Floats::all(greatest(core.extent()) / 64);
  Floats brick = upper_of(wanted, Floats::all(larger(greatest(core.extent()) * 0x1p-60F, 1e-25F)));

  // The survey's bounds are rounded to floats.
  const auto padded = [&](const Bounds<float>& box) {
    return box.widened(box.magnitudes() * 0x1p-21F + Floats::all(margin / 2));
  };
  const Bounds<float> covered =
      padded(survey.bounds().within(core.widened(core.extent() + brick * kBricksToOuter)));
  const float bricks_across =
      greatest(Floats::from([&](int axis) { return covered.extent()[axis] / brick[axis]; })) * (1 + 0x1p-12F);
  std::uint32_t typical_level = kRootLevel;
  float root_bricks = 1;
  for (; typical_level > 0 && root_bricks < bricks_across; --typical_level) root_bricks *= 4;
  brick = brick * larger(bricks_across / root_bricks, 1.0F);

  const Floats root = brick * root_bricks;
  const Floats origin = covered.low - root * 0x1p-15F;
  const Floats scale = Floats::from([&](int axis) { return kRootUnits / root[axis]; });
  const Bounds<float> all = padded(survey.bounds());
  const Bounds<float> units{scaled(all.low - origin, scale), scaled(all.high - origin, scale)};
  return {origin, scale,
          units.widened(Floats::all(4 * kSlackUnits)).within({{}, Floats::all(kRootUnits - 1)}),
          typical_level};
}

}  // namespace voxhood::detail::triangles
