// A grid's table is one relocatable block: a header, the guide words, then the slots.
// docs/design.md gives the layout.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/brick.hpp"
#include "voxhood/detail/robin_hood.hpp"

namespace voxhood::detail {

/// A value-initialised header is a whole, empty table: no voxel passes its bounds.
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
  std::uint32_t bricks = 0;  ///< Of all levels.
  std::uint32_t reserved[5] = {};
};

static_assert(sizeof(TableHeader) == 64);

inline constexpr std::uint32_t kBucketSlots = 2;

VOXHOOD_HD constexpr std::size_t table_bytes(std::uint32_t buckets, std::uint32_t slots) {
  return sizeof(TableHeader) + padded_guide_words(buckets) * sizeof(std::uint32_t) +
         slots * sizeof(BrickSlot);
}

/// Read access to a finished table.
class BrickTable {
 public:
  VOXHOOD_HD explicit BrickTable(const TableHeader* header)
      : start_(load_constant(&header->start)),
        size_(load_constant(&header->size)),
        guide_(reinterpret_cast<const std::uint32_t*>(header + 1)),
        slots_(reinterpret_cast<const BrickSlot*>(guide_ + padded_guide_words(start_.buckets))) {}

  [[nodiscard]] VOXHOOD_HD TableShape shape() const { return {start_.buckets, kBucketSlots}; }
  [[nodiscard]] VOXHOOD_HD const BrickSlot* slots() const { return slots_; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t slot_count() const { return size_.slots; }
  [[nodiscard]] VOXHOOD_HD BrickSlot slot(std::uint32_t index) const { return load_constant(slots_ + index); }

  /// A brick's mask, or zero if the table does not hold it. The table must not be empty.
  [[nodiscard]] VOXHOOD_HD std::uint64_t mask_of(Order order) const {
    const auto is_before = [order](const BrickSlot& other) { return other.order < order; };
    const auto is_key = [order](const BrickSlot& other) { return other.order == order; };
    return probe<1, Caching::keep>(guide_, slots_, shape(), hash_in(order), is_key, is_before).slot.mask;
  }

  [[nodiscard]] VOXHOOD_HD bool contains(Int3 voxel) const {
    const Int3& lowest = start_.lowest_voxel;
    if (!spans(voxel.x, lowest.x, 0) || !spans(voxel.y, lowest.y, 1) || !spans(voxel.z, lowest.z, 2)) {
      return false;
    }
    return (mask_of(BrickKey::of_voxel(voxel).order()) >> cell_index(voxel) & 1) != 0;
  }

 private:
  [[nodiscard]] VOXHOOD_HD bool spans(std::int32_t coordinate, std::int32_t lowest, int axis) const {
    return static_cast<std::uint32_t>(coordinate) - static_cast<std::uint32_t>(lowest) <
           size_.voxels_along[axis];
  }

  TableHeader::Start start_;
  TableHeader::Size size_;
  const std::uint32_t* guide_;
  const BrickSlot* slots_;
};

}  // namespace voxhood::detail
