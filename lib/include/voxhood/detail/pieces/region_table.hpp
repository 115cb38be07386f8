// A region is a connected set of cells in one brick, of any level. Above level 0 only full cells count, so
// each voxel lies in one region, and a piece is a set of regions.
#pragma once

#include <cstdint>

#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kNoRegion = ~0U;

struct alignas(16) Region {
  std::uint64_t cells;
  std::uint32_t slot;
  std::uint32_t piece;
};

struct alignas(8) RegionRange {
  std::uint32_t begin;
  std::uint32_t end;
};

/// A copy of a grid's table, without its index, and the regions of each slot.
struct RegionTable {
  TableHeader* header;
  RegionRange* of_slot;
  Region* regions;

  [[nodiscard]] VOXHOOD_HD BrickKey key_of(const Region& region) const {
    return BrickKey::of_order(BrickTable(header).slot(region.slot).order);
  }

  /// kNoSlot if the brick is absent or its slot is vacant.
  [[nodiscard]] VOXHOOD_HD std::uint32_t slot_of(BrickKey key) const {
    const BrickTable table(header);
    const std::uint32_t slot = table.position_of(key.order());
    return slot != kNoSlot && table.slot(slot).mask != 0 ? slot : kNoSlot;
  }

  /// The region of the full cell in which an absent brick lies, or kNoRegion.
  [[nodiscard]] VOXHOOD_HD std::uint32_t region_around(BrickKey key) const {
    if (!BrickTable(header).has_full_cells()) return kNoRegion;
    for (; !key.is_root(); key = key.parent()) {
      const std::uint32_t slot = slot_of(key.parent());
      if (slot != kNoSlot) return region_with(slot, key.cell_in_parent());
    }
    return kNoRegion;
  }

  /// Any coordinates are allowed.
  [[nodiscard]] VOXHOOD_HD std::uint32_t region_of(Int3 voxel) const {
    if (!BrickTable(header).is_in_bounds(voxel)) return kNoRegion;
    const BrickKey key = BrickKey::of_voxel(voxel);
    const std::uint32_t slot = slot_of(key);
    return slot != kNoSlot ? region_with(slot, cell_index(voxel)) : region_around(key);
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t region_with(std::uint32_t slot, std::uint32_t cell) const {
    const RegionRange range = of_slot[slot];
    for (std::uint32_t region = range.begin; region < range.end; ++region) {
      if (has_cell(regions[region].cells, cell)) return region;
    }
    return kNoRegion;
  }
};

}  // namespace voxhood::detail
