// One build, as steps on single elements. A back end
//   1. empties the scratch table, and turns each triangle into a Sweep, numbering all their columns,
//   2. rasterises each candidate brick of each column,
//   3. packs the scratch table, tile by tile,
//   4. calls finish, on one thread.
#pragma once

#include <cstdint>

#include "table/brick_packer.hpp"
#include "voxelize/brick_mask.hpp"
#include "voxelize/snap.hpp"
#include "voxelize/sweep.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// Bounds the time that a build can take, and a triangle's area, on which brick_mask's 64-bit words rely.
inline constexpr std::uint64_t kMostColumns = std::uint64_t{1} << 31;

/// Voxel bounds kept as distances from the far ends of the coordinate range, so that joining is a maximum
/// on every side and zero is empty.
struct Reach {
  std::uint32_t down[3];
  std::uint32_t up[3];

  VOXHOOD_HD static Reach of(const Triangle& triangle) {
    Reach reach{};
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      reach.down[axis] =
          static_cast<std::uint32_t>(kCoordinateLimit - (triangle.lowest(axis) >> kVoxelShift));
      reach.up[axis] =
          static_cast<std::uint32_t>(kCoordinateLimit + (triangle.highest(axis) >> kVoxelShift) + 1);
    }
    return reach;
  }

  [[nodiscard]] VOXHOOD_HD std::int32_t lowest(int axis) const {
    return kCoordinateLimit - static_cast<std::int32_t>(down[axis]);
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t size(int axis) const {
    return down[axis] + up[axis] - 2 * kCoordinateLimit;
  }
};

struct JoinReaches {
  VOXHOOD_HD Reach operator()(Reach a, const Reach& b) const {
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      a.down[axis] = larger(a.down[axis], b.down[axis]);
      a.up[axis] = larger(a.up[axis], b.up[axis]);
    }
    return a;
  }
};

/// Columns in the high word and sweeps in the low, so that one atomic addition reserves both.
struct WorkTotal {
  std::uint64_t packed;

  VOXHOOD_HD static WorkTotal of(std::uint64_t columns, std::uint32_t sweeps) {
    return {smaller(columns, kMostColumns + 1) << 32 | sweeps};
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t columns() const { return static_cast<std::uint32_t>(packed >> 32); }
  [[nodiscard]] VOXHOOD_HD std::uint32_t sweeps() const { return static_cast<std::uint32_t>(packed); }
};

/// Zero between builds: finish sees to that, which saves a launch.
struct BuildCounters {
  WorkTotal work;
  std::uint64_t first_fault;  ///< Inverted, so that a maximum finds the first triangle.
  std::uint64_t voxels;
  Run all_buckets;
  Reach reach;
  std::uint32_t skipped_triangles;
  std::uint32_t too_many_columns;
  std::uint32_t bricks;
};

struct BuildJob {
  MeshSnapper mesh;
  Sweep* sweeps;                 ///< Room for one per triangle.
  std::uint32_t* first_columns;  ///< Each sweep's first column in the numbering of all; rising.
  BuildCounters* counters;
  ScratchTable scratch;
  void* tile_states;
  std::uint32_t tiles;
  TableRoom room;
  TableHeader* table;
  BuildStatus* status;

  /// Snaps a triangle, or records its fault and returns false.
  VOXHOOD_HD bool read_triangle(std::uint32_t index, Triangle& triangle) const {
    const TriangleFault fault = mesh.snap(index, triangle);
    if (fault == TriangleFault::none) return true;
    atomic_add(counters->skipped_triangles, 1U);
    atomic_max(counters->first_fault, ~(std::uint64_t{index} << 8 | static_cast<std::uint8_t>(fault)));
    return false;
  }

  /// Reserves the next columns and sweeps for a group of triangles, and returns where they start.
  /// The groups may come in any order, because the order of the work does not show in the table.
  [[nodiscard]] VOXHOOD_HD WorkTotal reserve_work(std::uint64_t columns, std::uint32_t sweep_count) const {
    const WorkTotal before{atomic_add(counters->work.packed, WorkTotal::of(columns, sweep_count).packed)};
    if (before.columns() + columns > kMostColumns) atomic_max(counters->too_many_columns, 1U);
    return before;
  }

  VOXHOOD_HD void add_reach(const Reach& reach) const {
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      atomic_max(counters->reach.down[axis], reach.down[axis]);
      atomic_max(counters->reach.up[axis], reach.up[axis]);
    }
  }

  /// What step 2 has to do.
  [[nodiscard]] VOXHOOD_HD WorkTotal work() const {
    return counters->too_many_columns != 0 ? WorkTotal{} : counters->work;
  }

  /// Returns how many bricks this added, for BuildCounters::bricks.
  [[nodiscard]] VOXHOOD_HD std::uint32_t rasterize(const Triangle& triangle, Int3 brick) const {
    const std::uint64_t mask = brick_mask(triangle, brick);
    return mask == 0 ? 0 : scratch.merge(BrickKey::of_voxel({brick.x * 4, brick.y * 4, brick.z * 4}), mask);
  }

  /// Whether step 3 has anything to do.
  [[nodiscard]] VOXHOOD_HD bool can_pack() const {
    return counters->bricks > 0 && counters->bricks <= room.capacity && scratch.spill().happened == 0;
  }

  [[nodiscard]] VOXHOOD_HD BrickPacker packer() const { return {scratch, counters->bricks, room, table}; }
  VOXHOOD_HD void end_packing(Run all) const { counters->all_buckets = all; }
  VOXHOOD_HD void add_weight(std::uint64_t voxels) const { atomic_add(counters->voxels, voxels); }

  VOXHOOD_HD void finish() const {
    const BuildCounters totals = *counters;
    TableHeader header;
    std::uint64_t needed = totals.bricks;
    if (can_pack()) {
      const BrickPacker packed = packer();
      const std::uint32_t slots = packed.close(totals.all_buckets);
      if (slots <= room.most_slots()) {
        header = header_for(totals, packed.buckets(), slots);
      } else {
        needed = room.capacity_for_slots(slots);
      }
    }
    BuildStatus result = status_for(totals, needed);
    if (scratch.spill().happened != 0) add_spill(result);
    *table = header;
    *status = result;
    *counters = {};
  }

 private:
  VOXHOOD_HD static TableHeader header_for(const BuildCounters& totals, std::uint32_t buckets,
                                           std::uint32_t slots) {
    const Reach& reach = totals.reach;
    TableHeader header;
    header.start = {{reach.lowest(0), reach.lowest(1), reach.lowest(2)}, buckets};
    header.size = {{reach.size(0), reach.size(1), reach.size(2)}, slots};
    header.voxels = totals.voxels;
    header.bricks = totals.bricks;
    return header;
  }

  [[nodiscard]] VOXHOOD_HD BuildStatus status_for(const BuildCounters& totals, std::uint64_t needed) const {
    BuildStatus result;
    result.needed_capacity = static_cast<std::uint32_t>(smaller(needed, std::uint64_t{kMaxCapacity}));
    result.too_large = needed > kMaxCapacity || totals.too_many_columns != 0;
    result.overflowed = needed > room.capacity || result.too_large;
    result.skipped_triangles = totals.skipped_triangles;
    if (totals.skipped_triangles > 0) {
      result.first_skipped_triangle = static_cast<std::uint32_t>(~totals.first_fault >> 8);
      result.first_fault = static_cast<TriangleFault>(~totals.first_fault & 0xff);
    }
    return result;
  }

  VOXHOOD_HD void add_spill(BuildStatus& result) const {
    const DistinctCounter& spilled = scratch.spill().bricks;
    // Crowding can spill from a table that is far from full, and only growing cures that.
    const std::uint64_t needed =
        larger(result.needed_capacity + spilled.upper_estimate(), std::uint64_t{room.capacity} * 3 / 2);
    result.needed_capacity = static_cast<std::uint32_t>(smaller(needed, std::uint64_t{kMaxCapacity}));
    result.overflowed = true;
    if (room.capacity == kMaxCapacity || spilled.lower_estimate() > kMaxCapacity) result.too_large = true;
  }
};

}  // namespace voxhood::detail
