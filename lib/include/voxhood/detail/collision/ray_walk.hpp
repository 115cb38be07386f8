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
    lanes_[0] = Lane(piece, 0, first.x);
    lanes_[1] = Lane(piece, 1, first.y);
    lanes_[2] = Lane(piece, 2, first.z);
    cell_mirror_ = cell_index(lanes_[0].mirror, lanes_[1].mirror, lanes_[2].mirror);
    top_ = level_spanning(longest_side(low, high));
  }

  VOXHOOD_HD RayEnd run(const VoxelTree& tree) {
    std::uint64_t above[kLevels];
    std::uint32_t level = top_;
    Node node = tree.node(key_at(level));
    above[level] = node.cells;
    std::uint32_t cell = cell_at(level);
    // A round may both step and descend, so that the lanes of a warp seldom wait for each other.
    while (!node.is_full) {
      if ((node.cells >> cell & 1) == 0) {
        const std::uint32_t changed = leave(2 * level + empty_doublings(node.cells, cell));
        if (changed == 0) return {};
        if (const std::uint32_t shared_level = highest_bit(changed) / 2; shared_level > level) {
          level = smaller(shared_level, top_);
          node.cells = above[level];
          if (shared_level == kLevels) return {};  // The end of the coordinate range.
          if (shared_level > top_) node = tree.node(key_at(level));
        }
        cell = cell_at(level);
      }
      if ((node.cells >> cell & 1) != 0) {
        if (level == 0 || node.is_full) break;
        above[level] = node.cells;
        node = tree.child(key_at(--level));
        cell = cell_at(level);
      }
    }
    return {true, axis_, {lanes_[0].voxel(), lanes_[1].voxel(), lanes_[2].voxel()}};
  }

 private:
  /// One axis of the ray.
  struct Lane {
    std::uint32_t mirror = 0;
    std::int32_t position = 0;
    std::int32_t first = 0;
    Real offset = 0;  ///< Of the start, within the first voxel.
    Real slope = 0;
    Real per_voxel = 0;
    Real to_first_face = 0;

    Lane() = default;

    VOXHOOD_HD Lane(const RayPiece& piece, int axis, std::int32_t voxel) {
      const bool falls = piece.direction[axis] < 0;
      mirror = falls ? 2 * kCoordinateLimit - 1 : 0;
      first = position = (voxel + kCoordinateLimit) ^ static_cast<std::int32_t>(mirror);
      const double within = piece.start[axis] - voxel;
      slope = static_cast<Real>(std::fabs(piece.direction[axis]));
      // Without a slope the next face must stay ahead, however the offset rounds.
      if (slope != 0) offset = static_cast<Real>(falls ? 1 - within : within);
      per_voxel = 1 / larger(slope, static_cast<Real>(1e-30));
      to_first_face = (1 - offset) * per_voxel;
    }

    [[nodiscard]] VOXHOOD_HD std::uint32_t cell(std::uint32_t level) const {
      return (static_cast<std::uint32_t>(position) ^ mirror) >> 2 * level;
    }
    [[nodiscard]] VOXHOOD_HD std::int32_t voxel() const {
      return static_cast<std::int32_t>(cell(0)) - kCoordinateLimit;
    }
  };

  /// 1 if the 2x2x2 cells around an empty one are all empty.
  VOXHOOD_HD static std::uint32_t empty_doublings(std::uint64_t cells, std::uint32_t cell) {
    constexpr std::uint64_t kOctant = 0x0033'0033;
    return (cells >> (cell & 0b101010) & kOctant) == 0 ? 1 : 0;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t cell_at(std::uint32_t level) const {
    const auto along = [&](int axis) {
      return static_cast<std::uint32_t>(lanes_[axis].position) >> 2 * level;
    };
    return cell_index(along(0), along(1), along(2)) ^ cell_mirror_;
  }

  [[nodiscard]] VOXHOOD_HD BrickKey key_at(std::uint32_t level) const {
    return {lanes_[0].cell(level + 1), lanes_[1].cell(level + 1), lanes_[2].cell(level + 1), level};
  }

  /// Steps out of the aligned cube of 2^bits voxels around the position. Returns the bits of it that changed,
  /// or zero if the ray ends.
  VOXHOOD_HD std::uint32_t leave(std::uint32_t bits) {
    std::int32_t ends[3];
    Real times[3];
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Lane& lane = lanes_[axis];
      ends[axis] = lane.position | ((1 << bits) - 1);
      times[axis] = std::fma(static_cast<Real>(ends[axis] - lane.first), lane.per_voxel, lane.to_first_face);
    }
    const Real time = std::fmin(times[0], std::fmin(times[1], times[2]));
    const bool steps[3] = {times[0] == time, times[0] != time && times[1] == time,
                           times[0] != time && times[1] != time};
    axis_ = (steps[1] ? 1 : 0) + (steps[2] ? 2 : 0);
    if (time > length_) return 0;

    std::int32_t changed = 0;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      Lane& lane = lanes_[axis];
      const std::int32_t reached =
          lane.first + static_cast<std::int32_t>(std::fma(lane.slope, time, lane.offset));
      // Clamping on every axis spares a GPU a branch for each.
      const std::int32_t most = ends[axis] + (steps[axis] ? 1 : 0);
      const std::int32_t next = smaller(larger(reached, steps[axis] ? most : lane.position), most);
      changed |= next ^ lane.position;
      lane.position = next;
    }
    return static_cast<std::uint32_t>(changed);
  }

  Lane lanes_[3];
  Real length_;
  int axis_;
  std::uint32_t top_ = 0;
  std::uint32_t cell_mirror_ = 0;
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
  // The walk rounds, so it goes a little farther, and the hit is held against the limit afterwards.
  const double reach = ray.max_distance / tree.space().voxel_size;
  RayPiece piece{origin, heading.unit, heading.length > 0 ? reach * (1 + 1e-6) + 1e-6 : 0, -1};
  if (!clip(piece, tree.bounds())) return {};
  piece.length = smaller(piece.length, 4.0 * kCoordinateLimit);

  // Up to this size, single precision is within 1/500 of a voxel.
  constexpr std::int32_t kMostForFloats = 4096;
  const RayEnd end = longest_side(tree.table().lowest_voxel(), tree.table().highest_voxel()) <= kMostForFloats
                         ? RayWalk<float>(tree, piece).run(tree)
                         : RayWalk<double>(tree, piece).run(tree);
  if (!end.is_hit) return {};

  const Aabb voxel = Cube{end.voxel, 0}.box();
  const Vec normal =
      Vec::from([&](int axis) { return axis == end.axis ? std::copysign(1.0, -piece.direction[axis]) : 0; });
  if (!kDescribes && (end.axis < 0 || reach > DBL_MAX)) return {.is_hit = true};
  if (end.axis < 0) return tree.hit(0, origin, normal, end.voxel, /*started_inside=*/true);
  const Vec face = voxel.center() + normal * 0.5;
  const double distance = larger(dot(face - origin, normal) / dot(piece.direction, normal), 0.0);
  if (distance * tree.space().voxel_size > ray.max_distance) return {};
  if (!kDescribes) return {.is_hit = true};
  const Vec half_face = Vec::all(0.5) - absolute(normal) * 0.5;
  const Vec point = Aabb{face - half_face, face + half_face}.nearest_to(origin + piece.direction * distance);
  return tree.hit(distance, point, normal, end.voxel, /*started_inside=*/false);
}

}  // namespace voxhood::detail
