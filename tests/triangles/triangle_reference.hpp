// The geometry of single triangles, plainly and in long doubles or integers, to hold a TriangleIndex against.
#pragma once

#include <array>
#include <glm/glm.hpp>
#include <optional>

#include "support/reference.hpp"

namespace voxhood::test {

using Real = long double;
using RealPoint = glm::vec<3, Real>;
using RealTriangle = std::array<RealPoint, 3>;

inline RealPoint real_point(const auto& vector) { return {vector.x, vector.y, vector.z}; }

/// How many times `direction` leads from the origin to the triangle. A ray that is parallel to the triangle
/// misses it. On a small lattice the decision is exact, and equal answers are equal to the last bit.
std::optional<Real> ray_parameter(const RealPoint& origin, const RealPoint& direction, RealTriangle triangle);

/// The shortest vector from the second thing to the first.
RealPoint gap_to_triangle(const RealPoint& point, const RealTriangle& triangle);
RealPoint gap_between_edges(RealPoint a, RealPoint b, RealPoint c, RealPoint d);

Real distance_between(const RealTriangle& first, const RealTriangle& second);

/// Exact, for coordinates below 2^18. It asks the simplex method for weights that give both the same point.
bool have_common_point(const LatticeTriangle& first, const LatticeTriangle& second);

}  // namespace voxhood::test
