// Tests in floats that two triangles stay apart. Any direction may be tried: a bad one only fails to tell.
// A user's kernel must find the library's candidates, so each product that a compiler could fuse is an FMA.
#pragma once

#include <cstdint>

#include "voxhood/detail/triangles/poses.hpp"

namespace voxhood::detail::triangles {

/// Scaled so that products of it neither overflow nor vanish. Zero gives NaN, which separates nothing.
VOXHOOD_HD inline Floats rescaled(const Floats& direction) {
  return direction * (1 / greatest(direction.absolute()));
}

VOXHOOD_HD inline float fused_dot(const Floats& a, const Floats& b) {
  return std::fma(a.x, b.x, std::fma(a.y, b.y, a.z * b.z));
}

/// The same triangle, starting at another corner.
VOXHOOD_HD inline Corners turned(const Corners& corners, int first) {
  const auto& [a, b, c] = corners.at;
  if (first == 1) return {{b, c, a}};
  if (first == 2) return {{c, a, b}};
  return corners;
}

/// The corner at which the edge starts that is longest along some axis.
VOXHOOD_HD inline int longest_edge_of(const Corners& corners) {
  const auto& [a, b, c] = corners.at;
  return axis_of_greatest(
      Floats{greatest((b - a).absolute()), greatest((c - b).absolute()), greatest((a - c).absolute())});
}

/// Two triangles at one moment, seen from a corner of the first.
struct TwoTriangles {
  Corners first;
  Corners second;
  Floats error;  ///< On each axis, it bounds all rounding in a gap between them.

  VOXHOOD_HD static TwoTriangles of(const Pose& pose, std::uint32_t first, std::uint32_t second) {
    const SplitPoint origin = pose.corner(first, 0);
    const Corners a = pose.seen_from(origin, first);
    const Corners b = pose.seen_from(origin, second);
    const Floats magnitudes = Bounds<float>::around(a.at).joined(Bounds<float>::around(b.at)).magnitudes();
    return {a, b, Floats::from([&](int axis) {
              return std::fma(magnitudes[axis], 0x1p-20F, origin.noise()[axis]);
            })};
  }

  /// 1 if the first lies ahead of the second by more than the margin, -1 if it lies as far behind, else 0.
  [[nodiscard]] VOXHOOD_HD int side_along(const Floats& direction, float margin) const {
    const auto heights = [&](const Corners& corners) {
      return Floats{fused_dot(corners.at[0], direction), fused_dot(corners.at[1], direction),
                    fused_dot(corners.at[2], direction)};
    };
    const Floats a = heights(first);
    const Floats b = heights(second);
    const float needed = std::fma(margin, margin > 0 ? std::sqrt(fused_dot(direction, direction)) : 0,
                                  fused_dot(direction.absolute(), error));
    if (least(a) - greatest(b) > needed) return 1;
    return least(b) - greatest(a) > needed ? -1 : 0;
  }

  /// Across both triangles' longest edges. It separates needles that pass each other.
  [[nodiscard]] VOXHOOD_HD Floats across_lengths() const {
    const auto length_of = [](const Corners& corners) {
      const Corners ordered = turned(corners, longest_edge_of(corners));
      return rescaled(ordered.at[1] - ordered.at[0]);
    };
    const Floats a = length_of(first);
    const Floats b = length_of(second);
    return rescaled({std::fma(a.y, b.z, -(a.z * b.y)), std::fma(a.z, b.x, -(a.x * b.z)),
                     std::fma(a.x, b.y, -(a.y * b.x))});
  }
};

}  // namespace voxhood::detail::triangles
