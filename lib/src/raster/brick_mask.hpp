// Which voxels of a brick a triangle meets. The test is that of Schwarz and Seidel, "Fast Parallel Surface
// and Solid Voxelization on GPUs" (2010): bounding box, plane and three shadows. Here it is done in integers
// and for half-open voxels, so it is exact, also for triangles collapsed to a line or a point.
#pragma once

#include <cstdint>

#include "raster/triangle.hpp"
#include "voxhood/detail/table/brick.hpp"

namespace voxhood::detail {

/// A triangle as seen from a brick's lowest corner.
struct LocalTriangle {
  Triangle triangle{};
  Normal normal{};
  bool has_short_edges;  ///< Whether the edge functions' values within the brick fit in 32 bits.

  /// `brick` counts bricks from the grid's origin, and must be a candidate of the triangle's Footprint: that
  /// keeps it within the bounding box and near the plane, and so every value within its word.
  VOXHOOD_HD LocalTriangle(const Triangle& snapped, Int3 brick) {
    const std::int32_t brick_along[3] = {brick.x, brick.y, brick.z};
    std::int32_t extent = 0;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      VOXHOOD_UNROLL
      for (int corner = 0; corner < 3; ++corner) {
        triangle.corner[corner][axis] = snapped.corner[corner][axis] - brick_along[axis] * kUnitsPerBrick;
      }
      extent = larger(extent, triangle.highest(axis) - triangle.lowest(axis));
    }
    normal = triangle.normal();
    has_short_edges = extent <= 1 << 18;
  }

  /// Whether the plane's values within the brick fit in 32 bits. They differ by under 7.2 times this sum.
  [[nodiscard]] VOXHOOD_HD bool has_small_normal() const {
    return magnitude(normal.along[0]) + magnitude(normal.along[1]) + magnitude(normal.along[2]) <= 1 << 28;
  }

  /// normal . (point - plane), at the point with this coordinate on every axis.
  [[nodiscard]] VOXHOOD_HD std::int64_t height_at(std::int32_t coordinate) const {
    // The terms of this sum may wrap around; the sum itself is small, because the plane is near.
    std::uint64_t height = 0;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      height += static_cast<std::uint64_t>(normal.along[axis]) *
                static_cast<std::uint64_t>(coordinate - triangle.corner[0][axis]);
    }
    return static_cast<std::int64_t>(height);
  }

  [[nodiscard]] VOXHOOD_HD std::int64_t height_of_first_center() const {
    return height_at(kUnitsPerVoxel / 2);
  }
};

namespace mask {

template <int Axis>
VOXHOOD_HD std::uint64_t within_bounds(const Triangle& local) {
  return cells_between<Axis>(local.lowest(Axis) >> kVoxelShift, local.highest(Axis) >> kVoxelShift);
}

/// Shifts the top Bits of a value in from the right: one instruction on a GPU, where placing a sign bit
/// anywhere else takes two or three.
template <int Bits, class Word>
VOXHOOD_HD std::uint32_t shift_in(std::uint32_t bits, Word value) {
  const auto top_word = static_cast<std::uint32_t>(value >> (8 * sizeof(Word) - 32));
#ifdef __CUDA_ARCH__
  return __funnelshift_l(top_word, bits, Bits);
#else
  return bits << Bits | top_word >> (32 - Bits);
#endif
}

/// |a - b| + addend.
template <class Word>
VOXHOOD_HD Word distance_plus(Word a, Word b, Word addend) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) == 4) return static_cast<Word>(__sad(a, b, static_cast<unsigned>(addend)));
#endif
  return magnitude(a - b) + addend;
}

/// The voxels whose shadows on axes U < V meet the triangle's. Word must hold the edge functions' values.
/// Only the first Rows along V are tested.
template <Target kTarget, class Word, int U, int V, int Rows = 4>
VOXHOOD_HD std::uint64_t within_shadow(const Triangle& local, bool clockwise) {
  Word start[3];
  Word step_u[3];
  Word step_v[3];
  VOXHOOD_UNROLL
  for (int edge = 0; edge < 3; ++edge) {
    const HalfPlane inside = HalfPlane::of_edge(local, edge, U, V, clockwise);
    // A step of one voxel adds a multiple of kUnitsPerVoxel, so the low bits never change a sign.
    start[edge] = static_cast<Word>(inside.max_value<kTarget>() >> kVoxelShift);
    step_u[edge] = inside.a;
    step_v[edge] = inside.b;
  }
  std::uint64_t outside = 0;
  VOXHOOD_UNROLL
  for (int v = 0; v < Rows; ++v) {
    std::uint32_t row = 0;
    VOXHOOD_UNROLL
    for (int u = 3; u >= 0; --u) {
      const auto value = [&](int edge) { return start[edge] + v * step_v[edge] + u * step_u[edge]; };
      row = shift_in<kStride<U>>(row, value(0) | value(1) | value(2));
    }
    outside |= (row >> (kStride<U> - 1) & kExtrude<U>) << v * kStride<V>;
  }
  return ~(outside * kExtrude<3 - U - V>);
}

template <Target kTarget, class Word>
VOXHOOD_HD std::uint64_t within_shadows(const LocalTriangle& local) {
  return within_shadow<kTarget, Word, 0, 1>(local.triangle, local.normal.along[2] < 0) &
         within_shadow<kTarget, Word, 1, 2>(local.triangle, local.normal.along[0] < 0) &
         within_shadow<kTarget, Word, 0, 2>(local.triangle, local.normal.along[1] > 0);
}

/// The cells at which value(x, y, z) is negative.
template <class Value>
VOXHOOD_HD std::uint64_t where_negative(Value value) {
  std::uint32_t layers[4] = {};
  const auto add_row = [&](int y) {
    VOXHOOD_UNROLL
    for (int x = 3; x >= 0; --x) {
      VOXHOOD_UNROLL
      for (int z = 0; z < 4; ++z) layers[z] = shift_in<1>(layers[z], value(x, y, z));
    }
  };
  if constexpr (sizeof(value(0, 0, 0)) == 4) {
    VOXHOOD_UNROLL
    for (int y = 3; y >= 0; --y) add_row(y);
  } else {
    // Unrolled, the rare wide case would take the registers that the narrow one needs.
    VOXHOOD_NO_UNROLL
    for (int y = 3; y >= 0; --y) add_row(y);
  }
  return std::uint64_t{layers[3] << 16 | layers[2]} << 32 | (layers[1] << 16 | layers[0]);
}

/// The voxels at which |start + 2 normal . voxel| <= thickness. Word must hold those values.
template <class Word>
VOXHOOD_HD std::uint64_t within_slab(const Normal& normal, std::int64_t start, std::int64_t thickness) {
  const Word step[3] = {static_cast<Word>(2 * normal.along[0]), static_cast<Word>(2 * normal.along[1]),
                        static_cast<Word>(2 * normal.along[2])};
  return where_negative([&](int x, int y, int z) {
    return distance_plus(static_cast<Word>(start) + y * step[1] + x * step[0], -z * step[2],
                         static_cast<Word>(-thickness - 1));
  });
}

/// How far the first voxel's target extends above and below the plane. Touching is settled as in HalfPlane.
struct PlaneReach {
  std::int64_t above;
  std::int64_t below;
};

template <Target kTarget>
VOXHOOD_HD PlaneReach reach_from_plane(const LocalTriangle& local) {
  const std::int64_t (&normal)[3] = local.normal.along;
  std::int64_t above = 0;
  std::int64_t below = 0;
  if constexpr (kTarget == Target::cube) {
    std::int64_t rise = 0;
    std::int64_t fall = 0;
    VOXHOOD_UNROLL
    for (const std::int64_t along : normal) {
      rise += larger<std::int64_t>(along, 0);
      fall -= smaller<std::int64_t>(along, 0);
    }
    const std::int64_t height = local.height_at(0);
    above = rise + ((height - (rise > 0 ? 1 : 0)) >> kVoxelShift);
    below = fall + ((-height - (fall > 0 ? 1 : 0)) >> kVoxelShift);
  } else {
    const std::int64_t rise = larger(normal[0], larger(normal[1], normal[2]));
    const std::int64_t fall = -smaller(normal[0], smaller(normal[1], normal[2]));
    const std::int64_t arm = larger(rise, fall) * (kUnitsPerVoxel / 2);
    const std::int64_t height = local.height_of_first_center();
    above = (arm + height - (rise > fall ? 1 : 0)) >> kVoxelShift;
    below = (arm - height - (fall > rise ? 1 : 0)) >> kVoxelShift;
  }
  return {above, below};
}

template <Target kTarget>
VOXHOOD_HD std::uint64_t within_plane(const LocalTriangle& local) {
  const auto [above, below] = reach_from_plane<kTarget>(local);
  // A voxel meets the plane if neither is negative.
  return local.has_small_normal() ? within_slab<std::int32_t>(local.normal, above - below, above + below)
                                  : within_slab<std::int64_t>(local.normal, above - below, above + below);
}

}  // namespace mask

/// With Target::octahedron, this is the paper's 6-separating test.
template <Target kTarget>
VOXHOOD_HD std::uint64_t brick_mask(const LocalTriangle& local) {
  const std::uint64_t shadows = local.has_short_edges ? mask::within_shadows<kTarget, std::int32_t>(local)
                                                      : mask::within_shadows<kTarget, std::int64_t>(local);
  return shadows & mask::within_plane<kTarget>(local) & mask::within_bounds<0>(local.triangle) &
         mask::within_bounds<1>(local.triangle) & mask::within_bounds<2>(local.triangle);
}

}  // namespace voxhood::detail
