// The distance to a triangle, measured in its own plane (Jones 1995).
//
// Axis u runs along the longest edge, v points to the third corner, and w is the normal. The nearest edge is
// the base if the point lies below it, and else the side over which it stands:
//
//            /|`.
//     left  / |   `.  right       v
//          /  |     `.            |
//         '---+-------`           +-- u
//            base
//
// The formulas of two neighbouring cases agree on their border, so rounding cannot pick a wrong edge, even in
// a triangle that has collapsed.
#pragma once

#include <cmath>
#include <cstdint>

#include "raster/triangle.hpp"
#include "voxhood/detail/table/brick.hpp"
#include "voxhood/detail/triple.hpp"

namespace voxhood::detail {

/// A tile is a brick of level 1. Positions in it count voxels from its centre.
inline constexpr std::int32_t kTileSide = 16;

/// From a brick's centre to its outermost voxel centres, along each axis.
inline constexpr float kBrickHalfSpan = 1.5F;

VOXHOOD_HD constexpr Floats center_in_tile(std::uint32_t brick) {
  return Floats::of(cell_offset(brick) * 4 - Ints::all(6));
}

/// Of a brick's first voxel centre.
VOXHOOD_HD constexpr Floats first_voxel_in_tile(std::uint32_t brick) {
  return center_in_tile(brick) - Floats::all(kBrickHalfSpan);
}

/// In units of snapping.
VOXHOOD_HD inline Ints center_of_tile(BrickKey tile) {
  return (Ints::of(tile.voxel(0)) + Ints::all(kTileSide / 2)) * kUnitsPerVoxel;
}

VOXHOOD_HD inline Floats position_in(BrickKey tile, Int3 snapped) {
  return Floats::of(Ints::of(snapped) - center_of_tile(tile)) * (1.0F / kUnitsPerVoxel);
}

VOXHOOD_HD inline Floats centroid_in(BrickKey tile, const Triangle& triangle) {
  const auto corner = [&](std::uint32_t number) {
    return Triple<std::int64_t>::of(Ints::of(triangle.position(number)) - center_of_tile(tile));
  };
  return Floats::of(corner(0) + corner(1) + corner(2)) * (1.0F / (3 * kUnitsPerVoxel));
}

/// A triangle as one tile sees it. All numbers that matter are small, so floats do for a triangle of any
/// size.
class alignas(16) PlaneTriangle {
 public:
  /// The unit of the distances, in voxels. It exceeds every band, so they may be clamped to 1.
  static constexpr float kUnit = 64;

  /// Leaves it uninitialised, as a kernel's shared memory requires.
  PlaneTriangle() = default;

  VOXHOOD_HD PlaneTriangle(const Triangle& triangle, BrickKey tile) {
    constexpr std::int32_t kLongestForFloats = 1024 * kUnitsPerVoxel;
    const Ints center = center_of_tile(tile);
    const auto extent = [&](int axis) { return triangle.highest(axis) - triangle.lowest(axis); };
    if (larger(extent(0), larger(extent(1), extent(2))) <= kLongestForFloats) {
      lay_flat<float>(triangle, center);
    } else {
      lay_flat<double>(triangle, center);
    }
  }

  /// In units. Both back ends fuse the same operations, and so get the same bits.
  [[nodiscard]] VOXHOOD_HD float squared_distance(float x, float y, float z) const {
    const float u = std::fma(u_axis_.x, x, std::fma(u_axis_.y, y, std::fma(u_axis_.z, z, center_u_)));
    const float v = std::fma(v_axis_.x, x, std::fma(v_axis_.y, y, v_axis_.z * z));
    const float w = std::fma(w_axis_.x, x, std::fma(w_axis_.y, y, std::fma(w_axis_.z, z, center_w_)));
    const Edge side = side_at(u);
    const float beside_side = std::fma(u, side.normal_u, std::fma(v, side.normal_v, side.beside));
    const float along_side = std::fma(u, side.normal_v, std::fma(v, -side.normal_u, side.along));
    const auto [beside, past] = gaps_at(u, v, {beside_side, std::fabs(along_side) - side.half_length});
    return std::fma(beside, beside, std::fma(past, past, w * w));
  }

  /// Leaves out bricks of the tile that have no voxel centre within `reach` voxels. Two planes may show that:
  /// the triangle's own, and the one through its nearest point to the brick's centre. Bricks near the
  /// centroid need no such test.
  [[nodiscard]] VOXHOOD_HD std::uint64_t bricks_within(float reach, const Floats& centroid,
                                                       std::uint64_t bricks) const {
    const float farthest = reach / kUnit + kBrickHalfSpan * w_axis_.manhattan_length();
    float heights[3][4];
    float squared_gaps[3][4];
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      VOXHOOD_UNROLL
      for (std::uint32_t slice = 0; slice < 4; ++slice) {
        const float center = center_in_tile(slice).x;
        const float gap = larger(std::fabs(center - centroid[axis]) - kBrickHalfSpan, 0.0F);
        heights[axis][slice] = w_axis_[axis] * center;
        squared_gaps[axis][slice] = gap * gap;
      }
    }
    bricks &= bricks_where([&, this](int x, int y, int z) {
      return std::fabs(heights[0][x] + (heights[1][y] + (heights[2][z] + center_w_))) <= farthest;
    });
    const std::uint64_t near_centroid = bricks_where([&](int x, int y, int z) {
      return squared_gaps[0][x] <= reach * reach - squared_gaps[2][z] - squared_gaps[1][y];
    });
    for_each_cell(bricks & ~near_centroid, [&, this](std::uint32_t brick) {
      if (!may_reach(center_in_tile(brick), reach / kUnit)) bricks ^= std::uint64_t{1} << brick;
    });
    return bricks;
  }

 protected:  // For plane_lanes.hpp.
  template <class Holds>
  VOXHOOD_HD static std::uint64_t bricks_where(Holds holds) {
    std::uint64_t bricks = 0;
    VOXHOOD_UNROLL
    for (int brick = 0; brick < 64; ++brick) {
      bricks |= std::uint64_t{holds(brick & 3, brick >> 2 & 3, brick >> 4)} << brick;
    }
    return bricks;
  }

  [[nodiscard]] VOXHOOD_HD bool may_reach(const Floats& center, float reach) const {
    const float u = dot(u_axis_, center) + center_u_;
    const float v = dot(v_axis_, center);
    const float w = dot(w_axis_, center) + center_w_;
    const Edge edge = v < base_v_ ? Edge{0, -1, base_v_, 0, base_half_length_} : side_at(u);
    const float beside = larger(u * edge.normal_u + v * edge.normal_v + edge.beside, 0.0F);
    const float along = u * edge.normal_v - v * edge.normal_u + edge.along;
    const float past = std::copysign(larger(std::fabs(along) - edge.half_length, 0.0F), along);
    const Floats away = u_axis_ * (beside * edge.normal_u + past * edge.normal_v) +
                        v_axis_ * (beside * edge.normal_v - past * edge.normal_u) + w_axis_ * w;
    const float squared = beside * beside + past * past + w * w;
    const float gap_times_distance = larger(squared - kBrickHalfSpan * away.manhattan_length(), 0.0F);
    return gap_times_distance * gap_times_distance <= reach * reach * squared;
  }

  /// `beside` and `along` are where the origin lies, from the edge's middle.
  struct Edge {
    float normal_u;
    float normal_v;
    float beside;
    float along;
    float half_length;
  };

  /// How far a point lies outside an edge's line, and beyond its ends.
  struct Gaps {
    float beside;
    float past;
  };

  /// Those of the side, or of the base if the point lies below it; and zero where they are negative.
  [[nodiscard]] VOXHOOD_HD Gaps gaps_at(float u, float v, Gaps side) const {
#ifdef __CUDA_ARCH__
    // Saturation comes free with an instruction, but the compiler would select first and saturate afterwards.
    Gaps gaps{__saturatef(side.beside), __saturatef(side.past)};
    asm("{ .reg .pred below; setp.lt.f32 below, %2, %3;"
        "  @below sub.sat.f32 %0, %3, %2; @below sub.sat.f32 %1, %4, %5; }"
        : "+f"(gaps.beside), "+f"(gaps.past)
        : "f"(v), "f"(base_v_), "f"(fabsf(u)), "f"(base_half_length_));
    return gaps;
#else
    const bool is_below = v < base_v_;
    const float beside = is_below ? base_v_ - v : side.beside;
    const float past = is_below ? std::fabs(u) - base_half_length_ : side.past;
    return {beside > 0 ? beside : 0, past > 0 ? past : 0};
#endif
  }

  [[nodiscard]] VOXHOOD_HD Edge side_at(float u) const {
    const bool is_left = u < apex_u_;
    const auto of_side = [is_left](float left, float right) { return is_left ? left : right; };
    return {of_side(left_.normal_u, right_.normal_u), of_side(left_.normal_v, right_.normal_v),
            of_side(left_.beside, right_.beside), of_side(left_.along, right_.along),
            of_side(left_.half_length, right_.half_length)};
  }

  /// Cutting off an edge far from the tile keeps its middle near it.
  template <class Real>
  VOXHOOD_HD static Real near_tile(Real end) {
    constexpr Real kFar = 4;
    return smaller(larger(end, -kFar), kFar);
  }

  /// The edge from (u, v) on. One of no length counts as upright, facing along u as `facing` says.
  template <class Real>
  VOXHOOD_HD static Edge edge_from(Real u, Real v, Real run, Real rise, Real facing) {
    const Real length = std::sqrt(run * run + rise * rise);
    const Real per_length = length > 0 ? 1 / length : 0;
    const Real normal_u = length > 0 ? -rise * per_length : facing;
    const Real normal_v = run * per_length;
    const Real first = near_tile(u * normal_v - v * normal_u);
    const Real last = near_tile(u * normal_v - v * normal_u + length);
    return {static_cast<float>(normal_u), static_cast<float>(normal_v),
            static_cast<float>(-(u * normal_u + v * normal_v)), static_cast<float>(-(first + last) / 2),
            static_cast<float>((last - first) / 2)};
  }

  template <class Real>
  VOXHOOD_HD void lay_flat(const Triangle& triangle, const Ints& center) {
    using Vector = Triple<Real>;
    constexpr Real kScale = Real{1} / (kUnit * kUnitsPerVoxel);
    const auto between = [](const Ints& from, const Ints& to) { return Vector::of(to - from) * kScale; };
    Ints start = Ints::of(triangle.position(0));
    Ints end = Ints::of(triangle.position(1));
    Ints apex = Ints::of(triangle.position(2));
    const auto squared = [&](const Ints& from, const Ints& to) {
      return dot(between(from, to), between(from, to));
    };
    VOXHOOD_UNROLL
    for (int turn = 0; turn < 2; ++turn) {
      if (squared(start, end) >= larger(squared(end, apex), squared(apex, start))) continue;
      const Ints first = start;
      start = end;
      end = apex;
      apex = first;
    }

    // The integer normal is exact, however thin the triangle.
    const Normal exact = triangle.normal();
    const Vector normal =
        Vector::from([&](int axis) { return static_cast<Real>(exact.along[axis]); }) * (kScale * kScale);
    const Real length = between(start, end).length();
    const Real twice_area = normal.length();
    const Vector u_axis = length > 0 ? between(start, end) * (1 / length) : Vector{1, 0, 0};
    const Vector aside = std::fabs(u_axis.x) < Real{0.5} ? Vector{1, 0, 0} : Vector{0, 1, 0};
    const Vector w_axis = twice_area > 0 ? normal * (1 / twice_area) : cross(u_axis, aside).unit();
    const Vector v_axis = cross(w_axis, u_axis);
    const Real run = smaller(larger<Real>(dot(between(start, apex), u_axis), 0), length);
    const Real rise = twice_area > 0 ? twice_area / length : 0;

    const Real from_center = dot(between(center, start), u_axis);
    // The base is cut shorter than the sides, because they count from its middle.
    const Real first = near_tile(2 * from_center) / 2;
    const Real last = near_tile(2 * (from_center + length)) / 2;
    const Real u = from_center - (first + last) / 2;
    const Real v = dot(between(center, start), v_axis);
    u_axis_ = Floats::of(u_axis) * (1 / kUnit);
    v_axis_ = Floats::of(v_axis) * (1 / kUnit);
    w_axis_ = Floats::of(w_axis) * (1 / kUnit);
    center_w_ = static_cast<float>(-dot(between(center, start), w_axis));
    apex_u_ = static_cast<float>(u + run);
    base_v_ = static_cast<float>(v);
    center_u_ = static_cast<float>(-(first + last) / 2);
    base_half_length_ = static_cast<float>((last - first) / 2);
    left_ = edge_from<Real>(u, v, run, rise, -1);
    right_ = edge_from<Real>(u + run, v + rise, length - run, -rise, 1);
  }

  // The origin of v is the tile's centre, and that of u the middle of the base's part near the tile.
  // flatten_lanes.hpp writes the members in this order.
  Floats u_axis_;
  float apex_u_;
  Floats v_axis_;
  float base_v_;
  Floats w_axis_;
  float center_w_;
  Edge left_;
  Edge right_;
  float center_u_;
  float base_half_length_;
};

static_assert(sizeof(PlaneTriangle) == 96);

}  // namespace voxhood::detail
