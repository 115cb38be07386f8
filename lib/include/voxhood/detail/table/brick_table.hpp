// A grid's table is one relocatable block: a header, the guide words, the slots, and perhaps an index.
// docs/design.md gives the layout.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/attributes.hpp"
#include "voxhood/detail/table/brick.hpp"
#include "voxhood/detail/table/robin_hood.hpp"

namespace voxhood::detail {

/// A value-initialised header is a complete empty table: no voxel lies within its bounds.
struct TableHeader {
  // A lookup reads each of these two halves with one load.
  struct alignas(16) Start {
    Int3 lowest_voxel;
    std::uint32_t buckets = 0;
  } start;

  struct alignas(16) Size {
    std::uint32_t voxels_along[3] = {};
    std::uint32_t slots = 0;
  } size;

  std::uint64_t voxels = 0;
  std::uint32_t bricks = 0;          ///< Of all levels.
  std::uint32_t indexed_voxels = 0;  ///< Zero if there is no index.
  std::uint32_t has_full_cells = 0;  ///< Whether a set cell may lack its brick, and so be full.

  // After an edit in place the bounds may be too wide, and the buckets need not suit the bricks.
  std::uint32_t is_edited = 0;
  std::uint32_t vacant_slots = 0;  ///< Slots that hold a key with a mask of zero.
  std::uint32_t reserved = 0;
};

static_assert(sizeof(TableHeader) == 64);

inline constexpr std::uint32_t kBucketSlots = 2;
inline constexpr std::uint32_t kNoSlot = ~0U;

VOXHOOD_HD constexpr std::size_t table_bytes(std::uint32_t buckets, std::uint32_t slots, bool has_index) {
  return sizeof(TableHeader) + padded_guide_words(buckets) * sizeof(std::uint32_t) +
         slots * (sizeof(BrickSlot) + (has_index ? sizeof(std::uint32_t) : 0));
}

VOXHOOD_HD constexpr std::size_t table_bytes(const TableHeader& header) {
  return table_bytes(header.start.buckets, header.size.slots, header.indexed_voxels != 0);
}

/// A level-0 brick, and the index of its first voxel.
struct IndexedBrick {
  std::uint64_t mask;
  std::uint32_t first_index;

  /// The cell must be set.
  [[nodiscard]] VOXHOOD_HD std::uint32_t index_of(std::uint32_t cell) const {
    return first_index + count_bits(mask & ((std::uint64_t{1} << cell) - 1));
  }

  /// Calls visit(index) for each of these cells that is set.
  template <class Visit>
  VOXHOOD_HD void for_each_index(std::uint64_t cells, Visit visit) const {
    for (std::uint64_t left = cells & mask; left != 0; left &= left - 1) {
      visit(first_index + count_bits(mask & ~left & (left - 1)));
    }
  }
};

/// Read access to a finished table.
class BrickTable {
 public:
  VOXHOOD_HD explicit BrickTable(const TableHeader* header)
      : header_(header),
        start_(load_constant(&header->start)),
        size_(load_constant(&header->size)),
        guide_(reinterpret_cast<const std::uint32_t*>(header + 1)),
        slots_(reinterpret_cast<const BrickSlot*>(guide_ + padded_guide_words(start_.buckets))) {}

  [[nodiscard]] VOXHOOD_HD TableShape shape() const { return {start_.buckets, kBucketSlots}; }
  [[nodiscard]] VOXHOOD_HD const std::uint32_t* guide() const { return guide_; }
  [[nodiscard]] VOXHOOD_HD const BrickSlot* slots() const { return slots_; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t slot_count() const { return size_.slots; }
  [[nodiscard]] VOXHOOD_HD BrickSlot slot(std::uint32_t index) const { return load_constant(slots_ + index); }

  [[nodiscard]] VOXHOOD_HD bool has_full_cells() const {
    return load_constant(&header_->has_full_cells) != 0;
  }

  [[nodiscard]] VOXHOOD_HD std::uint64_t voxel_count() const { return header_->voxels; }
  [[nodiscard]] VOXHOOD_HD Int3 lowest_voxel() const { return start_.lowest_voxel; }

  [[nodiscard]] VOXHOOD_HD Int3 highest_voxel() const {
    const Int3 lowest = lowest_voxel();
    const auto last = [&](int axis) { return static_cast<std::int32_t>(size_.voxels_along[axis]) - 1; };
    return {lowest.x + last(0), lowest.y + last(1), lowest.z + last(2)};
  }

  [[nodiscard]] VOXHOOD_HD bool is_in_bounds(Int3 voxel) const {
    const Int3& lowest = start_.lowest_voxel;
    return spans(voxel.x, lowest.x, 0) && spans(voxel.y, lowest.y, 1) && spans(voxel.z, lowest.z, 2);
  }

  /// The index: for each slot, the voxels in the level-0 bricks before it.
  [[nodiscard]] VOXHOOD_HD const std::uint32_t* first_indices() const {
    return reinterpret_cast<const std::uint32_t*>(slots_ + size_.slots);
  }

  /// A brick's mask, or zero if the table does not hold it. The table must not be empty.
  [[nodiscard]] VOXHOOD_HD std::uint64_t mask_of(Order order) const { return find(order).slot.mask; }

  /// The slot with a brick's key, vacant or not; else kNoSlot.
  [[nodiscard]] VOXHOOD_HD std::uint32_t position_of(Order order) const {
    if (size_.slots == 0) return kNoSlot;
    const Probe<BrickSlot> found = find(order);
    return found.slot.is_empty() ? kNoSlot : found.last_group;
  }

  /// The brick must be absent from the table.
  [[nodiscard]] VOXHOOD_HD bool lies_in_full_cell(BrickKey key) const {
    if (!has_full_cells()) return false;
    for (; !key.is_root(); key = key.parent()) {
      const std::uint64_t above = mask_of(key.parent().order());
      if (above != 0) return (above & key.bit_in_parent()) != 0;
    }
    return false;
  }

  /// As mask_of, but with all cells for a brick that lies in a full cell.
  [[nodiscard]] VOXHOOD_HD std::uint64_t cells_of(BrickKey key) const {
    const std::uint64_t own = mask_of(key.order());
    return own == 0 && lies_in_full_cell(key) ? kAllCells : own;
  }

  [[nodiscard]] VOXHOOD_HD bool contains(Int3 voxel) const {
    return is_in_bounds(voxel) && has_cell(cells_of(BrickKey::of_voxel(voxel)), cell_index(voxel));
  }

  /// The table must have an index.
  [[nodiscard]] VOXHOOD_HD IndexedBrick indexed(BrickKey key) const {
    const Probe<BrickSlot> found = find(key.order());
    return {found.slot.mask, found.slot.mask != 0 ? load_constant(first_indices() + found.last_group) : 0};
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t index_of(Int3 voxel) const {
    std::uint32_t found = kNoIndex;
    if (is_in_bounds(voxel) && load_constant(&header_->indexed_voxels) != 0) {
      indexed(BrickKey::of_voxel(voxel))
          .for_each_index(std::uint64_t{1} << cell_index(voxel), [&](std::uint32_t index) { found = index; });
    }
    return found;
  }

  /// The inverse of index_of, for a table that has not been edited since it was packed.
  [[nodiscard]] VOXHOOD_HD Int3 voxel_with(std::uint32_t index) const {
    const std::uint32_t* const firsts = first_indices();
    const std::uint32_t owner =
        partition_point(size_.slots, [&](std::uint32_t position) { return firsts[position] <= index; }) - 1;
    const BrickSlot brick = slot(owner);
    return BrickKey::of_order(brick.order).voxel(bit_of_rank(brick.mask, index - firsts[owner]));
  }

 private:
  [[nodiscard]] VOXHOOD_HD Probe<BrickSlot> find(Order order) const {
    const auto is_before = [order](const BrickSlot& other) { return other.order < order; };
    const auto is_key = [order](const BrickSlot& other) { return other.order == order; };
    return probe<1, Caching::keep>(guide_, slots_, shape(), hash_in(order), is_key, is_before);
  }

  [[nodiscard]] VOXHOOD_HD bool spans(std::int32_t coordinate, std::int32_t lowest, int axis) const {
    return static_cast<std::uint32_t>(coordinate) - static_cast<std::uint32_t>(lowest) <
           size_.voxels_along[axis];
  }

  const TableHeader* header_;
  TableHeader::Start start_;
  TableHeader::Size size_;
  const std::uint32_t* guide_;
  const BrickSlot* slots_;
};

}  // namespace voxhood::detail
