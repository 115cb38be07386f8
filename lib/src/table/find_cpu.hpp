// Looks up a batch of bricks. Each read of memory has a short loop of its own that hardly branches, so the
// reads of many lookups overlap.
#pragma once

#include <array>
#include <cstdint>

#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

template <std::uint32_t kCapacity>
class BatchFinder {
 public:
  // The caller writes the two words of each brick's order.
  std::array<std::uint32_t, kCapacity> hashes;
  std::array<std::uint32_t, kCapacity> highs;

  std::array<std::uint64_t, kCapacity> masks;      ///< As BrickTable::mask_of.
  std::array<std::uint32_t, kCapacity> positions;  ///< Of the slots. An absent brick gets that of any slot.

  void put(std::uint32_t index, Order order) {
    hashes[index] = hash_in(order);
    highs[index] = static_cast<std::uint32_t>(order);
  }

  [[nodiscard]] Order order(std::uint32_t index) const { return Order{hashes[index]} << 32 | highs[index]; }

  /// The table must not be empty, unless `count` is zero.
  void find(const BrickTable& table, std::uint32_t count) {
    const TableShape shape = table.shape();
    const std::uint32_t* const guide = table.guide();
    const BrickSlot* const slots = table.slots();
    const std::uint32_t last = table.slot_count() - 1;
    for (std::uint32_t index = 0; index < count; ++index) {
      positions[index] = guide[shape.bucket_of(hashes[index])];
    }
    for (std::uint32_t index = 0; index < count; ++index) {
      const std::uint32_t word = positions[index];
      const std::uint32_t is_absent = (word & shape.guide_bit(hashes[index])) == 0 ? ~0U : 0;
      positions[index] = smaller(shape.first_slot(hashes[index], word) | is_absent, last);
    }
    for (std::uint32_t index = 0; index < count; ++index) prefetch(slots + positions[index]);
    for (std::uint32_t index = 0; index < count; ++index) {
      const Order own = order(index);
      std::uint32_t position = positions[index];
      position += slots[position].order < own ? 1U : 0U;
      while (slots[position].order < own) ++position;
      masks[index] = slots[position].mask & (slots[position].order == own ? kAllCells : 0);
      positions[index] = position;
    }
  }
};

}  // namespace voxhood::detail
