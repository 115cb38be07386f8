#pragma once

#include <cstdint>

#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

/// Counts the voxels that two tables share, and lists as many as fit. To list one table, join it with itself.
struct GatherJob {
  const TableHeader* a;
  const TableHeader* b;
  std::uint32_t max_slots;  ///< What the host knows of the work's size.
  Int3* voxels;
  std::uint64_t capacity;  ///< Of `voxels`.
  std::uint64_t* count;
};

/// Some whole cells of a brick.
struct Block {
  BrickKey key;
  std::uint64_t cells;

  [[nodiscard]] VOXHOOD_HD std::uint64_t voxel_count() const {
    return count_bits(cells) * voxels_in_cell(key.level);
  }
};

/// Numbers the voxels of the cell that starts at `corner`.
VOXHOOD_HD inline Int3 voxel_in_cell(Int3 corner, std::uint32_t level, std::uint64_t index) {
  const std::uint32_t bits = 2 * level;
  const auto offset = [&](std::uint32_t axis) {
    return static_cast<std::int32_t>(index >> axis * bits & ((1U << bits) - 1));
  };
  return {corner.x + offset(0), corner.y + offset(1), corner.z + offset(2)};
}

/// A hash join. It iterates over a table without full cells, the smaller one if there is a choice. All tables
/// are in hash order, so the lookups stream through memory too. Two solids are both iterated, since each may
/// lie in the other's full cells.
class BrickJoin {
 public:
  VOXHOOD_HD explicit BrickJoin(const GatherJob& job)
      : walked_(walks_a(job) ? job.a : job.b),
        probed_(walks_a(job) ? job.b : job.a),
        same_(job.a == job.b),
        are_solids_(walked_.has_full_cells()) {}

  [[nodiscard]] VOXHOOD_HD std::size_t item_count() const {
    return std::size_t{walked_.slot_count()} + (are_solids_ && !same_ ? probed_.slot_count() : 0);
  }

  /// An item's contribution to the count, modulo 2^64. Between solids, a brick counts its cells as if they
  /// were full, and subtracts what its parent counted for it. That avoids a search for the full cells.
  [[nodiscard]] VOXHOOD_HD std::uint64_t voxels_of(std::size_t item) const {
    const Match match = match_of(item);
    const std::uint64_t voxels = match.block.voxel_count();
    return are_solids_ && match.is_in_both ? voxels - voxels_in_cell(match.block.key.level + 1) : voxels;
  }

  /// An item's share of the voxels themselves.
  [[nodiscard]] VOXHOOD_HD Block block_of(std::size_t item) const {
    Block block = match_of(item).block;
    for (std::uint64_t left = block.key.level > 0 ? block.cells : 0; left != 0; left &= left - 1) {
      const Order child = block.key.child(lowest_bit(left)).order();
      if (walked_.mask_of(child) != 0 || (!same_ && probed_.mask_of(child) != 0)) {
        block.cells ^= left & ~(left - 1);
      }
    }
    return block;
  }

 private:
  static_assert(voxels_in_cell(kLevels) == 0, "the root has no parent, and so must take nothing back");

  struct Match {
    Block block;      ///< The cells that are set in both.
    bool is_in_both;  ///< Whether each has some voxel in the brick.
  };

  VOXHOOD_HD static bool walks_a(const GatherJob& job) {
    if (job.a->has_full_cells != job.b->has_full_cells) return job.a->has_full_cells == 0;
    return job.a->size.slots <= job.b->size.slots;
  }

  [[nodiscard]] VOXHOOD_HD Match match_of(std::size_t item) const {
    const bool is_first = item < walked_.slot_count();
    const BrickSlot slot = is_first ? walked_.slot(static_cast<std::uint32_t>(item))
                                    : probed_.slot(static_cast<std::uint32_t>(item - walked_.slot_count()));
    if ((are_solids_ ? slot.mask : slot.voxel_mask()) == 0) return {};
    if (!is_first && walked_.mask_of(slot.order) != 0) return {};
    const BrickKey key = BrickKey::of_order(slot.order);
    std::uint64_t other = kAllCells;
    if (!same_) other = is_first ? probed_.cells_of(key) : walked_.cells_of(key);
    return {{key, slot.mask & other}, other != 0};
  }

  BrickTable walked_;
  BrickTable probed_;
  bool same_;
  bool are_solids_;
};

}  // namespace voxhood::detail
