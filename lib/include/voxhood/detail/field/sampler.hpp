// Trilinear interpolation. Its cubes lie between the voxel centres: cube (i, j, k) has the centres of voxels
// (i, j, k) and (i + 1, j + 1, k + 1) as its lowest and highest corners.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "voxhood/detail/field/block_table.hpp"
#include "voxhood/detail/float_space.hpp"
#include "voxhood/field_hit.hpp"

namespace voxhood::detail {

/// A point, as a cube and a place in it from 0 to 1.
struct CubePoint {
  Ints cube;
  Floats within;

  /// From voxels past the centre of voxel (0, 0, 0), which must fit in an integer.
  VOXHOOD_HD static CubePoint of(const Triple<double>& position) {
    const auto lowest = Triple<double>::from([&](int axis) { return std::floor(position[axis]); });
    return {Ints::of(lowest), Floats::of(position - lowest)};
  }

  [[nodiscard]] VOXHOOD_HD CubePoint moved(const Floats& voxels) const {
    const Floats sum = within + voxels;
    const Floats whole = Floats::from([&](int axis) { return std::floor(sum[axis]); });
    return {cube + Ints::of(whole), sum - whole};
  }

  /// The voxel that holds the point.
  [[nodiscard]] VOXHOOD_HD Ints voxel() const { return moved(Floats::all(0.5F)).cube; }
};

/// A query's point.
struct FieldPoint {
  CubePoint at;
  bool is_in_range;
  float
      bound;  ///< Out of range, a lower bound on the distance in world units; NaN if the point is not finite.
};

struct Slope {
  float value;
  Floats gradient;
};

/// The stored distances at a cube's corners, in steps.
struct CubeCorners {
  float steps[8];
  bool are_any_stored;

  [[nodiscard]] VOXHOOD_HD Slope at(const Floats& within) const {
    const auto between = [](float from, float to, float share) { return from + (to - from) * share; };
    float rises[4];
    float rows[4];
    VOXHOOD_UNROLL
    for (std::size_t row = 0; row < 4; ++row) {
      rises[row] = steps[2 * row + 1] - steps[2 * row];
      rows[row] = steps[2 * row] + rises[row] * within.x;
    }
    const float below = between(rows[0], rows[1], within.y);
    const float above = between(rows[2], rows[3], within.y);
    return {between(below, above, within.z),
            {between(between(rises[0], rises[1], within.y), between(rises[2], rises[3], within.y), within.z),
             between(rows[1] - rows[0], rows[3] - rows[2], within.z), above - below}};
  }

  [[nodiscard]] VOXHOOD_HD bool are_in_band() const {
    float farthest = 0;
    VOXHOOD_UNROLL
    for (const float corner : steps) farthest = larger(farthest, std::fabs(corner));
    return farthest < kBandSteps;
  }
};

/// A bit for each axis along which a cube reaches into the next brick.
VOXHOOD_HD inline std::uint32_t crossed_axes(const Ints& cube) {
  const auto ends_brick = [&](int axis) { return (cube[axis] & 3) == 3 ? 1U << axis : 0U; };
  return ends_brick(0) | ends_brick(1) | ends_brick(2);
}

/// `blocks` has each corner's BlockTable::block_of.
VOXHOOD_HD inline CubeCorners corners_in(const BlockTable& table, const Ints& cube,
                                         const std::uint32_t (&blocks)[8]) {
  std::int32_t stored[8];
  std::int32_t sum = 0;
  CubeCorners corners{};
  VOXHOOD_UNROLL
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    const bool is_stored = blocks[corner] != kNoIndex;
    stored[corner] = is_stored ? table.stored(blocks[corner] + cell_index(cube + corner_offset(corner))) : 0;
    sum += stored[corner];
    corners.are_any_stored |= is_stored;
  }
  // The band is wider than a cube, so a corner beyond it has the sign of the others.
  const std::int32_t beyond = sum < 0 ? -kBandSteps : kBandSteps;
  VOXHOOD_UNROLL
  for (std::uint32_t corner = 0; corner < 8; ++corner) {
    corners.steps[corner] = static_cast<float>(blocks[corner] != kNoIndex ? stored[corner] : beyond);
  }
  return corners;
}

VOXHOOD_HD inline CubeCorners corners_in(const BlockTable& table, const Ints& cube) {
  const std::uint32_t crossed = crossed_axes(cube);
  // Most cubes lie in one or two bricks, and each brick is looked up once.
  std::uint32_t blocks[8] = {};
  for (std::uint32_t brick = crossed;; brick = (brick - 1) & crossed) {
    const std::uint32_t block = table.block_of(cube + corner_offset(brick));
    VOXHOOD_UNROLL
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      if ((corner & crossed) == brick) blocks[corner] = block;
    }
    if (brick == 0) break;
  }
  return corners_in(table, cube, blocks);
}

class Sampler {
 public:
  VOXHOOD_HD explicit Sampler(const StoredField& field) : field_(field), table_(field) {}

  [[nodiscard]] VOXHOOD_HD const StoredField& field() const { return field_; }
  [[nodiscard]] VOXHOOD_HD const BlockTable& table() const { return table_; }

  /// In voxels, from the centre of voxel (0, 0, 0).
  [[nodiscard]] VOXHOOD_HD Triple<double> position_of(const Double3& point) const {
    return (Triple<double>::of(point) - Triple<double>::of(field_.space.origin)) * field_.voxels_per_length -
           Triple<double>::all(0.5);
  }

  /// Whether a CubePoint can hold the position. False if it is not a number.
  VOXHOOD_HD static bool is_in_range(const Triple<double>& position) {
    return Floats::of(position).manhattan_length() < 8.0F * kCoordinateLimit;
  }

  [[nodiscard]] VOXHOOD_HD FieldPoint locate(const Double3& point) const {
    const Triple<double> position = position_of(point);
    if (!is_in_range(position)) return {{}, false, bound_far_outside(point)};
    return {CubePoint::of(position), true, 0};
  }

  /// The same, without doubles for a vector of floats.
  template <class Point>
  [[nodiscard]] VOXHOOD_HD FieldPoint locate(const FloatSpace& space, const Point& point) const {
    if constexpr (XyzOf<Point, float>) {
      if (AnchoredPoint placed{}; space.place(Floats::of(point), placed)) {
        return {CubePoint{placed.voxel, placed.offset}.moved(Floats::all(-0.5F)), true, 0};
      }
    }
    return locate(point);
  }

  [[nodiscard]] VOXHOOD_HD CubeCorners corners_of(const Ints& cube) const { return corners_in(table_, cube); }

  /// Central differences over one voxel.
  [[nodiscard]] VOXHOOD_HD Floats normal_at(const CubePoint& point) const {
    Floats sum{};
    VOXHOOD_NO_UNROLL
    for (int side = 0; side < 6; ++side) {
      const Floats away = Floats::of(unit_along(side / 2)) * (side % 2 == 0 ? -0.5F : 0.5F);
      const CubePoint beside = point.moved(away);
      const CubeCorners corners = corners_of(beside.cube);
      if (!corners.are_any_stored) return {};
      sum = sum + away * corners.at(beside.within).value;
    }
    return sum.unit();
  }

  [[nodiscard]] VOXHOOD_HD Float3 normal(const FieldPoint& point) const {
    return point.is_in_range ? normal_at(point.at).narrowed() : Float3{};
  }

  [[nodiscard]] VOXHOOD_HD FieldSample sample(const FieldPoint& point) const {
    if (!point.is_in_range) return {point.bound};
    return sample(point.at, corners_of(point.at.cube));
  }

  [[nodiscard]] VOXHOOD_HD FieldSample sample(CubePoint at, const CubeCorners& corners) const {
    if (!corners.are_any_stored) {
      return {table_.bricks().is_in_bounds(at.cube) ? bound_in_uniform_cell(at) : bound_outside(at)};
    }
    const Slope slope = corners.at(at.within);
    const bool is_exact = corners.are_in_band();
    const float voxels = is_exact ? slope.value * field_.voxels_per_step
                                  : std::copysign(bound_at_edge(corners, at.within), slope.value);
    return {voxels * field_.voxel_size, (slope.gradient * field_.voxels_per_step).narrowed(), is_exact};
  }

  [[nodiscard]] VOXHOOD_HD Float3 world_point(const CubePoint& point) const {
    const Triple<double> position =
        Triple<double>::of(point.cube) + Triple<double>::of(point.within + Floats::all(0.5F));
    return (Triple<double>::of(field_.space.origin) + position * field_.space.voxel_size).narrowed();
  }

  [[nodiscard]] VOXHOOD_HD FieldHit hit_at(const CubePoint& point, float distance) const {
    return {distance, world_point(point), normal_at(point).narrowed(),
            table_.bricks().index_of(point.voxel()), true};
  }

 private:
  /// Interpolating the squared distances to any one point overshoots by exactly the corners' variance.
  [[nodiscard]] VOXHOOD_HD float bound_at_edge(CubeCorners corners, const Floats& within) const {
    VOXHOOD_UNROLL
    for (float& corner : corners.steps) corner *= corner;
    const float squared = corners.at(within).value * field_.voxels_per_step * field_.voxels_per_step;
    return std::sqrt(larger(squared - dot(within, Floats::all(1) - within), 0.0F));
  }

  /// The same bound where all corners lie beyond the band, at its lowest.
  [[nodiscard]] VOXHOOD_HD float bound_beyond_band() const {
    const float band = kBandSteps * field_.voxels_per_step;
    return std::sqrt(band * band - 0.75F);
  }

  /// Adds the way out of the largest cell that has no brick in the table. In world units.
  [[nodiscard]] VOXHOOD_HD float bound_in_uniform_cell(const CubePoint& point) const {
    BrickKey key = BrickKey::of_voxel(point.cube);
    std::uint64_t above = 0;
    while (!key.is_root() && (above = table_.bricks().mask_of(key.parent().order())) == 0) key = key.parent();
    const Floats past_first = Floats::of(point.cube - Ints::of(key.voxel(0))) + point.within;
    const auto span = static_cast<float>((4 << 2 * key.level) - 1);
    const auto depth = [&](int axis) { return smaller(past_first[axis], span - past_first[axis]); };
    const float voxels = bound_beyond_band() + larger(smaller(depth(0), smaller(depth(1), depth(2))), 0.0F);
    return ((above & key.bit_in_parent()) != 0 ? -voxels : voxels) * field_.voxel_size;
  }

  /// Adds the way to the table's bounds. In world units.
  [[nodiscard]] VOXHOOD_HD float bound_outside(const CubePoint& point) const {
    const Floats low = Floats::of(Ints::of(table_.bricks().lowest_voxel()) - Ints::all(1) - point.cube);
    const Floats high = Floats::of(Ints::of(table_.bricks().highest_voxel()) + Ints::all(1) - point.cube);
    return (bound_beyond_band() + (point.within - point.within.clamped(low, high)).length()) *
           field_.voxel_size;
  }

  /// The same for a point that a CubePoint cannot hold.
  [[nodiscard]] VOXHOOD_HD float bound_far_outside(const Double3& point) const {
    if (!(Triple<double>::of(point).manhattan_length() <= DBL_MAX)) return NAN;
    const Triple<double> position = position_of(point);
    const Triple<double> low = Triple<double>::of(table_.bricks().lowest_voxel()) - Triple<double>::all(1);
    const Triple<double> high = Triple<double>::of(table_.bricks().highest_voxel()) + Triple<double>::all(1);
    const Floats away = Floats::from([&](int axis) {
      constexpr double kSquarable = 1e18;
      const double gap = larger(larger(low[axis] - position[axis], position[axis] - high[axis]), 0.0);
      return static_cast<float>(smaller(gap, kSquarable));
    });
    return (bound_beyond_band() + away.length()) * field_.voxel_size;
  }

  StoredField field_;
  BlockTable table_;
};

}  // namespace voxhood::detail
