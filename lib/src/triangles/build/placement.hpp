// Gives a triangle its level and its pieces.
#pragma once

#include <cmath>
#include <cstdint>

#include "triangles/build/choose_frame.hpp"

namespace voxhood::detail::triangles {

/// The finest level whose bricks are at least half as wide as the box, which then meets at most 27 of them.
VOXHOOD_HD inline std::uint16_t level_for(const UnitBox& box, const Frame& frame) {
  const std::int32_t size = greatest(box.extent());
  const std::uint32_t level =
      size < 2 * brick_units(0) ? 0 : (highest_bit(static_cast<std::uint32_t>(size)) - 4) / 2;
  // Each further level costs lookups, so the typical one takes somewhat smaller triangles too.
  const bool is_nearly_typical = level < frame.typical_level && size * 9 > brick_units(frame.typical_level);
  // At the finest level, the slack alone would spread a point over several bricks.
  const std::uint32_t finest = smaller(frame.typical_level, 1U);
  return static_cast<std::uint16_t>(is_nearly_typical ? frame.typical_level : larger(level, finest));
}

/// A triangle in units, at both ends of its step.
struct MovingTriangle {
  Corners start;
  Corners end;
  Floats padding;

  [[nodiscard]] VOXHOOD_HD Bounds<float> swept() const {
    return Bounds<float>::around(start.at).joined(Bounds<float>::around(end.at)).widened(padding);
  }

  [[nodiscard]] VOXHOOD_HD Pieces place(const Frame& frame, std::uint16_t number_of_frame) const {
    const UnitBox box = units_in(swept());
    const Pieces uncut = Pieces::uncut({box, number_of_frame, level_for(box, frame), 1});
    if (uncut.whole.level <= frame.typical_level) return uncut;

    const int first = longest_edge_of(start);
    const MovingTriangle ordered{turned(start, first), turned(end, first),
                                 padding + Floats::all(kSlackUnits)};
    return ordered.cut(frame, uncut);
  }

 private:
  /// Every point of the triangle is a point of its first edge, plus a part of its height.
  [[nodiscard]] VOXHOOD_HD Pieces cut(const Frame& frame, const Pieces& uncut) const {
    const float foot = foot_of(start);
    const auto around = [&](float from, float to) {
      const auto at_moment = [&](const Corners& corners) {
        const Floats edge = corners.at[1] - corners.at[0];
        const auto part = Bounds<float>::around(corners.at[0] + edge * from, corners.at[0] + edge * to);
        const auto height = Bounds<float>::around({}, height_over(corners, foot));
        return Bounds<float>{part.low + height.low, part.high + height.high};
      };
      return at_moment(start).joined(at_moment(end)).widened(padding);
    };
    const float thickness = larger(greatest(upper_of(around(0, 0).extent(), around(1, 1).extent())),
                                   static_cast<float>(brick_units(frame.typical_level)) / kBoxesPerBrick);
    const float pieces = pieces_for(greatest((start.at[1] - start.at[0]).absolute()), thickness);
    if (pieces == 1) return uncut;

    // The pieces' true lows are concave along the edge, and their highs convex, so straight lines hold them.
    const Bounds<float> first = around(0, 1 / pieces);
    const Bounds<float> last = around(1 - 1 / pieces, 1);
    const auto floor_of = [](const Floats& value) {
      return Ints::from([&](int axis) { return static_cast<std::int32_t>(std::floor(value[axis])); });
    };
    const float per_step = 1 / (pieces - 1);
    Pieces result{{uncut.whole.box, uncut.whole.frame, 0, static_cast<std::uint32_t>(pieces)},
                  {{floor_of(first.low), floor_of(first.high)},
                   floor_of((last.low - first.low) * per_step),
                   floor_of((last.high - first.high) * per_step) + Ints::all(1)}};
    result.whole.level =
        larger(level_for(result.box(0), frame), level_for(result.box(result.whole.pieces - 1), frame));
    return result;
  }
};

}  // namespace voxhood::detail::triangles
