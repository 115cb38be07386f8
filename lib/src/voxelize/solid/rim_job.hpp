// The data shared by the steps that close a mesh's holes. They find its boundary edges, called rims
// (find_rims.hpp), weld them across narrow gaps (welds.hpp), sort them into loops (loops.hpp), and cap the
// loops (caps.hpp).
#pragma once

#include <cmath>
#include <cstdint>

#include "voxelize/solid/face_job.hpp"
#include "voxelize/solid/normals.hpp"

namespace voxhood::detail {

/// 1 + 2 * rim + side; zero ends a list.
using EndNumber = std::uint32_t;

/// A joint is a position at which rims end. The slot's example is a corner.
struct JointSlot {
  std::uint64_t tag;
  std::uint32_t weld_link;
  EndNumber last_end;  ///< Of those that are here once welded.
};

/// Twice an end's number, plus 0 for its place in a cell of its rim's scale, or 1 for one of the next finer.
using CellLink = std::uint32_t;

/// The starts or the ends of rims in a cube of space, for finding those near another.
struct alignas(16) CellSlot {
  std::uint64_t tag;
  CellLink last_end;
  std::uint32_t ends;
};

struct RimEnd {
  Int3 position;
  Int3 welded;
  std::uint32_t joint;
  std::uint32_t welded_joint;
  EndNumber earlier_at_joint;
  EndNumber partner;  ///< Where its loop goes on, unless that branches here.
  CellLink earlier_in_cell[2];
  bool is_stop;  ///< An odd number of rims end at its joint.
};

/// Sums over a loop's welded rims. Integers make them the same in any order.
struct Loop {
  /// Makes coordinates positive.
  static constexpr std::int32_t kBias = kCoordinateLimit * kUnitsPerVoxel;

  std::uint64_t position_sums[3];
  std::uint64_t shadows[3];  ///< Twice their signed areas.
  std::uint64_t length;
  std::uint32_t rims;

  // In the low words, an end at which it stops and one at which it branches; zero if it has none. A hash in
  // the high word decides which.
  std::uint64_t stop;
  std::uint64_t branch;

  [[nodiscard]] VOXHOOD_HD Int3 middle() const {
    const auto mean = [&](int axis) {
      return static_cast<std::int32_t>(position_sums[axis] / rims / 2) - kBias;
    };
    return {mean(0), mean(1), mean(2)};
  }

  /// Whether the loop encloses little area for its length, and is short enough for one thread.
  [[nodiscard]] VOXHOOD_HD bool is_slit() const {
    constexpr std::uint32_t kMaxRims = 1 << 16;
    constexpr double kMinLengthSquaredPerArea = 48;  // A square has 16.
    if (rims == 0 || rims > kMaxRims || (stop | branch) != 0) return false;
    const auto area = [&](int axis) {
      return magnitude(static_cast<double>(static_cast<std::int64_t>(shadows[axis]))) / 2;
    };
    return static_cast<double>(length) * static_cast<double>(length) >
           kMinLengthSquaredPerArea * larger(area(0), larger(area(1), area(2)));
  }
};

struct Rim {
  RimEnd ends[2];
  std::uint32_t corner;  ///< Of the first face that uses it.

  std::uint32_t loop_link;
  Loop loop;  ///< Only in the root of its loop's set.

  // In a slit: the other corners of the triangle at its start.
  Int3 cap_base;
  Int3 cap_tip;

  VOXHOOD_HD friend bool operator<(const Rim& a, const Rim& b) {
    return a.ends[0].position == b.ends[0].position ? a.ends[1].position < b.ends[1].position
                                                    : a.ends[0].position < b.ends[0].position;
  }

  /// Ends this near, along each axis, may be welded.
  [[nodiscard]] VOXHOOD_HD std::int32_t tolerance() const {
    return distance_between(ends[0].position, ends[1].position) / 8;
  }

  /// Cells are twice this power of 8 wide, so eight of them hold all that is within the tolerance.
  [[nodiscard]] VOXHOOD_HD std::int32_t scale_bits() const {
    std::int32_t bits = 3;
    while (tolerance() > 1 << bits) bits += 3;
    return bits;
  }
};

struct LoopLinkOf {
  Rim* rims;

  VOXHOOD_HD std::uint32_t& operator()(std::uint32_t rim) const { return rims[rim].loop_link; }
};

/// The cosine between one rim and the reverse of another, before they are welded or after.
VOXHOOD_HD inline double turn_back(const Rim& a, const Rim& b, Int3 RimEnd::* place) {
  const auto dot = [&](const Rim& first, const Rim& second) {
    const auto along = [&](std::int32_t Int3::* axis) {
      return std::int64_t{first.ends[1].*place.*axis - first.ends[0].*place.*axis} *
             (second.ends[1].*place.*axis - second.ends[0].*place.*axis);
    };
    return static_cast<double>(along(&Int3::x) + along(&Int3::y) + along(&Int3::z));
  };
  return -dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

/// The capacities of a repair's arrays and tables. No table can fill up.
struct RepairLimits {
  /// Rims and caps get their memory from the grid's capacity, so that a closed mesh pays little for them.
  static constexpr std::uint32_t kCapacityPerRim = 2;

  std::uint32_t triangles = 0;
  std::uint32_t rims = 0;
  std::uint32_t caps = 0;

  static constexpr RepairLimits of(std::uint32_t triangles, std::uint32_t capacity) {
    const std::uint32_t rims = smaller(3 * triangles, capacity / kCapacityPerRim);
    return {triangles, rims, smaller(kCapsPerEdge * rims, capacity / kCapacityPerRim)};
  }

  /// A closed mesh has half as many edges as corners.
  [[nodiscard]] constexpr std::uint32_t seen_edges() const { return 3 * triangles + 1; }
  [[nodiscard]] constexpr std::uint32_t face_slots() const { return 2 * triangles; }
  [[nodiscard]] constexpr std::uint32_t edges() const { return 4 * triangles; }
  [[nodiscard]] constexpr std::uint32_t joints() const { return 3 * rims; }
  [[nodiscard]] constexpr std::uint32_t cells() const { return 5 * rims; }
};

struct RimJob : FaceJob {
  TagTable<JointSlot> joints;
  TagTable<CellSlot> cells;
  Rim* rims;
  std::uint32_t rim_limit;
  std::uint32_t cap_limit;

  /// A number for a corner's edge that is the same on every run.
  [[nodiscard]] VOXHOOD_HD std::uint32_t edge_number(std::uint32_t corner) const {
    return 3 * triangle_number(corner / 3) + corner % 3;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t loop_root(std::uint32_t rim) const {
    return find_root(rim, LoopLinkOf{rims});
  }

  VOXHOOD_HD static std::uint32_t rim_number(EndNumber end) { return (end - 1) / 2; }
  VOXHOOD_HD static std::uint32_t side_of(EndNumber end) { return (end - 1) % 2; }
  [[nodiscard]] VOXHOOD_HD Rim& rim_of(EndNumber end) const { return rims[rim_number(end)]; }
  [[nodiscard]] VOXHOOD_HD RimEnd& end_at(EndNumber end) const { return rim_of(end).ends[side_of(end)]; }

  VOXHOOD_HD static std::uint64_t cell_hash(Int3 position, std::int32_t scale_bits, std::uint32_t side) {
    const std::int32_t shift = scale_bits + 1;
    return mix64(hash_of({position.x >> shift, position.y >> shift, position.z >> shift}) +
                 2 * static_cast<std::uint64_t>(scale_bits) + side);
  }
};

}  // namespace voxhood::detail
