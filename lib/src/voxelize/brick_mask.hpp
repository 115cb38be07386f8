// Which voxels of a brick a triangle meets. The test is that of Schwarz and Seidel, "Fast Parallel Surface
// and Solid Voxelization on GPUs" (2010): bounding box, plane and three shadows. Here it is done in integers
// and for half-open voxels, so it is exact, also for triangles collapsed to a line or a point.
#pragma once

#include <cstdint>
#include <type_traits>

#include "voxelize/triangle.hpp"
#include "voxhood/vector.hpp"

namespace voxhood::detail {
namespace mask {

/// How far apart in a mask the bits of neighbours along an axis are.
template <int Axis>
inline constexpr int kStride = 1 << 2 * Axis;

/// Multiplying by this repeats a brick's lowest layer along the axis.
template <int Axis>
inline constexpr std::uint64_t kExtrude =
    1 | 1ULL << kStride<Axis> | 1ULL << 2 * kStride<Axis> | 1ULL << 3 * kStride<Axis>;

template <int Axis>
VOXHOOD_HD std::uint64_t within_bounds(const Triangle& local) {
  const int first = larger(local.lowest(Axis) >> kVoxelShift, 0);
  const int last = smaller(local.highest(Axis) >> kVoxelShift, 3);
  // Unsigned wrap-around makes this right for the top layer too.
  using Word = std::conditional_t<Axis == 2, std::uint64_t, std::uint32_t>;
  const Word layers = (Word{1} << kStride<Axis> << kStride<Axis> * last) - (Word{1} << kStride<Axis> * first);
  if constexpr (Axis == 0) return layers * kExtrude<1> * kExtrude<2>;
  if constexpr (Axis == 1) return layers * kExtrude<2>;
  return layers;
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
template <class Word, int U, int V>
VOXHOOD_HD std::uint64_t within_shadow(const Triangle& local, bool clockwise) {
  Word start[3];
  Word step_u[3];
  Word step_v[3];
  VOXHOOD_UNROLL
  for (int edge = 0; edge < 3; ++edge) {
    const HalfPlane inside = HalfPlane::of_edge(local, edge, U, V, clockwise);
    // A step of one voxel adds a multiple of kUnitsPerVoxel, so the low bits never change a sign.
    start[edge] = static_cast<Word>(inside.reach(0, 0, kUnitsPerVoxel) >> kVoxelShift);
    step_u[edge] = inside.a;
    step_v[edge] = inside.b;
  }
  std::uint64_t outside = 0;
  VOXHOOD_UNROLL
  for (int v = 0; v < 4; ++v) {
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

template <class Word>
VOXHOOD_HD std::uint64_t within_shadows(const Triangle& local, const Normal& normal) {
  return within_shadow<Word, 0, 1>(local, normal.along[2] < 0) &
         within_shadow<Word, 1, 2>(local, normal.along[0] < 0) &
         within_shadow<Word, 0, 2>(local, normal.along[1] > 0);
}

/// The voxels at which |start + 2 normal . voxel| <= thickness. Word must hold those values.
template <class Word>
VOXHOOD_HD std::uint64_t within_slab(const Normal& normal, std::int64_t start, std::int64_t thickness) {
  const Word step[3] = {static_cast<Word>(2 * normal.along[0]), static_cast<Word>(2 * normal.along[1]),
                        static_cast<Word>(2 * normal.along[2])};
  std::uint32_t layers[4] = {};
  VOXHOOD_UNROLL
  for (int y = 3; y >= 0; --y) {
    VOXHOOD_UNROLL
    for (int x = 3; x >= 0; --x) {
      const Word lowest = static_cast<Word>(start) + y * step[1] + x * step[0];
      VOXHOOD_UNROLL
      for (int z = 0; z < 4; ++z) {
        layers[z] =
            shift_in<1>(layers[z], distance_plus(lowest, -z * step[2], static_cast<Word>(-thickness - 1)));
      }
    }
  }
  return std::uint64_t{layers[3] << 16 | layers[2]} << 32 | (layers[1] << 16 | layers[0]);
}

VOXHOOD_HD inline std::uint64_t within_plane(const Triangle& local, const Normal& normal) {
  // The terms of this sum may wrap around; the sum itself is small, because the plane is near.
  std::uint64_t wrapping_offset = 0;
  std::int64_t rise = 0;
  std::int64_t fall = 0;
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t along = normal.along[axis];
    wrapping_offset += static_cast<std::uint64_t>(along) * static_cast<std::uint64_t>(local.corner[0][axis]);
    rise += larger<std::int64_t>(along, 0);
    fall -= smaller<std::int64_t>(along, 0);
  }
  const auto offset = static_cast<std::int64_t>(wrapping_offset);
  // How far the first voxel reaches above and below the plane, with touching settled as in HalfPlane.
  const std::int64_t above = rise + ((-offset - (rise > 0 ? 1 : 0)) >> kVoxelShift);
  const std::int64_t below = fall + ((offset - (fall > 0 ? 1 : 0)) >> kVoxelShift);
  // A voxel meets the plane if neither is negative. Across a candidate, they differ by under 7.2 (rise +
  // fall).
  return rise + fall <= 1 << 28 ? within_slab<std::int32_t>(normal, above - below, above + below)
                                : within_slab<std::int64_t>(normal, above - below, above + below);
}

}  // namespace mask

/// `brick` counts bricks from the grid's origin, and must be a candidate of the triangle's Sweep: that keeps
/// it within the bounding box and near the plane, and so every value within its word.
VOXHOOD_HD inline std::uint64_t brick_mask(const Triangle& triangle, Int3 brick) {
  const std::int32_t brick_along[3] = {brick.x, brick.y, brick.z};
  Triangle local{};
  std::int32_t extent = 0;
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    VOXHOOD_UNROLL
    for (int corner = 0; corner < 3; ++corner) {
      local.corner[corner][axis] = triangle.corner[corner][axis] - brick_along[axis] * kUnitsPerBrick;
    }
    extent = larger(extent, local.highest(axis) - local.lowest(axis));
  }
  const Normal normal = local.normal();
  const std::uint64_t shadows = extent <= 1 << 18 ? mask::within_shadows<std::int32_t>(local, normal)
                                                  : mask::within_shadows<std::int64_t>(local, normal);
  return shadows & mask::within_plane(local, normal) & mask::within_bounds<0>(local) &
         mask::within_bounds<1>(local) & mask::within_bounds<2>(local);
}

}  // namespace voxhood::detail
