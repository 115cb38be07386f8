// What a build learns about its triangles before it chooses a frame. It holds only maxima and sums of
// integers, so it does not depend on the threads' order.
#pragma once

#include <cfloat>
#include <cstdint>

#include "voxhood/build_status.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/triangles/index_arrays.hpp"
#include "voxhood/detail/triangles/separation.hpp"

namespace voxhood::detail::triangles {

/// It marks the first corner of a triangle that is left out.
inline constexpr float kFaultyCoordinate = FLT_MAX;

/// Fewer pieces would cost more entries than their tighter boxes save.
inline constexpr float kMinPieces = 4;

/// How many pieces to cut this length into, so that none is shorter than it is thick.
VOXHOOD_HD inline float pieces_for(float length, float thickness) {
  if (length <= thickness * kMinPieces) return 1;
  return length >= thickness * kMaxPieces ? kMaxPieces : std::floor(length / thickness);
}

/// How far a triangle's third corner lies from the first edge. `foot` is its nearest point on that edge, as a
/// share of it.
VOXHOOD_HD inline Floats height_over(const Corners& corners, float foot) {
  return corners.at[2] - corners.at[0] - (corners.at[1] - corners.at[0]) * foot;
}

VOXHOOD_HD inline float foot_of(const Corners& corners) {
  const Floats edge = corners.at[1] - corners.at[0];
  const Floats along = rescaled(edge);
  const float share = dot(corners.at[2] - corners.at[0], along) / dot(edge, along);
  return share > 0 ? smaller(share, 1.0F) : 0;
}

/// The largest of some floats on each axis, as integers of the same order. Zeros stand for none.
struct Maxima {
  Triple<std::uint32_t> keys;

  VOXHOOD_HD static Maxima of(const Floats& values) {
    return {Triple<std::uint32_t>::from([&](int axis) {
      const auto bits = with_same_bits<std::uint32_t>(values[axis]);
      return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
    })};
  }

  [[nodiscard]] VOXHOOD_HD Floats values() const {
    return Floats::from([&](int axis) {
      return with_same_bits<float>(keys[axis] >> 31 != 0 ? keys[axis] ^ 1U << 31 : ~keys[axis]);
    });
  }

  VOXHOOD_HD friend Maxima operator+(const Maxima& a, const Maxima& b) { return {upper_of(a.keys, b.keys)}; }

  VOXHOOD_HD void add(const Maxima& other) {
    atomic_max(keys.x, other.keys.x);
    atomic_max(keys.y, other.keys.y);
    atomic_max(keys.z, other.keys.z);
  }
};

/// All zeros for no triangles.
struct Survey {
  Maxima highs;
  Maxima negated_lows;
  Triple<std::uint64_t> size_bits;  ///< A float's bits grow as its logarithm does.
  std::uint32_t sized;              ///< The triangles that are more than a point.
  std::uint32_t skipped;
  std::uint32_t inverted_fault;  ///< ~(triangle * 4 + fault), so that the first one is the largest.

  /// The corners are seen from `origin`.
  VOXHOOD_HD static Survey of(const Floats& origin, const Corners& start, const Corners& end, float margin) {
    const Bounds<float> box = Bounds<float>::around(start.at).joined(Bounds<float>::around(end.at));
    const Floats low = origin + box.low;
    const Floats high = origin + box.high;
    Survey survey{};
    survey.highs = Maxima::of(high);
    survey.negated_lows = Maxima::of(low * -1);
    const Floats extent = box.extent() + Floats::all(margin);
    if (greatest(extent) == 0) return survey;

    // A needle along an axis asks for bricks as long as itself, and a slanted one for bricks that fit its
    // pieces.
    const float median = larger(smaller(extent.x, extent.y), smaller(larger(extent.x, extent.y), extent.z));
    const Corners ordered = turned(start, longest_edge_of(start));
    const float motion = greatest(box.extent() - Bounds<float>::around(start.at).extent());
    const float thickness =
        larger(greatest(height_over(ordered, foot_of(ordered)).absolute()), motion) + margin;
    const Floats size = upper_of(extent, Floats::all(larger(median, greatest(extent) * 0x1p-16F))) *
                        (1 / pieces_for(median, thickness));
    survey.size_bits =
        Triple<std::uint64_t>::from([&](int axis) { return with_same_bits<std::uint32_t>(size[axis]); });
    survey.sized = 1;
    return survey;
  }

  VOXHOOD_HD static Survey of_fault(std::uint32_t triangle, InputFault fault) {
    return {{}, {}, {}, 0, 1, ~(triangle * 4 + static_cast<std::uint32_t>(fault))};
  }

  VOXHOOD_HD friend Survey operator+(const Survey& a, const Survey& b) {
    return {a.highs + b.highs, a.negated_lows + b.negated_lows, a.size_bits + b.size_bits,
            a.sized + b.sized, a.skipped + b.skipped,           larger(a.inverted_fault, b.inverted_fault)};
  }

  /// Any number of threads may add at once.
  VOXHOOD_HD void add(const Survey& part) {
    highs.add(part.highs);
    negated_lows.add(part.negated_lows);
    atomic_add(size_bits.x, part.size_bits.x);
    atomic_add(size_bits.y, part.size_bits.y);
    atomic_add(size_bits.z, part.size_bits.z);
    atomic_add(sized, part.sized);
    if (part.skipped == 0) return;
    atomic_add(skipped, part.skipped);
    atomic_max(inverted_fault, part.inverted_fault);
  }

  [[nodiscard]] VOXHOOD_HD bool is_empty() const { return highs.keys.x == 0; }
  [[nodiscard]] VOXHOOD_HD Bounds<float> bounds() const {
    return {negated_lows.values() * -1, highs.values()};
  }

  /// The geometric mean, within 6%. Some triangle must have a size.
  [[nodiscard]] VOXHOOD_HD Floats typical_size() const {
    return Floats::from(
        [&](int axis) { return with_same_bits<float>(static_cast<std::uint32_t>(size_bits[axis] / sized)); });
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t first_skipped() const { return ~inverted_fault / 4; }
  [[nodiscard]] VOXHOOD_HD InputFault first_fault() const {
    return static_cast<InputFault>(~inverted_fault % 4);
  }
};

}  // namespace voxhood::detail::triangles
