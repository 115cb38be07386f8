// Casts a ray through the levels. It moves from cell to cell through faces, one axis at a time, so no
// rounding can take it between two voxels.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/voxel_tree.hpp"

namespace voxhood::detail {

/// The part of a ray that lies within a grid's bounds, in voxel space.
struct RayPiece {
  Vec start;
  Vec direction;
  double length;
  int entry_axis;  ///< Of the face that it comes in through; -1 if it starts within.
};

struct RayEnd {
  bool is_hit;
  int axis;  ///< As RayPiece::entry_axis, for the voxel.
  Int3 voxel;
};

/// Walks in mirrored coordinates, in which the ray rises along every axis. Real holds offsets from its start.
template <class Real>
class RayWalk {
 public:
  VOXHOOD_HD RayWalk(const VoxelTree& tree, const RayPiece& piece)
      : length_(static_cast<Real>(piece.length)), axis_(piece.entry_axis) {
    const Int3 first = tree.bounds().voxel_near(piece.start);
    const Int3 low = tree.table().lowest_voxel();
    const Int3 high = tree.table().highest_voxel();
    lanes_[0] = Lane(piece, 0, first.x, low.x, high.x);
    lanes_[1] = Lane(piece, 1, first.y, low.y, high.y);
    lanes_[2] = Lane(piece, 2, first.z, low.z, high.z);
    top_ = level_spanning(longest_side(low, high));
  }

  VOXHOOD_HD RayEnd run(const VoxelTree& tree) {
    std::uint64_t above[kLevels];
    std::uint32_t level = top_;
    Node node = tree.node(key_at(level));
    while (!node.is_full) {
      const std::uint32_t cell =
          cell_index(lanes_[0].cell(level), lanes_[1].cell(level), lanes_[2].cell(level));
      if ((node.cells >> cell & 1) != 0) {
        if (level == 0) break;
        above[level] = node.cells;
        node = tree.child(key_at(--level));
        continue;
      }
      constexpr std::uint64_t kOctant = 0x0033'0033;
      const bool is_octant_empty = (node.cells >> (cell & 0b101010) & kOctant) == 0;
      const std::uint32_t changed = leave(2 * level + (is_octant_empty ? 1 : 0));
      if (changed == 0) return {};
      const std::uint32_t shared_level = highest_bit(changed) / 2;
      if (shared_level <= level) continue;
      level = smaller(shared_level, top_);
      node = shared_level > top_ ? tree.node(key_at(level)) : Node{above[level], false};
    }
    return {true, axis_, {lanes_[0].voxel(), lanes_[1].voxel(), lanes_[2].voxel()}};
  }

 private:
  /// One axis of the ray.
  struct Lane {
    std::uint32_t mirror = 0;
    std::int32_t position = 0;
    std::int32_t first = 0;
    std::int32_t last = 0;
    Real offset = 0;  ///< Of the start, within the first voxel.
    Real slope = 0;
    Real per_voxel = 0;

    Lane() = default;

    VOXHOOD_HD Lane(const RayPiece& piece, int axis, std::int32_t voxel, std::int32_t low,
                    std::int32_t high) {
      const bool falls = piece.direction[axis] < 0;
      mirror = falls ? 2 * kCoordinateLimit - 1 : 0;
      first = position = (voxel + kCoordinateLimit) ^ static_cast<std::int32_t>(mirror);
      last = ((falls ? low : high) + kCoordinateLimit) ^ static_cast<std::int32_t>(mirror);
      const double within = piece.start[axis] - voxel;
      slope = static_cast<Real>(std::fabs(piece.direction[axis]));
      // Without a slope the next face must stay ahead, however the offset rounds.
      offset = slope == 0 ? 0 : static_cast<Real>(falls ? 1 - within : within);
      per_voxel = 1 / larger(slope, static_cast<Real>(1e-30));
    }

    [[nodiscard]] VOXHOOD_HD std::uint32_t cell(std::uint32_t level) const {
      return (static_cast<std::uint32_t>(position) ^ mirror) >> 2 * level;
    }
    [[nodiscard]] VOXHOOD_HD std::int32_t voxel() const {
      return static_cast<std::int32_t>(cell(0)) - kCoordinateLimit;
    }
  };

  [[nodiscard]] VOXHOOD_HD BrickKey key_at(std::uint32_t level) const {
    return {lanes_[0].cell(level + 1), lanes_[1].cell(level + 1), lanes_[2].cell(level + 1), level};
  }

  /// Steps out of the aligned cube of 2^bits voxels around the position. Returns the bits that changed along
  /// the step's axis, or zero if the ray ends.
  VOXHOOD_HD std::uint32_t leave(std::uint32_t bits) {
    std::int32_t ends[3];
    Real times[3];
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Lane& lane = lanes_[axis];
      ends[axis] = lane.position | ((1 << bits) - 1);
      times[axis] = (static_cast<Real>(ends[axis] + 1 - lane.first) - lane.offset) * lane.per_voxel;
    }
    const Real time = std::fmin(times[0], std::fmin(times[1], times[2]));
    axis_ = times[1] == time ? 1 : 2;
    if (times[0] == time) axis_ = 0;
    if (time > length_) return 0;

    std::int32_t changed = 0;
    bool is_outside = false;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      Lane& lane = lanes_[axis];
      const std::int32_t reached =
          lane.first + static_cast<std::int32_t>(std::fma(lane.slope, time, lane.offset));
      const std::int32_t next =
          axis == axis_ ? ends[axis] + 1 : smaller(larger(reached, lane.position), ends[axis]);
      changed |= next ^ lane.position;
      is_outside |= axis == axis_ && next > lane.last;
      lane.position = next;
    }
    return is_outside ? 0 : static_cast<std::uint32_t>(changed);
  }

  Lane lanes_[3];
  Real length_;
  int axis_;
  std::uint32_t top_ = 0;
};

/// Cuts a ray, given as a piece that starts at its origin, down to a box of voxels. False if it misses.
VOXHOOD_HD inline bool clip(RayPiece& piece, const Aabb& box) {
  double enters = 0;
  double leaves = piece.length;
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const double start = piece.start[axis];
    const bool is_between = start >= box.low[axis] && start < box.high[axis];
    const bool falls = piece.direction[axis] < 0;
    if (std::fabs(piece.direction[axis]) < DBL_MIN) {
      if (!is_between) return false;
      continue;
    }
    if (!is_between && falls == (start < box.low[axis])) return false;
    const double per_voxel = 1 / piece.direction[axis];
    const double to_near = ((falls ? box.high[axis] : box.low[axis]) - start) * per_voxel;
    if (!is_between && to_near >= enters) {
      enters = to_near;
      piece.entry_axis = axis;
    }
    leaves = smaller(leaves, ((falls ? box.low[axis] : box.high[axis]) - start) * per_voxel);
  }
  if (enters > leaves || enters > 4 * kFarthest) return false;
  piece.start = piece.start + piece.direction * enters;
  piece.length = smaller(piece.length, leaves + 1) - enters;
  return true;
}

/// Without kDescribes, only Hit::is_hit is filled in.
template <bool kDescribes>
VOXHOOD_HD Hit cast_ray(const VoxelTree& tree, const Ray& ray) {
  const Vec origin = to_voxels(tree.space(), ray.origin);
  const bool is_sound =
      is_within(origin, kFarthest) && is_within(Vec::of(ray.direction), DBL_MAX) && ray.max_distance >= 0;
  if (!is_sound || tree.is_empty()) return {};
  const Heading heading = Heading::of(Vec::of(ray.direction));
  RayPiece piece{origin, heading.unit, heading.length > 0 ? ray.max_distance / tree.space().voxel_size : 0,
                 -1};
  if (!clip(piece, tree.bounds())) return {};
  piece.length = smaller(piece.length, 4.0 * kCoordinateLimit);

  // Up to this size, single precision is within 1/500 of a voxel.
  constexpr std::int32_t kMostForFloats = 4096;
  const RayEnd end = longest_side(tree.table().lowest_voxel(), tree.table().highest_voxel()) <= kMostForFloats
                         ? RayWalk<float>(tree, piece).run(tree)
                         : RayWalk<double>(tree, piece).run(tree);
  if (!kDescribes || !end.is_hit) return {.is_hit = end.is_hit};

  const Aabb voxel = Cube{end.voxel, 0}.box();
  const Vec normal =
      Vec::from([&](int axis) { return axis == end.axis ? std::copysign(1.0, -piece.direction[axis]) : 0; });
  if (end.axis < 0) return tree.hit(0, origin, normal, end.voxel, /*started_inside=*/true);
  const Vec face = voxel.center() + normal * 0.5;
  const double distance = smaller(larger(dot(face - origin, normal) / dot(piece.direction, normal), 0.0),
                                  ray.max_distance / tree.space().voxel_size);
  const Vec half_face = Vec::all(0.5) - absolute(normal) * 0.5;
  const Vec point = Aabb{face - half_face, face + half_face}.nearest_to(origin + piece.direction * distance);
  return tree.hit(distance, point, normal, end.voxel, /*started_inside=*/false);
}

}  // namespace voxhood::detail
