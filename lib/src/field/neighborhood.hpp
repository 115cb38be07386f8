// The 27 bricks around each brick of a field, looked up once for steps that read across bricks.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/block_table.hpp"

namespace voxhood::detail {

/// In place of a block's first index, for a brick that the table lacks.
inline constexpr std::uint32_t kOutsideBlock = kNoIndex;
inline constexpr std::uint32_t kInsideBlock = kNoIndex - 1;

VOXHOOD_HD constexpr bool is_stored(std::uint32_t block) { return block < kInsideBlock; }
VOXHOOD_HD constexpr std::int32_t steps_beyond(std::uint32_t block) {
  return block == kInsideBlock ? -kBandSteps : kBandSteps;
}

/// Any key of level 0 is allowed.
VOXHOOD_HD inline std::uint32_t block_at(const BrickTable& table, BrickKey key) {
  if (table.slot_count() == 0 || !key.is_in_range()) return kOutsideBlock;
  const IndexedBrick found = table.indexed(key);
  if (found.mask != 0) return found.first_index;
  return table.lies_in_full_cell(key) ? kInsideBlock : kOutsideBlock;
}

/// A brick of the same level. It may be out of range.
VOXHOOD_HD constexpr BrickKey brick_moved(BrickKey key, const Ints& bricks) {
  const auto steps = Triple<std::uint32_t>::of(bricks);
  return {key.x + steps.x, key.y + steps.y, key.z + steps.z, key.level};
}

/// Voxels count from the middle brick's first, so from -4 to 7.
struct Neighborhood {
  static constexpr std::uint32_t kBricks = 27;

  Order order;
  std::uint32_t blocks[kBricks];

  VOXHOOD_HD static constexpr Ints brick_offset(std::uint32_t number) {
    return Ints::of(Triple<std::uint32_t>{number % 3, number / 3 % 3, number / 9}) - Ints::all(1);
  }

  [[nodiscard]] VOXHOOD_HD BrickKey key() const { return BrickKey::of_order(order); }

  [[nodiscard]] VOXHOOD_HD std::uint32_t block_of_brick(const Ints& brick) const {
    return blocks[13 + brick.x + 3 * brick.y + 9 * brick.z];
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t block_of(const Ints& voxel) const {
    return block_of_brick({voxel.x >> 2, voxel.y >> 2, voxel.z >> 2});
  }

  [[nodiscard]] VOXHOOD_HD std::int32_t steps_at(const Steps* distances, const Ints& voxel) const {
    const std::uint32_t block = block_of(voxel);
    return is_stored(block) ? distances[block + cell_index(voxel)] : steps_beyond(block);
  }
};

/// Fills in a Neighborhood for each block. There are Neighborhood::kBricks steps for each slot.
struct FindNeighborsStep {
  const TableHeader* header;
  Neighborhood* neighborhoods;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return std::size_t{Neighborhood::kBricks} * header->size.slots;
  }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const BrickTable table(header);
    const auto position = static_cast<std::uint32_t>(index / Neighborhood::kBricks);
    const std::uint32_t number = static_cast<std::uint32_t>(index) - position * Neighborhood::kBricks;
    const BrickSlot slot = table.slot(position);
    if (slot.voxel_mask() == 0) return;
    Neighborhood& own = neighborhoods[table.first_indices()[position] / kBlockSize];
    if (number == 0) own.order = slot.order;
    own.blocks[number] =
        block_at(table, brick_moved(BrickKey::of_order(slot.order), Neighborhood::brick_offset(number)));
  }
};

/// The base of steps for each block of a field.
struct BlockStep {
  const TableHeader* header;
  const Neighborhood* neighborhoods;

  [[nodiscard]] VOXHOOD_HD std::size_t block_count() const { return header->indexed_voxels / kBlockSize; }
};

/// Makes a mask for each block of the voxels whose distance is below a threshold. Eight steps for each block.
struct FindInsideStep : BlockStep {
  const Steps* distances;
  std::int32_t threshold;
  std::uint64_t* inside;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->indexed_voxels / 8; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const EightDistances own = load_constant(reinterpret_cast<const EightDistances*>(distances) + index);
    std::uint32_t bits = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t cell = 0; cell < 8; ++cell) {
      // With the element inside the shift's operand, GCC 12's sanitizer reads only the first.
      if (own.steps[cell] < threshold) bits |= 1U << cell;
    }
    reinterpret_cast<std::uint8_t*>(inside)[index] = static_cast<std::uint8_t>(bits);
  }
};

/// From those masks, for any block of a Neighborhood.
VOXHOOD_HD inline std::uint64_t cells_inside(const std::uint64_t* inside, std::uint32_t block) {
  if (is_stored(block)) return inside[block / kBlockSize];
  return block == kInsideBlock ? kAllCells : 0;
}

}  // namespace voxhood::detail
