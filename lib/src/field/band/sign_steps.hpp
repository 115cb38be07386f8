// Takes a field's signs from the solid.
#pragma once

#include <cstdint>

#include "field/band/band_job.hpp"

namespace voxhood::detail {

/// No surface crosses a cell without bricks, so it is full if the solid has any voxel there.
struct AddFullCellsStep : SlotStep {
  static constexpr std::uint32_t kTile = 2048;

  const TableHeader* solid;

  [[nodiscard]] VOXHOOD_HD bool selects(std::uint32_t index) const {
    const BrickSlot& slot = job.scratch.slots()[index];
    return !slot.is_empty() && slot.level() > 0;
  }

  VOXHOOD_HD Survey operator()(std::uint32_t index) const {
    BrickSlot& slot = job.scratch.slots()[index];
    const BrickKey key = BrickKey::of_order(slot.order);
    const BrickTable voxels(solid);
    const std::uint64_t full = voxels.slot_count() > 0 ? voxels.cells_of(key) & ~slot.mask : 0;
    slot.mask |= full;
    return {count_bits(full) * voxels_in_cell(key.level),
            VoxelBounds::of(key, key.level == 1 ? slot.mask : full), 0, 0};
  }
};

/// Starts each distance at the band's edge, with the solid's sign. Eight steps for each slot of the packed
/// table.
struct SignStep : BandJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return std::size_t{8} * table.table->size.slots; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const BrickTable field(table.table);
    const auto position = static_cast<std::uint32_t>(index / 8);
    const auto first_cell = static_cast<std::uint32_t>(index % 8 * 8);
    const std::uint32_t block = load_constant(field.first_indices() + position);
    const BrickSlot slot = field.slot(position);
    if (slot.voxel_mask() == 0) return;
    const BrickTable voxels(solid);
    const std::uint64_t inside =
        voxels.slot_count() > 0 ? voxels.cells_of(BrickKey::of_order(slot.order)) : 0;
    *reinterpret_cast<EightDistances*>(distances + block + first_cell) =
        EightDistances::beyond_band(cells_from(inside, first_cell));
  }
};

}  // namespace voxhood::detail
