#pragma once

#include <cstdint>

#include "grid/snapping_unit.hpp"
#include "voxhood/detail/portable.hpp"

namespace voxhood::detail {

struct Normal {
  std::int64_t along[3];
};

/// A snapped triangle, in units. Coordinates differ by less than 2^30, so products of two fit 64 bits.
struct Triangle {
  std::int32_t corner[3][3];  ///< [corner][axis]

  [[nodiscard]] VOXHOOD_HD std::int32_t lowest(int axis) const {
    return smaller(corner[0][axis], smaller(corner[1][axis], corner[2][axis]));
  }

  [[nodiscard]] VOXHOOD_HD std::int32_t highest(int axis) const {
    return larger(corner[0][axis], larger(corner[1][axis], corner[2][axis]));
  }

  /// Twice the signed area of the shadow on two axes.
  [[nodiscard]] VOXHOOD_HD std::int64_t shadow_area(int u, int v) const {
    return std::int64_t{corner[1][u] - corner[0][u]} * (corner[2][v] - corner[0][v]) -
           std::int64_t{corner[1][v] - corner[0][v]} * (corner[2][u] - corner[0][u]);
  }

  [[nodiscard]] VOXHOOD_HD Normal normal() const {
    return {{shadow_area(1, 2), shadow_area(2, 0), shadow_area(0, 1)}};
  }
};

/// The inner side of one edge of a triangle's shadow: a * (u - through_u) + b * (v - through_v) >= 0.
struct HalfPlane {
  std::int32_t a;
  std::int32_t b;
  std::int32_t through_u;
  std::int32_t through_v;

  /// A collapsed shadow may count as either way round: its edges run in both directions.
  VOXHOOD_HD static HalfPlane of_edge(const Triangle& triangle, int edge, int u, int v, bool clockwise) {
    const std::int32_t* from = triangle.corner[edge];
    const std::int32_t* to = triangle.corner[(edge + 1) % 3];
    const std::int32_t a = from[v] - to[v];
    const std::int32_t b = to[u] - from[u];
    return {clockwise ? -a : a, clockwise ? -b : b, from[u], from[v]};
  }

  /// Not negative exactly if the half-plane meets the half-open square from (u, v) with this side.
  [[nodiscard]] VOXHOOD_HD std::int64_t reach(std::int32_t u, std::int32_t v, std::int32_t side) const {
    const std::int64_t at_best_corner = std::int64_t{a} * (u + (a > 0 ? side : 0) - through_u) +
                                        std::int64_t{b} * (v + (b > 0 ? side : 0) - through_v);
    // Of the corners only the lowest belongs to the square, so touching any other is not enough.
    return at_best_corner - (larger(a, b) > 0 ? 1 : 0);
  }
};

}  // namespace voxhood::detail
