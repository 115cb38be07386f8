// The lattices that a build chooses. Positions in them are integers, called units. A brick of level k is
// 32 * 4^k units wide, and the root covers all of them. World lengths per unit differ between the axes.
#pragma once

#include <cstdint>

#include "voxhood/detail/table/brick.hpp"
#include "voxhood/detail/triangles/vectors.hpp"

namespace voxhood::detail::triangles {

inline constexpr std::uint32_t kRootLevel = 9;

/// The main frame covers all triangles. If some are too small for its finest bricks, as beside a huge floor,
/// detail frames magnify the places where they are. Those do not overlap. All frames keep their bricks in one
/// table.
inline constexpr std::uint32_t kMaxDetailFrames = 15;
inline constexpr std::uint32_t kMainFrame = kMaxDetailFrames;

VOXHOOD_HD constexpr std::uint32_t brick_shift(std::uint32_t level) { return 5 + 2 * level; }
VOXHOOD_HD constexpr std::int32_t brick_units(std::uint32_t level) { return 1 << brick_shift(level); }

/// A float holds each unit to a half.
inline constexpr std::int32_t kRootUnits = brick_units(kRootLevel);

/// Boxes are wider by this, which covers the rounding of the build and of a query together.
inline constexpr float kSlackUnits = 6;

using UnitBox = Bounds<std::int32_t>;

/// The nearest unit within the root.
VOXHOOD_HD inline Ints unit_at(const Floats& position) {
  return Ints::of(lower_of(upper_of(position, Floats{}), Floats::all(kRootUnits - 1)));
}

VOXHOOD_HD inline UnitBox units_in(const Bounds<float>& box) { return {unit_at(box.low), unit_at(box.high)}; }

VOXHOOD_HD inline BrickKey brick_at(const Ints& unit, std::uint32_t level) {
  const auto bricks = Triple<std::uint32_t>::of(unit);
  const std::uint32_t shift = brick_shift(level);
  return {bricks.x >> shift, bricks.y >> shift, bricks.z >> shift, level};
}

VOXHOOD_HD inline Ints first_unit_of(const BrickKey& brick) {
  return Ints::of(brick) * brick_units(brick.level);
}

template <class Visit>
VOXHOOD_HD void for_each_brick_in(const UnitBox& box, std::uint32_t level, Visit visit) {
  const BrickKey first = brick_at(box.low, level);
  const BrickKey last = brick_at(box.high, level);
  // One loop, so that a warp's lanes do not wait for each other at the end of every row.
  for (BrickKey brick = first; brick.z <= last.z;) {
    visit(brick);
    if (++brick.x <= last.x) continue;
    brick.x = first.x;
    if (++brick.y <= last.y) continue;
    brick.y = first.y;
    ++brick.z;
  }
}

struct Frame {
  Floats origin;
  Floats units_per_length;
  Bounds<float> inner;  ///< In units. It holds all of the frame's triangles.
  std::uint32_t typical_level;
  float typical_side;  ///< The longest of a typical triangle's box, in world units.

  [[nodiscard]] VOXHOOD_HD Floats typical_brick() const {
    const auto units = static_cast<float>(brick_units(typical_level));
    return Floats::from([&, this](int axis) { return units / units_per_length[axis]; });
  }
};

}  // namespace voxhood::detail::triangles
