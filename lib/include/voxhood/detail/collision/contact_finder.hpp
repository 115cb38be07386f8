// A voxel makes a contact only if the normal points at empty neighbours. The seams between voxels therefore
// make none, which leaves the planes, edges and corners of their union.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/manifold.hpp"
#include "voxhood/detail/collision/round_shapes.hpp"
#include "voxhood/detail/collision/voxel_tree.hpp"
#include "voxhood/detail/table/faces.hpp"

namespace voxhood::detail {

/// Smaller components of a normal count as zero.
inline constexpr double kFlat = 1e-6;

/// A shape's vertices are numbered below this, and its other parts from here on.
inline constexpr std::uint32_t kFirstOtherPart = 8;

/// For a deepest contact that no single voxel gave.
inline constexpr std::uint32_t kDeepestPart = 63;

VOXHOOD_HD inline Vec face_normal(int face) {
  return Vec::from([&](int axis) { return axis == face / 2 ? face % 2 * 2.0 - 1 : 0; });
}

VOXHOOD_HD inline Int3 step_along(const Vec& normal) {
  const auto side = [&](int axis) {
    return (normal[axis] > kFlat ? 1 : 0) - (normal[axis] < -kFlat ? 1 : 0);
  };
  return {side(0), side(1), side(2)};
}

/// The corner, edge or face of a box that lies farthest along a normal.
VOXHOOD_HD inline Aabb part_facing(const Aabb& box, const Vec& normal) {
  return {Vec::from([&](int axis) { return normal[axis] > kFlat ? box.high[axis] : box.low[axis]; }),
          Vec::from([&](int axis) { return normal[axis] < -kFlat ? box.low[axis] : box.high[axis]; })};
}

/// A face, extruded both ways along its normal.
VOXHOOD_HD inline Aabb column_of(const Aabb& square, const Vec& normal) {
  const Vec extent = absolute(normal) * (64 * kFarthest);
  return {square.low - extent, square.high + extent};
}

/// What the contacts of all shapes share.
template <std::uint32_t kInPlane>
struct ContactFinder {
  const VoxelTree* tree;
  double margin;
  Manifold<kInPlane> manifold;

  /// Whether no other voxel shares the face, edge or corner that lies along a normal.
  [[nodiscard]] VOXHOOD_HD bool is_open(Int3 voxel, const Vec& normal) const {
    const Int3 step = step_along(normal);
    const int axes = (step.x & 1) | (step.y & 1) << 1 | (step.z & 1) << 2;
    for (int some = axes; some != 0; some = (some - 1) & axes) {
      if (tree->contains(Int3{voxel.x + step.x * (some & 1), voxel.y + step.y * (some >> 1 & 1),
                              voxel.z + step.z * (some >> 2)})) {
        return false;
      }
    }
    return true;
  }

  /// An open face can push a shape only if the shape's centre is in front of it.
  [[nodiscard]] VOXHOOD_HD bool can_push(Int3 voxel, const Vec& normal, const Vec& center) const {
    return dot(center - Cube{voxel, 0}.box().center(), normal) >= 0.5 && is_open(voxel, normal);
  }

  /// Makes a contact. Its feature id hashes the shape's part with the voxel's side and coordinate on each
  /// axis where `place` is not zero.
  VOXHOOD_HD static Manifold<kInPlane>::Entry entry(Int3 voxel, const Vec& point, const Gap& gap,
                                                    std::uint32_t part, const Vec& place) {
    const auto name = [](std::int32_t side, std::int32_t coordinate) {
      return side == 0 ? 0 : std::uint64_t{side > 0 ? 1U : 2U} << 32 | static_cast<std::uint32_t>(coordinate);
    };
    const Int3 sides = step_along(place);
    const std::uint64_t feature =
        mix64(mix64(mix64(part) ^ name(sides.x, voxel.x)) ^ name(sides.y, voxel.y)) ^ name(sides.z, voxel.z);
    const Vec normal =
        Vec::from([&](int axis) { return std::fabs(gap.normal[axis]) > kFlat ? gap.normal[axis] : 0; });
    return {point, normal, gap.distance, feature, {voxel.x, voxel.y, voxel.z}, part < kFirstOtherPart};
  }

  /// Adds a contact that only its voxel and its normal distinguish from others.
  VOXHOOD_HD void add_by_voxel(Int3 voxel, const Vec& point, const Gap& gap, std::uint32_t part) {
    const Int3 sides = step_along(gap.normal);
    const auto direction = static_cast<std::uint32_t>(13 + sides.x + 3 * sides.y + 9 * sides.z);
    manifold.add(entry(voxel, point, gap, part + 64 * (direction + 1), Vec::all(1)));
  }
};

}  // namespace voxhood::detail
