// Finds the voxel centres that walls seal off from the outside, at a cost that follows the walls' area.
//
// A region is a connected set of cells in one brick of the scratch table. Above level 0, only the cells
// without a brick of their own count, and those hold no wall. A union-find joins the regions that touch, and
// region 0 is the outside. A second flood, with the bodies' walls alone, takes back what those enclose: their
// winding numbers decide there, so that a hollow body stays hollow.
#pragma once

#include <cstdint>

#include "exec/stages.hpp"
#include "exec/union_find.hpp"
#include "table/components.hpp"
#include "voxelize/solid/seals.hpp"

namespace voxhood::detail {

/// The base of the steps of one flood, which all run for each slot.
struct Flood {
  ScratchTable scratch;
  BrickWalls* walls;
  std::uint32_t* links;
  Seals seals;
  bool has_sheets;

  [[nodiscard]] VOXHOOD_HD ConnectedCells cells_in(std::uint32_t slot) const {
    if (scratch.slots()[slot].level() > 0) return {~scratch.slots()[slot].mask, {}};
    const auto blocked = [&](int axis) {
      return (has_sheets ? walls[slot].blocked[0][axis] : 0) | walls[slot].blocked[1][axis];
    };
    return {kAllCells, {blocked(0), blocked(1), blocked(2)}};
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t region_of(std::uint32_t slot, std::uint64_t component) const {
    return seals.first_regions[slot] + count_bits(walls[slot].leaders & ((component & (0 - component)) - 1));
  }

  struct LinkOf {
    std::uint32_t* links;

    VOXHOOD_HD std::uint32_t& operator()(std::uint32_t region) const { return links[region]; }
  };
};

struct NumberRegionsStep : Flood {
  std::uint64_t* count;
  std::uint64_t limit;

  VOXHOOD_HD void operator()(std::uint32_t slot) const {
    if (slot == 0) links[0] = 0;
    seals.first_regions[slot] = 0;
    if (scratch.slots()[slot].is_empty()) return;
    std::uint64_t leaders = 0;
    cells_in(slot).for_each_component(kAllCells,
                                      [&](std::uint64_t cells) { leaders |= cells & (0 - cells); });
    walls[slot].leaders = leaders;
    const std::uint64_t first = 1 + atomic_add<std::uint64_t>(*count, count_bits(leaders));
    seals.first_regions[slot] = static_cast<std::uint32_t>(first);
    for (std::uint64_t region = first; region < first + count_bits(leaders) && region <= limit; ++region) {
      links[region] = 0;
    }
  }
};

/// Two bricks of one level are joined by the lower. A brick joins itself to a coarser cell on any side.
struct JoinRegionsStep : Flood {
  VOXHOOD_HD void operator()(std::uint32_t slot) const {
    if (scratch.slots()[slot].is_empty()) return;
    const BrickKey key = BrickKey::of_order(scratch.slots()[slot].order);
    const ConnectedCells own = cells_in(slot);
    VOXHOOD_NO_UNROLL
    for (int face = 0; face < kFaces; ++face) {
      const std::uint64_t on_y_or_z = axis_of(face) == 1 ? own.blocked[1] : own.blocked[2];
      const std::uint64_t blocked = axis_of(face) == 0 ? own.blocked[0] : on_y_or_z;
      const std::uint64_t open = own.cells & cells_on(face) & (looks_up(face) ? ~blocked : kAllCells);
      const BrickKey beyond = brick_beyond(key, face);
      // No brick holds the walls before the lowest centres of the range, so only its upper ends are open.
      if (open == 0 || (!beyond.is_in_range() && !looks_up(face))) continue;
      const std::uint32_t other = beyond.is_in_range() ? scratch.try_find(beyond) : kNoSlot;
      if (other == kNoSlot) {
        const std::uint32_t region = beyond.is_in_range() ? region_around(beyond) : 0;
        own.for_each_component(open, [&](std::uint64_t cells) { join(region_of(slot, cells), region); });
      } else if (looks_up(face)) {
        const ConnectedCells next = cells_in(other);
        own.for_each_component(open, [&](std::uint64_t cells) {
          next.for_each_component(cells_facing(cells & open, opposite_of(face)), [&](std::uint64_t met) {
            join(region_of(slot, cells), region_of(other, met));
          });
        });
      }
    }
  }

 private:
  VOXHOOD_HD void join(std::uint32_t a, std::uint32_t b) const { join_sets(a, b, LinkOf{links}); }

  /// For a brick that the table lacks.
  [[nodiscard]] VOXHOOD_HD std::uint32_t region_around(BrickKey key) const {
    std::uint32_t slot = scratch.try_find(key.parent());
    for (; slot == kNoSlot; slot = scratch.try_find(key.parent())) key = key.parent();
    return region_of(slot, cells_in(slot).component_of(key.cell_in_parent()));
  }
};

struct SealStep : Flood {
  VOXHOOD_HD void operator()(std::uint32_t slot) const {
    if (scratch.slots()[slot].is_empty()) return;
    std::uint64_t enclosed = 0;
    cells_in(slot).for_each_component(kAllCells, [&](std::uint64_t cells) {
      if (find_root(region_of(slot, cells), LinkOf{links}) != 0) enclosed |= cells;
    });
    seals.cells[slot] = has_sheets ? enclosed : seals.cells[slot] & ~enclosed;
  }
};

struct FloodScript {
  BuildJob job;
  BrickWalls* walls;
  std::uint32_t* links;
  Seals seals;

  VOXHOOD_HD void operator()() const {
    RepairCounters& counters = job.counters->repair;
    if (!counters.has(Wall::of_sheet) || !job.table.fits()) return;
    const std::uint32_t slots = job.table.scratch.slot_count();
    const std::uint64_t limit = std::uint64_t{kRegionsPerCapacity} * job.table.limits.capacity;
    VOXHOOD_NO_UNROLL
    for (int round = 0; round < (counters.has(Wall::of_body) ? 2 : 1); ++round) {
      const Flood flood{job.table.scratch, walls, links, seals, /*has_sheets=*/round == 0};
      std::uint64_t& regions = counters.regions[round];
      run_stage(slots, NumberRegionsStep{flood, &regions, limit});
      if (regions > limit) break;
      run_stage(slots, JoinRegionsStep{flood});
      run_stage(slots, SealStep{flood});
    }
    run_stage(1, [&](std::uint32_t /*index*/) {
      const std::uint64_t needed = divide_up<std::uint64_t>(counters.regions[0], kRegionsPerCapacity);
      atomic_max(job.table.counters->min_capacity,
                 static_cast<std::uint32_t>(smaller<std::uint64_t>(needed, ~0U)));
    });
  }
};

}  // namespace voxhood::detail
