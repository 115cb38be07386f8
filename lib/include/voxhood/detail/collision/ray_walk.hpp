// Walks a ray through the levels. It moves from cell to cell through faces, one axis at a time, so no
// rounding can take it between two voxels.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/voxel_tree.hpp"

namespace voxhood::detail {

/// With a smaller slope along an axis, a ray leaves the range before its movement shows in a double.
inline constexpr double kMinSlope = 1e-30;

/// The part of a ray that lies within a grid's bounds, in voxel space.
struct RayPiece {
  Vec start;
  Vec direction;
  Vec per_voxel;   ///< How far it goes for each voxel along an axis.
  double skipped;  ///< From the ray's origin to the start.
  double length;
  int entry_axis;  ///< Of the face that it comes in through; -1 if it starts within.

  [[nodiscard]] VOXHOOD_HD bool falls(int axis) const { return direction[axis] <= -kMinSlope; }
  [[nodiscard]] VOXHOOD_HD bool is_level(int axis) const { return std::fabs(direction[axis]) < kMinSlope; }

  /// The bounds include both ends.
  [[nodiscard]] VOXHOOD_HD std::int32_t first_voxel(int axis, std::int32_t low, std::int32_t high) const {
    return smaller(larger(static_cast<std::int32_t>(std::floor(start[axis])), low), high);
  }
  [[nodiscard]] VOXHOOD_HD double offset_in(int axis, std::int32_t voxel) const {
    return start[axis] - voxel;
  }
};

/// The voxel that a ray hit.
struct RayEnd {
  int axis;  ///< As RayPiece::entry_axis.
  Int3 voxel;
};

// NOLINTNEXTLINE(performance-enum-size): a GPU would spend an instruction on masking a byte.
enum class RayState : std::uint32_t { walking, hit, missed };

/// The masks of the bricks above the ray's position, by level. They are kept outside RayWalk so that RayWalk
/// can stay in registers.
using BricksAbove = std::uint64_t[kLevels];

/// Works in mirrored coordinates, in which the ray rises along every axis. Real is the type of offsets from
/// the ray's start.
template <class Real>
class RayWalk {
 public:
  RayWalk() = default;

  /// Takes a RayPiece or a FloatPiece.
  template <class Piece>
  VOXHOOD_HD RayWalk(const VoxelTree& tree, const Piece& piece)
      : skipped_(static_cast<Real>(piece.skipped)),
        length_(static_cast<Real>(piece.length)),
        axis_(piece.entry_axis) {
    const Int3 low = tree.table().lowest_voxel();
    const Int3 high = tree.table().highest_voxel();
    lanes_[0] = Lane(piece, 0, low.x, high.x);
    lanes_[1] = Lane(piece, 1, low.y, high.y);
    lanes_[2] = Lane(piece, 2, low.z, high.z);
    cell_mirror_ = cell_index(lanes_[0].mirror, lanes_[1].mirror, lanes_[2].mirror);
    level_ = top_ = level_spanning(longest_side(low, high));
  }

  /// A round may both read a brick and step, so that the lanes of a warp seldom wait for each other.
  VOXHOOD_HD RayState advance(const VoxelTree& tree, BricksAbove& above) {
    if (is_new_brick_ != 0) {
      const BrickKey key = key_at(level_);
      cells_ = tree.stored_cells(key);
      // Below the top, a brick's bit is set in its parent, so it is full if the table lacks it.
      if (cells_ == 0 && !tree.is_filtered() && (level_ < top_ || tree.table().lies_in_full_cell(key))) {
        return RayState::hit;
      }
      if (level_ > 0) above[level_] = cells_;
      cell_ = cell_at(level_);
    }
    is_new_brick_ = cells_from(cells_, cell_) & 1;
    if (is_new_brick_ == 0) {
      const std::uint32_t changed = leave(2 * level_ + empty_doublings(cells_, cell_));
      if (changed == 0) return RayState::missed;
      if (changed >> 2 * level_ > 3) {
        level_ = highest_bit(changed) / 2;
        if (level_ > top_) {
          if (level_ == kLevels) return RayState::missed;  // The end of the coordinate range.
          level_ = top_;
          is_new_brick_ = 1;
          return RayState::walking;
        }
        cells_ = above[level_];
      }
      cell_ = cell_at(level_);
      is_new_brick_ = cells_from(cells_, cell_) & 1;
    }
    if (level_ < is_new_brick_) return RayState::hit;
    level_ -= is_new_brick_;
    return RayState::walking;
  }

  /// Advances to the end, and returns whether that is a hit.
  VOXHOOD_HD bool run(const VoxelTree& tree) {
    BricksAbove above;
    RayState state = RayState::walking;
    while (state == RayState::walking) state = advance(tree, above);
    return state == RayState::hit;
  }

  /// From the ray's origin, in voxels.
  [[nodiscard]] VOXHOOD_HD Real distance() const { return skipped_ + time_; }

  /// After a hit.
  [[nodiscard]] VOXHOOD_HD RayEnd end() const {
    return {axis_, {lanes_[0].voxel(), lanes_[1].voxel(), lanes_[2].voxel()}};
  }

 protected:  // For the CPU's vector routine.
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

    template <class Piece>
    VOXHOOD_HD Lane(const Piece& piece, int axis, std::int32_t low, std::int32_t high)
        : mirror(piece.falls(axis) ? 2 * kCoordinateLimit - 1 : 0),
          slope(static_cast<Real>(std::fabs(piece.direction[axis]))),
          per_voxel(static_cast<Real>(piece.per_voxel[axis])) {
      const std::int32_t voxel = piece.first_voxel(axis, low, high);
      first = position = (voxel + kCoordinateLimit) ^ static_cast<std::int32_t>(mirror);
      const auto within = piece.offset_in(axis, voxel);
      const auto mirrored = piece.falls(axis) ? 1 - within : within;
      // Without a slope the next face must stay ahead, however the offset rounds.
      offset = piece.is_level(axis) ? 0 : static_cast<Real>(mirrored);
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
    constexpr std::uint32_t kOctant = 0x0033'0033;
    return (cells_from(cells, cell & 0b101010) & kOctant) == 0 ? 1 : 0;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t cell_at(std::uint32_t level) const {
    const auto along = [&, this](int axis) {
      return static_cast<std::uint32_t>(lanes_[axis].position) >> 2 * level;
    };
    return cell_index(along(0), along(1), along(2)) ^ cell_mirror_;
  }

  [[nodiscard]] VOXHOOD_HD BrickKey key_at(std::uint32_t level) const {
    return {lanes_[0].cell(level + 1), lanes_[1].cell(level + 1), lanes_[2].cell(level + 1), level};
  }

  /// Steps out of the aligned cube of 2^bits voxels around the position. Returns the bits of the position
  /// that changed, or zero if the ray ends.
  VOXHOOD_HD std::uint32_t leave(std::uint32_t bits) {
    std::int32_t ends[3];
    Real times[3];
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const Lane& lane = lanes_[axis];
      ends[axis] = lane.position | ((1 << bits) - 1);
      times[axis] = std::fma(static_cast<Real>(ends[axis] - lane.first), lane.per_voxel, lane.to_first_face);
    }
    const Real time = lower_of(times[0], lower_of(times[1], times[2]));
    const bool steps[3] = {times[0] == time, times[0] != time && times[1] == time,
                           times[0] != time && times[1] != time};
    axis_ = (steps[1] ? 1 : 0) + (steps[2] ? 2 : 0);
    if (time > length_) return 0;
    // With a slope near zero, rounding can leave a face behind that the walk has yet to cross.
    time_ = upper_of(time_, time);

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
  Real skipped_ = 0;
  Real time_ = 0;
  Real length_ = 0;
  int axis_ = 0;
  std::uint32_t top_ = 0;
  std::uint32_t cell_mirror_ = 0;
  std::uint32_t level_ = 0;
  std::uint64_t cells_ = 0;
  std::uint32_t cell_ = 0;
  std::uint32_t is_new_brick_ = 1;
};

}  // namespace voxhood::detail
