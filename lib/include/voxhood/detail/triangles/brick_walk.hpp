// The bricks along a ray, from near to far. It steps through a brick's 64 cells by their mask, and descends
// into those that are set.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/triangles/index_arrays.hpp"

namespace voxhood::detail::triangles {

/// The part of a ray within a frame's inner box, in world distances.
struct RaySegment {
  Doubles start;      ///< In units, at `first`.
  Doubles direction;  ///< In units per distance.
  double first;
  double last;

  VOXHOOD_HD static RaySegment of(const Frame& frame, const Doubles& origin, const Doubles& direction,
                                  double max_distance) {
    const Doubles scale = Doubles::of(frame.units_per_length);
    RaySegment segment{scaled(origin - Doubles::of(frame.origin), scale), scaled(direction, scale), 0,
                       max_distance};
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const double below = frame.inner.low[axis] - segment.start[axis];
      const double above = frame.inner.high[axis] - segment.start[axis];
      if (std::fabs(segment.direction[axis]) < 1e-200) {
        if (below > 0 || above < 0) segment.last = -1;
        continue;
      }
      const double inverse = 1 / segment.direction[axis];
      segment.first = larger(segment.first, smaller(below * inverse, above * inverse));
      segment.last = smaller(segment.last, larger(below * inverse, above * inverse));
    }
    if (segment.exists()) segment.start = segment.start + segment.direction * segment.first;
    return segment;
  }

  [[nodiscard]] VOXHOOD_HD bool exists() const { return first <= last; }
};

/// The root is mirrored so that the ray ascends on every axis. Positions then only grow, so the walk ends.
class BrickWalk {
 public:
  VOXHOOD_HD explicit BrickWalk(const RaySegment& segment)
      : mirror_(Ints::from([&](int axis) { return segment.direction[axis] < 0 ? kRootUnits - 1 : 0; })),
        start_(Floats::from([&, this](int axis) {
          const double own = mirror_[axis] != 0 ? kRootUnits - segment.start[axis] : segment.start[axis];
          return clamped(static_cast<float>(own), 0.0F, float{kRootUnits - 1});
        })),
        speeds_(Floats::of(segment.direction).absolute()),
        inverse_speeds_{1 / speeds_.x, 1 / speeds_.y, 1 / speeds_.z},
        length_(static_cast<float>(segment.last - segment.first)) {}

  /// Calls search.offer(triangle) for the frame's triangles near the ray, up to search.horizon() + lead from
  /// the segment's start. A triangle may come several times.
  template <class Search>
  VOXHOOD_HD void run(const IndexArrays& index, std::uint32_t frame, float lead, Search& search) const {
    const auto horizon = [&] { return search.horizon() + (lead + std::fabs(lead) * 0x1p-22F); };
    std::uint64_t siblings_at[kRootLevel + 1];
    Cursor at{Ints::of(start_)};
    // Finding the next list in a loop of its own lets a warp's lanes search their lists together.
    while (true) {
      const float end = smaller(length_, horizon());
      ListSlot slot{};
      while (slot.count == 0 && advance(at, siblings_at, end)) {
        const BrickKey brick = brick_at(mirrored(at.position), at.level);
        at.children = 0;
        if (!has_cell(at.siblings, brick.cell_in_parent())) continue;
        slot = index.table.find(brick, frame);
        at.children = slot.children;
      }
      if (slot.count == 0) return;

      const BrickKey brick = brick_at(mirrored(at.position), at.level);
      const Ints last = last_unit(at.position, brick_units(at.level));
      const Ints reached = position_at(smaller(least(exits_past(last)), end), at.position, last);
      const EntryFilter filter(sides_of(UnitBox::around(mirrored(at.position), mirrored(reached)), brick));
      for_each_accepted(
          index.entries + slot.first, slot.count, filter, [](Entry /*entry*/) { return true; },
          [&](Entry entry) { search.offer(entry.triangle()); });
    }
  }

 private:
  /// It starts above the root.
  struct Cursor {
    Ints position;
    std::uint32_t level = kRootLevel + 1;
    std::uint64_t siblings = 0;  ///< The cells that have a brick, in the brick above.
    std::uint64_t children = 1;
  };

  /// Goes down to a child, or on to the next cell. False if the ray ends before it.
  VOXHOOD_HD bool advance(Cursor& at, std::uint64_t (&siblings_at)[kRootLevel + 1], float end) const {
    if (at.children != 0) {
      at.siblings = siblings_at[--at.level] = at.children;
      return true;
    }
    constexpr std::uint32_t kOctant = 0x0033'0033;
    const std::uint32_t cell = brick_at(mirrored(at.position), at.level).cell_in_parent();
    const bool is_octant_empty = (cells_from(at.siblings, cell & 0b101010) & kOctant) == 0;
    const Ints last = last_unit(at.position, brick_units(at.level) << (is_octant_empty ? 1 : 0));
    const Floats exits = exits_past(last);
    const float exit = least(exits);
    if (exit >= length_ || exit > end) return false;

    const Ints within = position_at(exit, at.position, last);
    const Ints next =
        Ints::from([&](int axis) { return exits[axis] == exit ? last[axis] + 1 : within[axis]; });
    const std::int32_t changed =
        (next.x ^ at.position.x) | (next.y ^ at.position.y) | (next.z ^ at.position.z);
    if (changed >= kRootUnits) return false;
    at.position = next;
    const std::uint32_t crossed = (highest_bit(static_cast<std::uint32_t>(changed)) - brick_shift(0)) / 2;
    if (crossed > at.level) at.siblings = siblings_at[crossed];
    at.level = crossed;
    return true;
  }

  VOXHOOD_HD static Ints last_unit(const Ints& position, std::int32_t side) {
    return Ints::from([&](int axis) { return position[axis] | (side - 1); });
  }

  [[nodiscard]] VOXHOOD_HD Floats exits_past(const Ints& last) const {
    return scaled(Floats::of(last + Ints::all(1)) - start_, inverse_speeds_);
  }

  [[nodiscard]] VOXHOOD_HD Ints mirrored(const Ints& unit) const {
    return {unit.x ^ mirror_.x, unit.y ^ mirror_.y, unit.z ^ mirror_.z};
  }

  [[nodiscard]] VOXHOOD_HD Ints position_at(float distance, const Ints& low, const Ints& high) const {
    return Ints::of(lower_of(upper_of(Floats::of(low), start_ + speeds_ * distance), Floats::of(high)));
  }

  Ints mirror_;
  Floats start_;
  Floats speeds_;
  Floats inverse_speeds_;
  float length_;
};

}  // namespace voxhood::detail::triangles
