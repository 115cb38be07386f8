// Walks a ray through the levels, and through the band cube by cube. Along a ray the interpolated distance in
// a cube is a cubic, whose first root is the hit (Marmitt et al. 2004). So the walk does not trust the
// distances as step lengths, and misses no thin wall.
#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "voxhood/detail/collision/voxel_tree.hpp"
#include "voxhood/detail/field/sampler.hpp"

namespace voxhood::detail {

inline constexpr float kNoRoot = -1;

/// In voxels, rounded up.
inline constexpr float kCubeDiagonal = 1.74F;

struct Cubic {
  float terms[4];  ///< From the constant up.

  VOXHOOD_HD static Cubic along(const CubeCorners& corners, const Floats& start, const Floats& direction) {
    const float (&at)[8] = corners.steps;
    const float xy = at[3] - at[2] - at[1] + at[0];
    const float xz = at[5] - at[4] - at[1] + at[0];
    const float yz = at[6] - at[4] - at[2] + at[0];
    const float xyz = at[7] - at[6] - at[5] + at[4] - xy;
    const Slope slope = corners.at(start);
    const auto [x, y, z] = direction;
    return {{slope.value, dot(slope.gradient, direction),
             x * y * (xy + xyz * start.z) + x * z * (xz + xyz * start.y) + y * z * (yz + xyz * start.x),
             x * y * z * xyz}};
  }

  [[nodiscard]] VOXHOOD_HD float at(float time) const {
    return terms[0] + time * (terms[1] + time * (terms[2] + time * terms[3]));
  }

  /// The first time up to `end` at which it turns negative, or kNoRoot.
  [[nodiscard]] VOXHOOD_HD float first_root(float end) const {
    if (terms[0] < 0) return 0;
    // If it is negative at its one minimum, the first root lies before that; else the first is the only one.
    const float discriminant = terms[2] * terms[2] - 3 * terms[3] * terms[1];
    const float root = std::sqrt(larger(discriminant, 0.0F));
    const float lowest = terms[2] > 0 ? -terms[1] / (terms[2] + root) : (root - terms[2]) / (3 * terms[3]);
    if (discriminant > 0 && lowest > 0 && lowest < end && at(lowest) < 0) end = lowest;
    if (at(end) >= 0) return kNoRoot;
    float start = 0;
    for (int halving = 0; halving < 14; ++halving) {
      const float middle = 0.5F * (start + end);
      if (at(middle) < 0) {
        end = middle;
      } else {
        start = middle;
      }
    }
    return start;
  }
};

class RayMarch {
 public:
  /// The direction has unit length.
  VOXHOOD_HD RayMarch(const CubePoint& start, const Floats& direction)
      : point_(start),
        direction_(direction),
        per_voxel_(Floats::from([&](int axis) { return 1 / larger(std::fabs(direction[axis]), 1e-20F); })) {}

  [[nodiscard]] VOXHOOD_HD const CubePoint& point() const { return point_; }

  /// Goes on until the distance falls below `offset`, for about `length` at most. Both are in voxels. The
  /// offset must lie a cube's diagonal inside the band, and the start must not lie deep inside.
  VOXHOOD_HD bool finds_surface(const Sampler& sampler, float length, float offset) {
    const BrickTable& table = sampler.table().bricks();
    const std::uint32_t top = level_spanning(longest_side(table.lowest_voxel(), table.highest_voxel()));
    const float clearance = larger(kClearance, offset + kCubeDiagonal) / sampler.field().voxels_per_step;
    const float offset_steps = offset == 0 ? 0 : offset / sampler.field().voxels_per_step;
    const Ints first = point_.cube;
    std::uint32_t level = top;
    IndexedBrick brick{};
    bool is_new_brick = true;
    while (table.is_in_bounds(point_.cube) && dot(Floats::of(point_.cube - first), direction_) < length + 2) {
      if (is_new_brick) brick = table.indexed(key_at(level));
      const std::uint32_t cell = cell_at(level);
      if (has_cell(brick.mask, cell)) {
        if (level > 0) {
          --level;
          is_new_brick = true;
          continue;
        }
        const bool is_near = static_cast<float>(sampler.table().stored(brick.first_index + cell)) < clearance;
        if (is_near && finds_root(sampler.corners_of(point_.cube), offset_steps)) return true;
      }
      const std::uint32_t empty_level = brick.mask == 0 ? level + 1 : level;
      is_new_brick = leave(2 * empty_level) >> 2 * level > 3;
      level = smaller(empty_level, top);
    }
    return false;
  }

 private:
  /// A cube whose lowest corner lies this many voxels from the surface holds none of it. No band is narrower.
  static constexpr float kClearance = 1.999F;

  [[nodiscard]] VOXHOOD_HD std::uint32_t cell_at(std::uint32_t level) const {
    const auto along = [&, this](int axis) {
      return static_cast<std::uint32_t>(point_.cube[axis] + kCoordinateLimit) >> 2 * level;
    };
    return cell_index(along(0), along(1), along(2));
  }

  [[nodiscard]] VOXHOOD_HD BrickKey key_at(std::uint32_t level) const {
    const BrickKey own = BrickKey::of_voxel(point_.cube);
    return {own.x >> 2 * level, own.y >> 2 * level, own.z >> 2 * level, level};
  }

  /// For each axis, how far the ray goes until it leaves the aligned block of 2^bits cubes that it is in.
  [[nodiscard]] VOXHOOD_HD Floats exits(std::uint32_t bits) const {
    return Floats::from([&, this](int axis) {
      const auto cubes = static_cast<float>(cubes_ahead(axis, bits));
      if (direction_[axis] == 0) return HUGE_VALF;
      return (cubes + (direction_[axis] < 0 ? point_.within[axis] : 1 - point_.within[axis])) *
             per_voxel_[axis];
    });
  }

  [[nodiscard]] VOXHOOD_HD std::int32_t cubes_ahead(int axis, std::uint32_t bits) const {
    const std::int32_t from_lowest = point_.cube[axis] + kCoordinateLimit;
    return (direction_[axis] < 0 ? from_lowest : ~from_lowest) & ((1 << bits) - 1);
  }

  VOXHOOD_HD static float earliest(const Floats& times) {
    return smaller(times.x, smaller(times.y, times.z));
  }

  VOXHOOD_HD bool finds_root(CubeCorners corners, float offset_steps) {
    float lowest = 0;
    VOXHOOD_UNROLL
    for (float& corner : corners.steps) {
      corner -= offset_steps;
      lowest = smaller(lowest, corner);
    }
    if (lowest == 0) return false;
    const float root = Cubic::along(corners, point_.within, direction_).first_root(earliest(exits(0)));
    if (root != kNoRoot) point_.within = point_.within + direction_ * root;
    return root != kNoRoot;
  }

  /// Whatever the rounding, the ray crosses the face that it reaches first, and never moves backwards.
  /// Returns the bits of the cube's coordinates that changed.
  VOXHOOD_HD std::uint32_t leave(std::uint32_t bits) {
    const Floats times = exits(bits);
    const float time = earliest(times);
    const Floats reached = point_.within + direction_ * time;
    const Ints moves = Ints::from([&, this](int axis) {
      const std::int32_t ahead = cubes_ahead(axis, bits);
      const auto whole = static_cast<std::int32_t>(std::floor(reached[axis]));
      const bool falls = direction_[axis] < 0;
      const std::int32_t cubes =
          times[axis] == time ? ahead + 1 : smaller(larger(falls ? -whole : whole, 0), ahead);
      return falls ? -cubes : cubes;
    });
    const Floats within = reached - Floats::of(moves);
    const Ints cube = point_.cube + moves;
    const auto changed = static_cast<std::uint32_t>((cube.x ^ point_.cube.x) | (cube.y ^ point_.cube.y) |
                                                    (cube.z ^ point_.cube.z));
    point_ = {cube, Floats::from([&](int axis) { return smaller(larger(within[axis], 0.0F), 1.0F); })};
    return changed;
  }

  CubePoint point_;
  Floats direction_;
  Floats per_voxel_;
};

/// How far a ray goes until it is among the cubes whose lowest corner lies in the table's bounds, or within
/// `padding` of them. Infinite if it never is. All in voxels.
VOXHOOD_HD inline double distance_to_bounds(const BrickTable& table, const Triple<double>& origin,
                                            const Triple<double>& direction, const Triple<double>& padding) {
  const Triple<double> low = Triple<double>::of(table.lowest_voxel()) - padding - origin;
  const Triple<double> high =
      Triple<double>::of(table.highest_voxel()) + Triple<double>::all(1) + padding - origin;
  double enters = 0;
  double leaves = DBL_MAX;
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (direction[axis] == 0) {
      if (low[axis] > 0 || high[axis] < 0) return HUGE_VAL;
      continue;
    }
    const double per_voxel = 1 / direction[axis];
    enters = larger(enters, smaller(low[axis] * per_voxel, high[axis] * per_voxel));
    leaves = smaller(leaves, larger(low[axis] * per_voxel, high[axis] * per_voxel));
  }
  return enters <= leaves ? enters : HUGE_VAL;
}

struct Crossing {
  bool exists;
  CubePoint point;
  double distance;
};

/// Where the distance first falls below `offset` along a direction of unit length. All in voxels.
VOXHOOD_HD inline Crossing first_crossing(const Sampler& sampler, const Triple<double>& origin,
                                          const Triple<double>& direction, double limit, float offset) {
  const BrickTable& table = sampler.table().bricks();
  const double enters = distance_to_bounds(table, origin, direction, {});
  if (enters > smaller(limit, DBL_MAX)) return {};
  const Ints low = Ints::of(table.lowest_voxel());
  const Ints high = Ints::of(table.highest_voxel());
  const auto entry = Triple<double>::from([&](int axis) {
    return smaller<double>(larger<double>(origin[axis] + direction[axis] * enters, low[axis]),
                           high[axis] + 0.9999);
  });
  const CubePoint start = CubePoint::of(entry);
  const Floats forwards = Floats::of(direction);
  RayMarch march(start, forwards);
  if (!march.finds_surface(sampler, static_cast<float>(smaller(limit - enters, 1e9)), offset)) return {};

  const Floats way = Floats::of(march.point().cube - start.cube) + (march.point().within - start.within);
  const double travelled = enters + larger(dot(way, forwards), 0.0F);
  return {travelled <= limit, march.point(), travelled};
}

VOXHOOD_HD inline FieldHit march_ray(const Sampler& sampler, const Ray& ray) {
  const BrickTable& table = sampler.table().bricks();
  const Triple<double> origin = sampler.position_of(ray.origin);
  const Heading heading = Heading::of(Vec::of(ray.direction));
  const double limit = ray.max_distance * sampler.field().voxels_per_length;
  const bool is_sound = origin.manhattan_length() <= kFarthest && is_within(heading.unit, 2) && limit >= 0;
  if (!is_sound || table.slot_count() == 0) return {};
  const bool starts_in_bounds =
      Sampler::is_in_range(origin) && table.is_in_bounds(CubePoint::of(origin).voxel());
  if (starts_in_bounds && sampler.sample(sampler.locate(ray.origin)).distance < 0) {
    return {0,    Triple<double>::of(ray.origin).narrowed(),
            {},   table.index_of(CubePoint::of(origin).voxel()),
            true, true};
  }

  const auto direction = Triple<double>::from([&](int axis) { return heading.unit[axis]; });
  const Crossing crossing =
      heading.length > 0 ? first_crossing(sampler, origin, direction, limit, 0) : Crossing{};
  if (!crossing.exists) return {};
  FieldHit hit = sampler.hit_at(crossing.point,
                                static_cast<float>(crossing.distance * sampler.field().space.voxel_size));
  // In the middle of a thin wall the differences cancel.
  if (Floats::of(hit.normal).manhattan_length() == 0) hit.normal = (direction * -1).narrowed();
  return hit;
}

}  // namespace voxhood::detail
