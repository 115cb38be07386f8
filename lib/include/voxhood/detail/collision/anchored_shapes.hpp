// Single-precision shapes in voxel space, for overlaps. Each is given by offsets from a voxel of its own, so
// rounding grows with its size, and not with its distance from the origin. A faulty shape fails is_valid().
#pragma once

#include <cfloat>
#include <cmath>
#include <concepts>

#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/collision/round_shapes.hpp"
#include "voxhood/float_shapes.hpp"

namespace voxhood::detail {

template <class T>
concept FloatShape = std::same_as<T, FloatSphere> || std::same_as<T, FloatCapsule> ||
                     std::same_as<T, FloatBox> || std::same_as<T, FloatOrientedBox>;

struct FloatAabb {
  Floats low;
  Floats high;

  [[nodiscard]] VOXHOOD_HD Floats nearest_to(const Floats& point) const { return point.clamped(low, high); }

  [[nodiscard]] VOXHOOD_HD float squared_distance_to(const Floats& point) const {
    const Floats away = point - nearest_to(point);
    return dot(away, away);
  }

  /// Bit k of the number takes the high end on axis k.
  [[nodiscard]] VOXHOOD_HD Floats corner(int number) const {
    return Floats::from([&, this](int axis) { return (number >> axis & 1) != 0 ? high[axis] : low[axis]; });
  }
};

/// The box of some voxels, in offsets from a point's voxel.
VOXHOOD_HD inline FloatAabb box_from(const AnchoredPoint& anchor, const VoxelRange& voxels) {
  return {anchor.corner_of(Ints::of(voxels.low)), anchor.corner_of(Ints::of(voxels.high) + Ints::all(1))};
}

/// The voxels that touch the box between two points. They are clamped to just outside the coordinate range.
VOXHOOD_HD inline VoxelRange voxels_touching(const AnchoredPoint& low, const AnchoredPoint& high) {
  const Floats limit = Floats::all(4 * FloatSpace::kRange);
  const auto whole = [&](const Floats& offset) {
    return Ints::of(offset.clamped(limit * -1, limit).floor());
  };
  return {low.voxel - whole(low.offset * -1) - Ints::all(1), high.voxel + whole(high.offset), false};
}

/// Negative if the length is negative or not finite.
VOXHOOD_HD inline float length_in_voxels(const FloatSpace& space, float length) {
  return length >= 0 && length <= FLT_MAX ? smaller(space.length_in_voxels(length), 4 * float{kFarthest})
                                          : -1;
}

/// More than rounding can move a point this far from an anchor. A shape's surely_contains(point) leaves that
/// much to spare, so that a count which takes whole cubes agrees with the tests of their voxels.
VOXHOOD_HD inline float rounding_over(float voxels) { return 0x1p-20F * (voxels + 2); }

struct AnchoredSphere {
  AnchoredPoint anchor;  ///< Its centre.
  float radius;

  [[nodiscard]] VOXHOOD_HD bool is_valid() const {
    return anchor.offset.is_within(float{kFarthest}) && radius >= 0;
  }
  [[nodiscard]] VOXHOOD_HD FloatAabb bounds() const {
    return {anchor.offset - Floats::all(radius), anchor.offset + Floats::all(radius)};
  }
  [[nodiscard]] VOXHOOD_HD bool meets(const FloatAabb& box) const {
    return box.squared_distance_to(anchor.offset) <= radius * radius;
  }
  [[nodiscard]] VOXHOOD_HD bool surely_contains(const Floats& point) const {
    return (point - anchor.offset).length() + rounding_over(radius) <= radius;
  }
};

struct AnchoredCapsule {
  AnchoredPoint anchor;  ///< Its start.
  Floats end;
  float radius;

  [[nodiscard]] VOXHOOD_HD bool is_valid() const {
    return anchor.offset.is_within(float{kFarthest}) && end.is_within(float{kFarthest}) && radius >= 0;
  }
  [[nodiscard]] VOXHOOD_HD FloatAabb bounds() const {
    return {Floats::from([&](int axis) { return smaller(anchor.offset[axis], end[axis]) - radius; }),
            Floats::from([&](int axis) { return larger(anchor.offset[axis], end[axis]) + radius; })};
  }

  /// A segment through the box may come out a rounding error away from it, which the slack covers.
  [[nodiscard]] VOXHOOD_HD bool meets(const FloatAabb& box) const {
    const float slack = 0x1p-22F * ((end - anchor.offset).absolute().largest() + 1);
    const float reach = larger(radius, slack);
    return box.squared_distance_to(nearest_on_segment(anchor.offset, end, box)) <= reach * reach;
  }

  [[nodiscard]] VOXHOOD_HD bool surely_contains(const Floats& point) const {
    const Floats away = point - nearest_on_segment(anchor.offset, end, FloatAabb{point, point});
    return away.length() + rounding_over((end - anchor.offset).manhattan_length() + radius) <= radius;
  }
};

struct AnchoredTurnedBox {
  AnchoredPoint anchor;  ///< Its centre.
  Floats half_size;
  Floats axes[3];

  [[nodiscard]] VOXHOOD_HD bool is_valid() const {
    return anchor.offset.is_within(float{kFarthest}) && half_size.x >= 0 && half_size.y >= 0 &&
           half_size.z >= 0;
  }

  [[nodiscard]] VOXHOOD_HD FloatAabb bounds() const {
    const Floats extent = axes[0].absolute() * half_size.x + axes[1].absolute() * half_size.y +
                          axes[2].absolute() * half_size.z;
    return {anchor.offset - extent, anchor.offset + extent};
  }

  /// Tests 12 of the 15 separating axes. The other three are those of bounds(), which the box must meet.
  [[nodiscard]] VOXHOOD_HD bool meets(const FloatAabb& box) const {
    const Floats half = (box.high - box.low) * 0.5F;
    const Floats apart = box.low + half - anchor.offset;
    const auto separates = [&](const Floats& normal, float extent) {
      return std::fabs(dot(normal, apart)) > dot(normal.absolute(), half) + extent;
    };
    bool is_apart = false;
    VOXHOOD_UNROLL
    for (int own = 0; own < 3; ++own) {
      is_apart |= separates(axes[own], half_size[own]);
      const int next = (own + 1) % 3;
      const int last = (own + 2) % 3;
      VOXHOOD_UNROLL
      for (int fixed = 0; fixed < 3; ++fixed) {
        const Floats across = cross(Floats::of(unit_along(fixed)), axes[own]);
        is_apart |= separates(across, std::fabs(dot(across, axes[next])) * half_size[next] +
                                          std::fabs(dot(across, axes[last])) * half_size[last]);
      }
    }
    return !is_apart;
  }

  [[nodiscard]] VOXHOOD_HD bool surely_contains(const Floats& point) const {
    const Floats apart = point - anchor.offset;
    return (Floats{dot(apart, axes[0]), dot(apart, axes[1]), dot(apart, axes[2])}.absolute() - half_size)
                   .largest() +
               rounding_over(apart.manhattan_length()) <=
           0;
  }
};

/// Gives one of the shapes above the members that overlap.hpp needs.
template <class Anchored>
struct OverlapOfAnchored {
  Anchored shape;

  [[nodiscard]] VOXHOOD_HD bool is_valid() const { return shape.is_valid(); }

  [[nodiscard]] VOXHOOD_HD VoxelRange range_in(const VoxelTree& tree) const {
    const FloatAabb box = shape.bounds();
    return voxels_touching({shape.anchor.voxel, box.low}, {shape.anchor.voxel, box.high}).within(tree);
  }

  [[nodiscard]] VOXHOOD_HD bool meets_cube(const Cube& cube) const {
    return shape.meets(box_from(shape.anchor, VoxelRange::of(cube)));
  }

  [[nodiscard]] VOXHOOD_HD bool encloses_all(const VoxelRange& voxels) const {
    const FloatAabb box = box_from(shape.anchor, voxels);
    VOXHOOD_NO_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      if (!shape.surely_contains(box.corner(corner))) return false;
    }
    return true;
  }
};

/// An axis-aligned box is just the voxels that it touches, however far apart its corners lie.
struct OverlapOfRange {
  VoxelRange touched;

  [[nodiscard]] VOXHOOD_HD bool is_valid() const { return !touched.is_empty; }
  [[nodiscard]] VOXHOOD_HD VoxelRange range_in(const VoxelTree& tree) const { return touched.within(tree); }
  [[nodiscard]] VOXHOOD_HD static bool meets_cube(const Cube& /*cube*/) { return true; }

  [[nodiscard]] VOXHOOD_HD bool encloses_all(const VoxelRange& voxels) const {
    return (Ints::of(touched.low) - Ints::of(voxels.low)).largest() <= 0 &&
           (Ints::of(voxels.high) - Ints::of(touched.high)).largest() <= 0;
  }
};

VOXHOOD_HD inline OverlapOfAnchored<AnchoredSphere> overlap_test(const FloatTree& tree,
                                                                 const FloatSphere& sphere) {
  return {{tree.float_space().anchored(sphere.center), length_in_voxels(tree.float_space(), sphere.radius)}};
}

VOXHOOD_HD inline OverlapOfAnchored<AnchoredCapsule> overlap_test(const FloatTree& tree,
                                                                  const FloatCapsule& capsule) {
  const AnchoredPoint start = tree.float_space().anchored(capsule.start);
  const AnchoredPoint end = tree.float_space().anchored(capsule.end);
  return {
      {start, start.corner_of(end.voxel) + end.offset, length_in_voxels(tree.float_space(), capsule.radius)}};
}

VOXHOOD_HD inline OverlapOfRange overlap_test(const FloatTree& tree, const FloatBox& box) {
  const Floats low = Floats::of(box.min);
  const Floats high = Floats::of(box.max);
  const bool is_valid = low.is_within(FLT_MAX) && high.is_within(FLT_MAX) && (low - high).largest() <= 0;
  if (!is_valid) return {{{}, {}, true}};
  return {voxels_touching(tree.float_space().anchored(box.min), tree.float_space().anchored(box.max))};
}

VOXHOOD_HD inline OverlapOfAnchored<AnchoredTurnedBox> overlap_test(const FloatTree& tree,
                                                                    const FloatOrientedBox& box) {
  // A power of two brings a quaternion of extreme length into the range where its square is a float.
  const float length = Floats::of(box.rotation).manhattan_length() + std::fabs(box.rotation.w);
  const float shrunk = length > 0x1p40F ? 0x1p-88F : 1;
  const float factor = length < 0x1p-40F ? 0x1p88F : shrunk;
  const auto [x, y, z] = Floats::of(box.rotation) * factor;
  const float w = box.rotation.w * factor;
  const float squared = x * x + y * y + z * z + w * w;
  const bool is_valid = squared >= FLT_MIN && squared <= FLT_MAX;
  if (!is_valid) return {{{}, Floats::all(-1), {}}};
  const float scale = 2 / squared;
  const Floats half_size = Floats::of(box.half_size);
  return {{tree.float_space().anchored(box.center),
           Floats::from([&](int axis) { return length_in_voxels(tree.float_space(), half_size[axis]); }),
           {{1 - scale * (y * y + z * z), scale * (x * y + z * w), scale * (x * z - y * w)},
            {scale * (x * y - z * w), 1 - scale * (x * x + z * z), scale * (y * z + x * w)},
            {scale * (x * z + y * w), scale * (y * z - x * w), 1 - scale * (x * x + y * y)}}}};
}

}  // namespace voxhood::detail
