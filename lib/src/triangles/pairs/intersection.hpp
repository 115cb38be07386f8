// Whether two closed triangles have a point in common. They do if an edge of one meets the other. Either may
// be a segment or a point.
#pragma once

#include <cstdint>

#include "triangles/pairs/orientation.hpp"
#include "voxhood/detail/triangles/separation.hpp"

namespace voxhood::detail::triangles {

using ExactCorners = CornersOf<double>;

/// Whether a line along an edge or along the segment separates them, seen along an axis.
VOXHOOD_HD inline bool look_apart(int axis, const Doubles& p, const Doubles& q,
                                  const ExactCorners& triangle) {
  const int turn = orientation_along(axis, triangle.at[0], triangle.at[1], triangle.at[2]);
  int sides = 0;
  VOXHOOD_NO_UNROLL
  for (int edge = 0; edge < 3; ++edge) {
    const Doubles& from = triangle.at[edge];
    const Doubles& to = triangle.at[(edge + 1) % 3];
    const int side = orientation_along(axis, from, to, p);
    if (side != 0 && side != turn && side == orientation_along(axis, from, to, q)) return true;
    sides += orientation_along(axis, p, q, from);
  }
  return magnitude(sides) == 3;
}

/// The sides are those of the segment's ends, to the triangle's plane.
VOXHOOD_HD inline bool segment_meets(const Doubles& p, const Doubles& q, int side_of_p, int side_of_q,
                                     const ExactCorners& triangle) {
  if (side_of_p * side_of_q > 0) return false;
  const auto& [a, b, c] = triangle.at;
  const Ints turns{orientation(p, q, a, b), orientation(p, q, b, c), orientation(p, q, c, a)};
  if (least(turns) < 0 && greatest(turns) > 0) return false;
  if (side_of_p != 0 || side_of_q != 0) return true;

  // The turns of a triangle without area cancel, so all five points lie in a plane. Along some axis, that
  // plane is seen without overlap.
  if (!Bounds<double>::around(p, q).meets(Bounds<double>::around(triangle.at))) return false;
  VOXHOOD_NO_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (look_apart(axis, p, q, triangle)) return false;
  }
  return true;
}

VOXHOOD_HD VOXHOOD_NO_INLINE inline bool intersect_exactly(Pose pose, std::uint32_t first,
                                                           std::uint32_t second) {
  const ExactCorners both[2] = {pose.exactly_from({}, first), pose.exactly_from({}, second)};
  VOXHOOD_NO_UNROLL
  for (int own = 0; own < 2; ++own) {
    const Doubles(&corners)[3] = both[own].at;
    const ExactCorners& other = both[1 - own];
    const Ints sides = Ints::from(
        [&](int corner) { return orientation(other.at[0], other.at[1], other.at[2], corners[corner]); });
    if (least(sides) > 0 || greatest(sides) < 0) return false;
    VOXHOOD_NO_UNROLL
    for (int from = 0; from < 3; ++from) {
      const int to = (from + 1) % 3;
      if (segment_meets(corners[from], corners[to], sides[from], sides[to], other)) return true;
    }
  }
  return false;
}

/// Tries a triangle's normal, and the normals of its edges within its plane.
VOXHOOD_HD inline bool separates(const Corners& corners, const TwoTriangles& pair) {
  const auto& [a, b, c] = corners.at;
  const Floats normal = rescaled(cross(b - a, c - a));
  const auto across = [&](const Floats& edge) {
    return pair.side_along(rescaled(cross(normal, edge)), 0) != 0;
  };
  return pair.side_along(normal, 0) != 0 || across(b - a) || across(c - b) || across(a - c);
}

VOXHOOD_HD inline bool intersect(const Pose& pose, std::uint32_t first, std::uint32_t second) {
  const TwoTriangles pair = TwoTriangles::of(pose, first, second);
  return !separates(pair.first, pair) && !separates(pair.second, pair) &&
         intersect_exactly(pose, first, second);
}

}  // namespace voxhood::detail::triangles
