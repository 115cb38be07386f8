// The triangles of one build. A back end empties the scratch table and turns each triangle into a Footprint,
// numbering all their columns. A pass then visits each candidate brick of each column.
#pragma once

#include <cstdint>

#include "raster/footprint.hpp"
#include "raster/triangle_source.hpp"
#include "table/table_job.hpp"

namespace voxhood::detail {

/// Bounds the time that a build can take, and a triangle's area, on which brick_mask's 64-bit words rely.
inline constexpr std::uint64_t kMaxColumns = std::uint64_t{1} << 31;

inline constexpr std::uint32_t kCapsPerEdge = 4;

/// The limit leaves numbers for the caps, and one spare bit.
inline constexpr std::uint32_t kMaxSolidTriangles = 1U << 27;

constexpr bool is_solid(Mode mode) { return mode == Mode::solid || mode == Mode::filled; }

/// Columns in the high word and footprints in the low, so that one atomic addition reserves both.
struct WorkTotal {
  std::uint64_t packed;

  VOXHOOD_HD static WorkTotal of(std::uint64_t columns, std::uint32_t footprints) {
    return {smaller(columns, kMaxColumns + 1) << 32 | footprints};
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t columns() const { return static_cast<std::uint32_t>(packed >> 32); }
  [[nodiscard]] VOXHOOD_HD std::uint32_t footprints() const { return static_cast<std::uint32_t>(packed); }
};

/// What a triangle is to the flood that finds sealed space; see voxelize/solid/flood.hpp.
enum class Wall : std::uint8_t { none, of_sheet, of_body };

/// What the repair of a solid's mesh has found.
struct RepairCounters {
  std::uint64_t regions[2];
  std::uint32_t is_suspect;
  std::uint32_t sampled_corners;
  std::uint32_t folds;
  std::uint32_t irregular_faces;
  std::uint32_t has_twists;
  std::uint32_t doubled_triangles;
  std::uint32_t turned_triangles;
  std::uint32_t sealing_triangles;
  std::uint32_t open_edges;
  std::uint32_t rims;
  std::uint32_t caps;
  std::uint32_t walls;  ///< A bit for each kind.

  VOXHOOD_HD void add(Wall kind) {
    const std::uint32_t bit = 1U << static_cast<int>(kind);
    if ((atomic_load(walls) & bit) == 0) atomic_or(walls, bit);
  }

  [[nodiscard]] VOXHOOD_HD bool has(Wall kind) const { return (walls >> static_cast<int>(kind) & 1) != 0; }
};

/// All but the two that are `finished` are zero between builds.
struct RasterCounters {
  WorkTotal work;
  WorkTotal finished;                 ///< The last build's work if it left any voxel, for a pass after it.
  std::uint32_t finished_footprints;  ///< The last build's, even if it left no voxel.
  std::uint64_t openness;
  std::uint64_t sidedness;
  RepairCounters repair;

  /// Whether every face has a twin with the opposite winding.
  [[nodiscard]] VOXHOOD_HD bool is_double_sided() const { return sidedness == 0; }
};

struct FootprintOrigin {
  /// The triangle's number. Caps follow the triangles, in the order of the edges that they start at.
  std::uint32_t number;

  std::int8_t winding;  ///< How it counts in a solid: 1, 0, or -1 if it is turned over.
  Wall wall = Wall::none;
  bool has_rim = false;
  bool is_nearly_flat = false;  ///< Its part has caps of nearly its own area, so it encloses only a sliver.
};

/// A hash of a face, from its openness, that changes sign when the face is turned over.
VOXHOOD_HD inline std::uint64_t sidedness_of(std::uint64_t openness) {
  return mix64(openness) - mix64(0 - openness);
}

/// What a group of triangles adds up to.
struct TriangleTotal {
  VoxelBounds bounds;
  std::uint64_t openness;
  std::uint64_t sidedness;

  VOXHOOD_HD friend TriangleTotal operator+(const TriangleTotal& a, const TriangleTotal& b) {
    return {a.bounds + b.bounds, a.openness + b.openness, a.sidedness + b.sidedness};
  }
};

struct BuildJob {
  TableJob table;
  RasterCounters* counters = nullptr;
  TriangleSource triangles{};
  Footprint* footprints = nullptr;         ///< Has capacity for one per triangle and cap.
  std::uint32_t* first_columns = nullptr;  ///< Each footprint's first column in the numbering of all; rising.
  FootprintOrigin* origins = nullptr;      ///< Null unless a solid or an attribute needs them.
  bool takes_bounds = false;               ///< Whether the triangles' bounds are the voxels'.
  bool takes_openness = false;

  /// Snaps a triangle, or records its fault and returns false.
  VOXHOOD_HD bool read_triangle(std::uint32_t number, Triangle& triangle, FootprintOrigin& origin) const {
    InputFault fault = InputFault::none;
    triangles.visit(number, [&](const MeshSnapper& mesh, TrianglePlace place) {
      fault = mesh.snap(place.triangle, triangle);
      origin = {number, static_cast<std::int8_t>(place.encloses ? 1 : 0)};
    });
    if (fault != InputFault::none) table.add_fault(number, fault);
    return fault == InputFault::none;
  }

  [[nodiscard]] VOXHOOD_HD TriangleTotal total_of(const Triangle& triangle, FootprintOrigin origin) const {
    const std::uint64_t openness = takes_openness && origin.winding != 0 ? triangle.openness() : 0;
    const auto voxel = [](std::int32_t x, std::int32_t y, std::int32_t z) {
      return Int3{x >> kVoxelShift, y >> kVoxelShift, z >> kVoxelShift};
    };
    return {VoxelBounds::between(voxel(triangle.lowest(0), triangle.lowest(1), triangle.lowest(2)),
                                 voxel(triangle.highest(0), triangle.highest(1), triangle.highest(2))),
            openness, takes_openness ? sidedness_of(openness) : 0};
  }

  VOXHOOD_HD void commit(const TriangleTotal& total) const {
    if (takes_bounds) table.counters->survey.bounds.widen(total.bounds);
    if (!takes_openness) return;
    atomic_add(counters->openness, total.openness);
    atomic_add(counters->sidedness, total.sidedness);
  }

  /// Reserves the next columns and footprints for a group of triangles, and returns where they start.
  /// The groups may come in any order, because the order of the work does not show in the table.
  [[nodiscard]] VOXHOOD_HD WorkTotal reserve_work(std::uint64_t columns,
                                                  std::uint32_t footprint_count) const {
    const WorkTotal before{atomic_add(counters->work.packed, WorkTotal::of(columns, footprint_count).packed)};
    if (before.columns() + columns > kMaxColumns) atomic_max(table.counters->is_too_large, 1U);
    return before;
  }

  VOXHOOD_HD void store(std::uint32_t index, const Footprint& footprint, std::uint32_t first_column,
                        FootprintOrigin origin) const {
    footprints[index] = footprint;
    first_columns[index] = first_column;
    if (origins != nullptr) origins[index] = origin;
  }

  /// What a pass has to do.
  [[nodiscard]] VOXHOOD_HD WorkTotal work() const {
    return table.counters->is_too_large != 0 ? WorkTotal{} : counters->work;
  }

  [[nodiscard]] VOXHOOD_HD bool is_cap(FootprintOrigin origin) const {
    return origin.number >= triangles.count();
  }

  /// Three times the number of the triangle that a cap starts at, plus that of its edge.
  [[nodiscard]] VOXHOOD_HD std::uint32_t edge_of_cap(FootprintOrigin origin) const {
    return (origin.number - triangles.count()) / kCapsPerEdge;
  }

  /// On one thread, once the table is packed.
  VOXHOOD_HD void finish() const {
    const RasterCounters totals = *counters;
    BuildStatus status = table.finish();
    status.open_edges = totals.repair.open_edges;
    status.doubled_triangles = totals.repair.doubled_triangles;
    status.turned_triangles = totals.repair.turned_triangles;
    status.sealing_triangles = totals.repair.sealing_triangles;
    if (triangles.count() > 0 && status.skipped_points > 0) {
      status.skipped_triangles = status.skipped_points;
      status.skipped_points = 0;
      triangles.visit(status.first_skipped, [&](const MeshSnapper& /*mesh*/, TrianglePlace place) {
        status.first_skipped = place.triangle;
        status.first_skipped_instance = place.instance;
      });
    }
    *table.status = status;
    *counters = {{},
                 table.table->bricks > 0 ? totals.work : WorkTotal{},
                 status.too_large ? 0 : totals.work.footprints(),
                 0,
                 0,
                 {}};
  }
};

}  // namespace voxhood::detail
