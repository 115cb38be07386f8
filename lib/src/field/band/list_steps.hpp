// Lists each tile's triangles, and fills the scratch table with the band's bricks.
#pragma once

#include <cstdint>

#include "exec/add_together.hpp"
#include "field/band/band_job.hpp"
#include "field/band/tile_cover.hpp"
#include "field/field_status.hpp"

namespace voxhood::detail {

/// Decides each triangle's TriangleKind, and counts its tiles. One step for each footprint of capacity.
struct CountTilesStep : BandJob {
  TriangleSource triangles;
  const FootprintOrigin* origins;
  bool encloses;

  VOXHOOD_HD std::uint64_t operator()(std::size_t index) const {
    std::uint64_t count = 0;
    if (index < raster->finished_footprints) {
      const Triangle triangle = footprints[index].triangle();
      kinds[index] = is_sheet(triangle, origins[index]) ? TriangleKind::sheet : TriangleKind::of_solid;
      if (kinds[index] == TriangleKind::sheet && atomic_load(counters->has_sheets) == 0) {
        atomic_max(counters->has_sheets, 1U);
      }
      count = smaller<std::uint64_t>(TileCover(triangle, reach_of(kinds[index])).count(), ~0U);
    }
    first_entries[index] = static_cast<std::uint32_t>(count);
    return count;
  }

  VOXHOOD_HD void commit(std::uint64_t count) const {
    if (count > 0) atomic_add(counters->entries, count);
  }

 private:
  /// What the repair calls a sheet may still seal a solid, which a thickness would swell.
  [[nodiscard]] VOXHOOD_HD bool is_sheet(const Triangle& triangle, FootprintOrigin origin) const {
    if (!encloses) return true;
    if (origin.number >= triangles.count()) return false;
    if (origin.wall == Wall::of_sheet) return origin.is_nearly_flat || !borders_solid(triangle);
    bool has_inside = true;
    if (origin.winding == 0) {
      triangles.visit(origin.number,
                      [&](const MeshSnapper& /*mesh*/, TrianglePlace place) { has_inside = place.encloses; });
    }
    return !has_inside;
  }

  /// Whether any of the 4x4x4 voxels around the triangle's middle is set.
  [[nodiscard]] VOXHOOD_HD bool borders_solid(const Triangle& triangle) const {
    const BrickTable voxels(solid);
    if (voxels.slot_count() == 0) return false;
    const Ints low = Ints::from([&](int axis) {
      const std::int32_t sum = triangle.corner[0][axis] + triangle.corner[1][axis] + triangle.corner[2][axis];
      return (sum / 3 - 3 * kUnitsPerVoxel / 2) >> kVoxelShift;
    });
    const VoxelRange around{low, low + Ints::all(3), false};
    VOXHOOD_NO_UNROLL
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      const BrickKey key = BrickKey::of_voxel(low + corner_offset(corner) * 3);
      if ((voxels.cells_of(key) & around.cells_of(key)) != 0) return true;
    }
    return false;
  }
};

/// Turns what the solid and the entries need into a capacity of the field. On one thread.
struct RequireCapacityStep : BandJob {
  const BuildStatus* solid_status;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    const std::uint64_t further_entries =
        counters->entries - smaller<std::uint64_t>(counters->entries, limits.entries_for_triangles);
    const std::uint64_t needed =
        larger(divide_up<std::uint64_t>(further_entries, BandLimits::kEntriesPerCapacity),
               SolidShare::whole_for(solid_status->needed_capacity));
    table.counters->min_capacity = static_cast<std::uint32_t>(smaller<std::uint64_t>(needed, kMaxCapacity));
    if (solid_status->too_large || needed > kMaxFieldCapacity ||
        counters->entries > BandLimits::kMaxEntries) {
      table.counters->is_too_large = 1;
      counters->entries = 0;
    }
  }
};

/// The base of steps that add bricks to the scratch table, and return how many. They go on after an overflow,
/// so that the status can give the capacity that is needed.
struct AddingStep : BandJob {
  VOXHOOD_HD void commit(std::uint32_t bricks) const {
    if (bricks > 0) atomic_add(table.counters->survey.bricks, bricks);
  }
};

/// Finds an entry's bricks, and adds its tile. One step for each entry.
struct FillEntryStep : AddingStep {
  static constexpr std::uint32_t kResidentBlocks = 4;  ///< Only the large triangles' doubles then spill.
  static constexpr float kRoundingMargin = 0.004F;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return counters->entries; }

  VOXHOOD_HD std::uint32_t operator()(std::size_t index) const {
    const std::uint32_t footprint = footprint_of(index);
    BrickKey tile{};
    const std::uint64_t bricks =
        bricks_within_reach(footprint, static_cast<std::uint32_t>(index) - first_entries[footprint], tile);
    return add(index, footprint, tile, bricks);
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t footprint_of(std::size_t index) const {
    const auto has_begun = [&, this](std::uint32_t other) {
      return load_constant(first_entries + other) <= index;
    };
    return partition_point(raster->finished_footprints, has_begun) - 1;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t add(std::size_t index, std::uint32_t footprint, BrickKey tile,
                                             std::uint64_t bricks) const {
    const Merged added = bricks != 0 ? table.scratch.merge(tile, bricks) : Merged{kNoSlot, 0};
    std::uint32_t rank = 0;
    if (added.slot == kNoSlot) {
      for_each_cell(bricks,
                    [&, this](std::uint32_t brick) { table.scratch.spill().add(tile.child(brick).order()); });
    } else {
      rank = atomic_add(tile_lists[added.slot], 1U);
      if (rank == 0) tiles[atomic_add(counters->tiles, 1U)] = added.slot;
    }
    if (index < limits.entries) {
      entries[index] = {bricks, footprint, added.slot};
      ranks[index] = rank;
    }
    return added.claimed;
  }

 private:
  VOXHOOD_HD std::uint64_t bricks_within_reach(std::uint32_t footprint, std::uint32_t number,
                                               BrickKey& tile) const {
    const Triangle triangle = footprints[footprint].triangle();
    const float reach = reach_of(kinds[footprint]);
    const std::uint64_t in_box = TileCover(triangle, reach).find_tile(number, tile);
    if (in_box == 0) return 0;
    return PlaneTriangle(triangle, tile)
        .bricks_within(reach + kRoundingMargin, centroid_in(tile, triangle), in_box);
  }
};

/// Adds each tile's bricks, and gives its list a place and chunks. One step for each cell of each tile.
struct OpenTilesStep : AddingStep {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return std::size_t{64} * counters->tiles; }

  VOXHOOD_HD std::uint32_t operator()(std::size_t index) const {
    if (index < counters->tiles) open_list(tiles[index]);
    const std::uint32_t slot = tiles[index / 64];
    const auto brick = static_cast<std::uint32_t>(index % 64);
    const BrickSlot tile = table.scratch.slots()[slot];
    if (!has_cell(tile.mask, brick)) return 0;
    return table.scratch.add_child(BrickKey::of_order(tile.order).child(brick), kAllCells);
  }

 private:
  VOXHOOD_HD void open_list(std::uint32_t slot) const {
    const Order tile = table.scratch.slots()[slot].order;
    const std::uint32_t length = tile_lists[slot];
    const std::uint32_t count = divide_up(length, limits.chunk_length);
    const std::uint64_t before = reserve_together(counters->listed, std::uint64_t{count} << 32 | length);
    const auto first_chunk = static_cast<std::uint32_t>(before >> 32);
    const auto start = static_cast<std::uint32_t>(before);
    tile_lists[slot] = start;
    for (std::uint32_t chunk = 0; chunk < count && first_chunk + chunk < limits.chunks; ++chunk) {
      const std::uint32_t done = chunk * limits.chunk_length;
      chunks[first_chunk + chunk] = {tile, start + done,
                                     static_cast<std::uint16_t>(smaller(length - done, limits.chunk_length)),
                                     count == 1};
    }
  }
};

/// One step for each entry.
struct ListEntryStep : BandJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table.fits() ? counters->entries : 0; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const std::uint32_t slot = entries[index].tile_slot;
    if (slot != kNoSlot) lists[tile_lists[slot] + ranks[index]] = static_cast<std::uint32_t>(index);
  }
};

}  // namespace voxhood::detail
