// What the steps from triangles to distances share; band_pipeline.cpp has their order.
//
// Triangles are listed for each tile, not for each brick, which takes an eighth of the entries and atomics.
// An entry has a mask of the tile's bricks that the triangle may reach.
#pragma once

#include <cmath>
#include <cstdint>

#include "field/band/plane_triangle.hpp"
#include "raster/build_job.hpp"
#include "voxhood/detail/field/block_table.hpp"

namespace voxhood::detail {

/// How a triangle counts in the distances.
enum class TriangleKind : std::uint8_t {
  of_solid,  ///< It gives the magnitude, and the solid the sign.
  sheet,     ///< It has a thickness, and is joined to the solid afterwards.
};

/// A triangle, and a tile of its TileCover.
struct alignas(16) TileEntry {
  std::uint64_t bricks;
  std::uint32_t footprint;
  std::uint32_t tile_slot;  ///< In the scratch table.
};

/// A stretch of one tile's list, which one warp or CPU thread measures.
struct alignas(16) Chunk {
  Order tile;
  std::uint32_t first;
  std::uint16_t count;
  bool is_whole_list;
};

/// Starts zeroed.
struct BandCounters {
  std::uint64_t entries;
  std::uint64_t listed;  ///< Chunks in the high word and entries in the low, so that one addition takes both.
  std::uint32_t tiles;
  std::uint32_t has_sheets;
  std::uint32_t taken_halves[4];  ///< Of chunks, by a GPU's warps, in each of their passes.

  [[nodiscard]] VOXHOOD_HD std::uint32_t chunks() const { return static_cast<std::uint32_t>(listed >> 32); }
};

struct BandLimits {
  /// Beyond what each triangle brings, a brick of capacity gives this many entries.
  static constexpr std::uint32_t kEntriesPerCapacity = 2;
  static constexpr std::uint32_t kMaxEntries = 1U << 31;

  std::uint32_t footprints;
  std::uint32_t entries_for_triangles;
  std::uint32_t entries;
  std::uint32_t chunks;
  std::uint32_t chunk_length;
  std::uint32_t anchors;
};

struct BandArrays {
  BandCounters* counters;
  std::uint32_t* tile_lists;  ///< For each scratch slot: its list's length, and later its start.
  std::uint64_t* anchors;     ///< For each block, or null; see anchors.hpp. Starts zeroed.
  std::uint32_t* first_entries;
  TriangleKind* kinds;
  TileEntry* entries;
  std::uint32_t* ranks;  ///< Of each entry, in its list.
  std::uint32_t* lists;
  std::uint32_t* tiles;  ///< Their scratch slots.
  Chunk* chunks;
};

struct BandJob : BandArrays {
  TableJob table;
  BandLimits limits;
  const Footprint* footprints;
  const RasterCounters* raster;
  const TableHeader* solid;
  Steps* distances;
  float band;  ///< In voxels, as is the next.
  float half_thickness;
  float steps_per_unit;
  float units_per_step;
  float half_thickness_in_steps;
  TriangleKind pruned;  ///< The kind that the anchors are for.

  [[nodiscard]] VOXHOOD_HD bool prunes(TriangleKind kind) const {
    return anchors != nullptr && kind == pruned;
  }

  [[nodiscard]] VOXHOOD_HD float reach_of(TriangleKind kind) const {
    return kind == TriangleKind::sheet ? band + half_thickness : band;
  }

  /// Whether the table has been packed, and has triangles of this kind to measure.
  [[nodiscard]] VOXHOOD_HD bool has_work(TriangleKind kind) const {
    return table.table->bricks > 0 && (kind == TriangleKind::of_solid || counters->has_sheets != 0);
  }

  /// From PlaneTriangle's squared distance.
  [[nodiscard]] VOXHOOD_HD std::int32_t steps_of(float squared, TriangleKind kind) const {
    // The conversion rounds towards zero, so it is given a positive number.
    constexpr float kLift = kBandSteps + 0.5F;
    const float steps =
        std::sqrt(squared) * steps_per_unit - (kind == TriangleKind::sheet ? half_thickness_in_steps : 0);
    return static_cast<std::int32_t>(smaller(larger(steps + kLift, 0.0F), 2.0F * kBandSteps)) - kBandSteps;
  }

  /// A stored distance, once a further triangle has been measured. The order of the triangles does not
  /// matter.
  VOXHOOD_HD static std::int32_t merged(std::int32_t stored, std::int32_t measured, TriangleKind kind) {
    const bool keeps_sign = kind == TriangleKind::of_solid && stored < 0;
    return keeps_sign ? larger(stored, -larger(measured, 1)) : smaller(stored, measured);
  }

  /// The same for the two distances in a word.
  VOXHOOD_HD static std::uint32_t merged(std::uint32_t word, std::int32_t first, std::int32_t second,
                                         TriangleKind kind) {
    const auto half = [&](std::uint32_t bits, std::int32_t measured) {
      return static_cast<std::uint32_t>(merged(static_cast<Steps>(bits), measured, kind)) & 0xffff;
    };
    return half(word, first) | half(word >> 16, second) << 16;
  }

  /// Any number of threads may merge into one word at once. `seen` is a value that it has had.
  VOXHOOD_HD static void merge_shared(std::uint32_t& word, std::uint32_t seen, std::int32_t first,
                                      std::int32_t second, TriangleKind kind) {
    for (std::uint32_t wanted = merged(seen, first, second, kind); wanted != seen;
         wanted = merged(seen, first, second, kind)) {
      const std::uint32_t found = atomic_swap_if(word, seen, wanted);
      if (found == seen) return;
      seen = found;
    }
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t* words_of(std::uint32_t block) const {
    return reinterpret_cast<std::uint32_t*>(distances + block);
  }
};

/// The squared distances at which a triangle gives a voxel's stored distance, or nearly so.
struct Match {
  float least;
  float most;

  [[nodiscard]] VOXHOOD_HD bool holds(float squared) const { return squared >= least && squared <= most; }
};

/// Finds each voxel's nearest triangle, once the distances are final: the first that matches.
struct NearestJob : BandJob {
  static constexpr std::uint32_t kSheetBit = 1U << 31;

  const FootprintOrigin* origins;
  std::uint32_t* nearest;  ///< For each index, the highest bid. Starts zeroed.

  /// A sheet wins, because within its thickness another triangle may match by chance.
  [[nodiscard]] VOXHOOD_HD std::uint32_t bid_of(std::uint32_t footprint, TriangleKind kind) const {
    return ~origins[footprint].number & (kind == TriangleKind::sheet ? ~0U : ~kSheetBit);
  }

  /// kNoId if there was no bid.
  VOXHOOD_HD static std::uint32_t number_in(std::uint32_t bid) {
    return bid == 0 ? kNoId : ~(bid | kSheetBit);
  }

  [[nodiscard]] VOXHOOD_HD Match match_for(std::int32_t stored, TriangleKind kind) const {
    // Rounding takes half a step, and a distance inside is stored as one step at least.
    constexpr float kTolerance = 1.01F;
    const auto own = static_cast<float>(stored);
    const float steps = kind == TriangleKind::sheet ? own + half_thickness_in_steps : std::fabs(own);
    const float least = larger(steps - kTolerance, 0.0F) * units_per_step;
    const float most = (steps + kTolerance) * units_per_step;
    return {least * least, is_in_band(stored) && most > 0 ? most * most : -1};
  }
};

}  // namespace voxhood::detail
