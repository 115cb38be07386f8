// Gives an operation's result the instances that meet its voxels in an operand.
#pragma once

#include "grid/sharer_writer.hpp"

namespace voxhood::detail {

/// One step for each slot of the operand.
struct CarrySharersStep {
  SharerWriter result;
  const TableHeader* header;
  const Sharers* sharers;
  const std::uint32_t* ids;  ///< Null if the result has taken them all as its own.
  bool coarsens;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return ids != nullptr || sharers->chains != 0 ? header->size.slots : 0;
  }

  VOXHOOD_HD void operator()(std::size_t position) const {
    const BrickTable table(header);
    const BrickSlot slot = table.slot(static_cast<std::uint32_t>(position));
    if (slot.voxel_mask() == 0) return;
    const BrickKey key = BrickKey::of_order(slot.order);
    for_each_sharer(sharers, slot.order,
                    [&](const Sharer& sharer) { carry(key, sharer.cells, sharer.id()); });
    const IndexedBrick brick{slot.mask, table.first_indices()[position]};
    for (std::uint64_t left = ids != nullptr ? slot.mask : 0; left != 0;) {
      const std::uint32_t id = ids[brick.index_of(lowest_bit(left))];
      std::uint64_t cells = 0;
      for_each_cell(left, [&](std::uint32_t cell) {
        if (ids[brick.index_of(cell)] == id) cells |= std::uint64_t{1} << cell;
      });
      carry(key, cells, id);
      left ^= cells;
    }
  }

 private:
  VOXHOOD_HD void carry(BrickKey key, std::uint64_t cells, std::uint32_t id) const {
    const auto halved = [&](std::uint32_t cell) {
      const Int3 voxel = key.voxel(cell);
      return Int3{voxel.x >> 1, voxel.y >> 1, voxel.z >> 1};
    };
    std::uint64_t coarse = 0;
    for_each_cell(coarsens ? cells : 0,
                  [&](std::uint32_t cell) { coarse |= std::uint64_t{1} << cell_index(halved(cell)); });
    result.add(coarsens ? BrickKey::of_voxel(halved(0)) : key, coarsens ? coarse : cells, id);
  }
};

}  // namespace voxhood::detail
