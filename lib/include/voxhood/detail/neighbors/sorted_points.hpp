// The arrays of a neighbour search. Points lie in the order of their buckets, and of their numbers within a
// bucket. A point's place in that order is its rank.
#pragma once

#include <cstdint>

#include "voxhood/detail/neighbors/buckets.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kPointsPerQuad = 4;

/// One coordinate of four points, which a GPU reads with one load.
struct alignas(16) QuadCoordinate {
  float of_point[kPointsPerQuad];
};

/// The points of four consecutive ranks. Loads bound a query's time, and this takes three for four points.
struct PointQuad {
  QuadCoordinate x;
  QuadCoordinate y;
  QuadCoordinate z;
};

/// The start of a bucket that lies far from all buckets with points.
inline constexpr std::uint32_t kNoStart = ~0U;

/// What changes from build to build. It lies in the back end's memory, so that views outlast builds.
struct alignas(16) SearchHeader {
  std::uint32_t count;
  BucketRing ring;
  std::uint32_t keeps_doubles;
  std::uint32_t has_groups;
};

/// The faulty points of a build, while it runs. Zero between builds.
struct LeftOutPoints {
  std::uint64_t count;
  std::uint64_t first;  ///< The complement of `number << 8 | fault`, so that the first is the largest.
};

/// Where a query looks. The position lies in the periodic box, if there is one.
struct QueryCenter {
  /// Whether it is a plain float position among float points. It then has `floats` and `slice`, and if not,
  /// only `position`.
  bool is_plain = false;
  Floats floats{};
  SlicePoint slice{};
  Double3 position{kNowhere, kNowhere, kNowhere};
  std::uint32_t group = 0;
};

struct SortedPoints {
  NeighborSpace space;
  const SearchHeader* header;

  /// The rank at which each bucket starts, or kNoStart if no range from it or to it can hold a point. It goes
  /// on for kLongestRange buckets into a second lap of the ring, in which the ranks count on.
  const std::uint32_t* starts;

  /// Float points as they were given, or double points' rounded offsets from the origin.
  const PointQuad* quads;

  const std::uint32_t* numbers;
  const Double3* doubles;       ///< If the header says so.
  const std::uint32_t* groups;  ///< Likewise.

  [[nodiscard]] VOXHOOD_HD Float3 floats_at(std::uint32_t rank) const {
    const PointQuad& quad = quads[rank / kPointsPerQuad];
    const std::uint32_t point = rank % kPointsPerQuad;
    return {load_constant(quad.x.of_point + point), load_constant(quad.y.of_point + point),
            load_constant(quad.z.of_point + point)};
  }

  [[nodiscard]] VOXHOOD_HD Double3 position_at(std::uint32_t rank, bool keeps_doubles) const {
    return keeps_doubles ? load_constant(doubles + rank) : Double3(floats_at(rank));
  }

  [[nodiscard]] VOXHOOD_HD QueryCenter center_of_rank(std::uint32_t rank, const SearchHeader& built) const {
    QueryCenter center{.group = built.has_groups != 0 ? load_constant(groups + rank) : 0};
    if (!take_if_plain(Floats::of(floats_at(rank)), built, center)) {
      center.position = position_at(rank, built.keeps_doubles != 0);
    }
    return center;
  }

  /// The position is a Double3, or any vector that converts to one.
  template <class Point>
  [[nodiscard]] VOXHOOD_HD QueryCenter center_at(const Point& position, std::uint32_t group,
                                                 const SearchHeader& built) const {
    QueryCenter center{.group = group};
    if constexpr (XyzOf<Point, float>) {
      if (take_if_plain(Floats::of(position), built, center)) return center;
    }
    center.position = space.placed(position, built.keeps_doubles != 0);
    return center;
  }

  VOXHOOD_HD bool take_if_plain(const Floats& position, const SearchHeader& built,
                                QueryCenter& center) const {
    center.floats = position;
    center.is_plain = built.keeps_doubles == 0 && space.find_plain_slice(position, center.slice);
    return center.is_plain;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t number_at(std::uint32_t rank) const {
    return load_constant(numbers + rank);
  }
};

}  // namespace voxhood::detail
