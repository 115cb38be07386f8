#pragma once

#include <cstdint>

#include "raster/snapping_unit.hpp"
#include "voxhood/detail/table/mixing.hpp"
#include "voxhood/vector.hpp"

namespace voxhood::detail {

VOXHOOD_HD inline std::uint64_t hash_of(Int3 position) {
  const auto bits = [](std::int32_t coordinate) {
    return std::uint64_t{static_cast<std::uint32_t>(coordinate)};
  };
  return mix64((bits(position.x) << 32 | bits(position.y)) ^ mix64(bits(position.z)));
}

struct Normal {
  std::int64_t along[3];
};

/// A snapped triangle, in units. Coordinates differ by less than 2^30, so products of two fit 64 bits.
struct Triangle {
  std::int32_t corner[3][3];  ///< [corner][axis]

  [[nodiscard]] VOXHOOD_HD Int3 position(std::uint32_t index) const {
    return {corner[index][0], corner[index][1], corner[index][2]};
  }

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

  /// A checksum of open edges: the triangle's area once its corners are hashed into a plane. Modulo 2^64, the
  /// sum is zero over a closed mesh, and over an open one with a probability of about 2^-60.
  [[nodiscard]] VOXHOOD_HD std::uint64_t openness() const {
    const std::uint64_t a = hash_of(position(0));
    const std::uint64_t b = hash_of(position(1));
    const std::uint64_t c = hash_of(position(2));
    return (b - a) * (mix64(c) - mix64(a)) - (c - a) * (mix64(b) - mix64(a));
  }
};

/// The part of a voxel that a triangle has to meet. Like the voxel, it includes its lower ends only.
enum class Target : std::uint8_t {
  cube,
  octahedron,   ///< Between the centres of the faces.
  center,       ///< With ties broken as solid/crossings.hpp says.
  near_center,  ///< Within two units of the centre on each axis.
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

  /// The edge function's maximum over the half-open square from (u, v) with this side. It is >= 0 exactly if
  /// the half-plane meets the square.
  [[nodiscard]] VOXHOOD_HD std::int64_t max_value(std::int32_t u, std::int32_t v, std::int32_t side) const {
    const std::int64_t at_best_corner = std::int64_t{a} * (u + (a > 0 ? side : 0) - through_u) +
                                        std::int64_t{b} * (v + (b > 0 ? side : 0) - through_v);
    // Of the corners only the lowest belongs to the square, so touching any other is not enough.
    return at_best_corner - (larger(a, b) > 0 ? 1 : 0);
  }

  /// The same for the shadow of a target in the voxel at (0, 0).
  template <Target kTarget>
  [[nodiscard]] VOXHOOD_HD std::int64_t max_value() const {
    constexpr std::int32_t kHalf = kUnitsPerVoxel / 2;
    const std::int64_t at_center =
        std::int64_t{a} * (kHalf - through_u) + std::int64_t{b} * (kHalf - through_v);
    if constexpr (kTarget == Target::cube) {
      return max_value(0, 0, kUnitsPerVoxel);
    } else if constexpr (kTarget == Target::octahedron) {
      const std::int32_t rise = larger(a, b);
      const std::int32_t fall = -smaller(a, b);
      return at_center + std::int64_t{kHalf} * larger(rise, fall) - (rise > fall ? 1 : 0);
    } else if constexpr (kTarget == Target::near_center) {
      return at_center + 2 * (std::int64_t{magnitude(a)} + magnitude(b));
    } else {
      return at_center - ((a != 0 ? a : b) < 0 ? 1 : 0);
    }
  }
};

}  // namespace voxhood::detail
