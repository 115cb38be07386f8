// Where a neighbour search keeps a point. Space is cut into rows along x, one radius high and deep, and each
// row into slices. A row starts at a hashed place on a ring of buckets, and its slices follow each other from
// there. So a query reads nine ranges of the ring. Rows may share buckets; the distance tells their points
// apart.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/float_space.hpp"
#include "voxhood/detail/table/mixing.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood::detail {

inline constexpr std::int32_t kSlicesPerRadius = 4;

/// The most buckets that a query reads in one row.
inline constexpr std::uint32_t kLongestRange = 2 * kSlicesPerRadius + 2;

/// The coordinates of a point that was left out. It is near nothing.
inline constexpr double kNowhere = HUGE_VAL;

/// A ring of 2^bits buckets.
struct BucketRing {
  static constexpr std::uint32_t kFewestBits = 11;

  /// The turns of the ring from one row to the next, in units of 2^-32. Unlike a random hash, these spread
  /// the rows of a box evenly, whatever its shape. They are small, so that adjacent rows meet in the cache.
  static constexpr std::uint32_t kTurnAlongY = 0x0a4fa8cb;
  static constexpr std::uint32_t kTurnAlongZ = 0x11e0024b;

  std::uint32_t bits;

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t size() const { return 1U << bits; }

  VOXHOOD_HD static constexpr std::uint32_t turn_of(std::int32_t y, std::int32_t z, std::uint32_t group = 0) {
    return static_cast<std::uint32_t>(y) * kTurnAlongY + static_cast<std::uint32_t>(z) * kTurnAlongZ +
           mix(group);
  }

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t bucket(std::uint32_t turn, std::int32_t slice) const {
    return ((turn >> (32 - bits)) + static_cast<std::uint32_t>(slice)) & (size() - 1);
  }
};

/// If two of a query's nine ranges could overlap, it would find a point twice.
consteval bool nearby_rows_lie_apart() {
  for (std::int32_t z = -2; z <= 2; ++z) {
    for (std::int32_t y = -2; y <= 2; ++y) {
      const std::uint32_t distance = BucketRing{BucketRing::kFewestBits}.bucket(BucketRing::turn_of(y, z), 0);
      if ((y != 0 || z != 0) && distance <= kLongestRange) return false;
    }
  }
  return true;
}
static_assert(nearby_rows_lie_apart());

/// A position as its slice along x, its rows along y and z, and its place in those from 0 to 1.
struct SlicePoint {
  Ints cell;
  Floats within;

  [[nodiscard]] VOXHOOD_HD std::uint32_t bucket(std::uint32_t group, BucketRing ring) const {
    return ring.bucket(BucketRing::turn_of(cell.y, cell.z, group), cell.x);
  }
};

/// A search's settings, as its steps need them.
struct NeighborSpace {
  double radius;
  Double3 origin;
  Double3 period;

  /// Slightly less than 1 / radius, so that rounding cannot put neighbours two rows apart.
  double rows_per_unit;

  /// No coordinate in the periodic box is larger than this. Zero if no axis has a period.
  double largest_wrapped;

  float float_radius;

  /// Its voxels are rows.
  FloatSpace rows;

  /// A float position strictly between these needs no doubles: it is in range, and too far from the periodic
  /// box's walls to have a second image.
  Floats plain_low;
  Floats plain_high;

  /// False if the position is not plain.
  VOXHOOD_HD bool find_plain_slice(const Floats& position, SlicePoint& found) const {
    const bool is_plain = position.x > plain_low.x && position.y > plain_low.y && position.z > plain_low.z &&
                          position.x < plain_high.x && position.y < plain_high.y && position.z < plain_high.z;
    AnchoredPoint placed{};
    if (!is_plain || !rows.place(position, placed)) return false;
    const float slices = placed.offset.x * kSlicesPerRadius;
    const float whole = std::floor(slices);
    found = {{placed.voxel.x * kSlicesPerRadius + static_cast<std::int32_t>(whole), placed.voxel.y,
              placed.voxel.z},
             {slices - whole, placed.offset.y, placed.offset.z}};
    return true;
  }

  [[nodiscard]] VOXHOOD_HD bool is_periodic() const { return largest_wrapped > 0; }

  [[nodiscard]] VOXHOOD_HD SlicePoint slice_of(const Double3& from_origin) const {
    const Doubles at{from_origin.x * rows_per_unit * kSlicesPerRadius, from_origin.y * rows_per_unit,
                     from_origin.z * rows_per_unit};
    return {Ints::of(at.floor()), Floats::of(at - at.floor())};
  }

  [[nodiscard]] VOXHOOD_HD Double3 from_origin(const Double3& position) const {
    return {position.x - origin.x, position.y - origin.y, position.z - origin.z};
  }

  /// False for NaN.
  [[nodiscard]] VOXHOOD_HD bool is_within(const Double3& position, double radii) const {
    const Double3 offset = from_origin(position);
    const double limit = radii * radius;
    return std::fabs(offset.x) < limit && std::fabs(offset.y) < limit && std::fabs(offset.z) < limit;
  }

  /// Moves a position into the periodic box. A coordinate that moves is rounded as the search's points are.
  [[nodiscard]] VOXHOOD_HD Double3 wrapped(const Double3& position, bool keeps_doubles) const {
    if (!is_periodic()) return position;
    const auto wrap = [&](double coordinate, double start, double length) {
      const double offset = coordinate - start;
      if (length == 0 || (offset >= 0 && offset < length)) return coordinate;
      double moved = std::fma(-length, std::floor(offset / length), coordinate);
      // Far from the box, the quotient may round to the next whole number.
      if (moved < start) {
        moved += length;
      } else if (moved - start > length) {
        moved -= length;
      }
      return keeps_doubles ? moved : double{rounded_to_float(moved)};
    };
    return {wrap(position.x, origin.x, period.x), wrap(position.y, origin.y, period.y),
            wrap(position.z, origin.z, period.z)};
  }

  /// A query's position in the periodic box, or nowhere if no point can be near it.
  [[nodiscard]] VOXHOOD_HD Double3 placed(const Double3& query, bool keeps_doubles) const {
    return is_within(query, kCoordinateLimit + 2) ? wrapped(query, keeps_doubles)
                                                  : Double3{kNowhere, kNowhere, kNowhere};
  }

  /// Whether a position's slices and rows fit in 32 bits.
  [[nodiscard]] VOXHOOD_HD bool has_bucket(const Double3& position) const {
    return is_within(position, 8.0 * kCoordinateLimit);
  }
};

}  // namespace voxhood::detail
