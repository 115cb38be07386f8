// Sets of the 15 pairs of features that two triangles have.
#pragma once

#include <cstdint>

#include "triangles/pairs/features.hpp"

namespace voxhood::detail::triangles {

/// Bits 0 to 2 are the first triangle's vertices against the second's face, and 3 to 5 the other way round.
/// Bit 6 + 3 i + j is the first one's edge i against the second's edge j.
using PairBits = std::uint32_t;

VOXHOOD_HD inline Features features_at(std::uint32_t bit, std::uint32_t first, std::uint32_t second) {
  if (bit < 3) return {FeatureKind::vertex_face, {first, bit}, {second, 0}};
  if (bit < 6) return {FeatureKind::vertex_face, {second, bit - 3}, {first, 0}};
  return {FeatureKind::edge_edge, {first, bit / 3 - 2}, {second, bit % 3}};
}

/// Boxes around a triangle's vertices during a step.
struct VertexBoxes {
  Bounds<float> of_corner[3];

  VOXHOOD_HD VertexBoxes(const Pose& start, const Pose& end, std::uint32_t triangle) {
    const Corners from = load_constant(start.leading + triangle);
    const Corners to = load_constant(end.leading + triangle);
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      of_corner[corner] = Bounds<float>::around(from.at[corner], to.at[corner]);
    }
  }

  /// Also by what rounding takes from either triangle's boxes.
  VOXHOOD_HD void widen(float margin) {
    const Floats padding =
        Floats::all(margin * (1 + 0x1p-21F) + 0x1p-120F) + of_face().magnitudes() * 0x1p-21F;
    VOXHOOD_UNROLL
    for (Bounds<float>& box : of_corner) box = box.widened(padding);
  }

  [[nodiscard]] VOXHOOD_HD Bounds<float> of_edge(int edge) const {
    return of_corner[edge].joined(of_corner[(edge + 1) % 3]);
  }

  [[nodiscard]] VOXHOOD_HD Bounds<float> of_face() const { return of_edge(0).joined(of_corner[2]); }
};

/// The pairs whose boxes come within the margin. Testing all at once is cheaper than reading each one's
/// vertices.
VOXHOOD_HD inline PairBits pairs_with_near_boxes(const Pose& start, const Pose& end, std::uint32_t first,
                                                 std::uint32_t second, float margin) {
  VertexBoxes a(start, end, first);
  a.widen(margin);
  const VertexBoxes b(start, end, second);
  const auto bit_if = [](bool holds, int bit) { return (holds ? 1U : 0U) << bit; };
  PairBits pairs = 0;
  VOXHOOD_UNROLL
  for (int own = 0; own < 3; ++own) {
    pairs |= bit_if(a.of_corner[own].meets(b.of_face()), own) |
             bit_if(b.of_corner[own].meets(a.of_face()), 3 + own);
    VOXHOOD_UNROLL
    for (int other = 0; other < 3; ++other) {
      pairs |= bit_if(a.of_edge(own).meets(b.of_edge(other)), 6 + 3 * own + other);
    }
  }
  return pairs;
}

}  // namespace voxhood::detail::triangles
