// Divides a table into regions, and joins those that touch. No step visits the inside of a full cell. For
// portable sources.
#pragma once

#include "exec/add_together.hpp"
#include "exec/union_find.hpp"
#include "layers/raw_memory.hpp"
#include "pieces/piece_job.hpp"
#include "pieces/touching.hpp"

namespace voxhood::detail {

/// Copies the part of the table that is in use, a word for each step, and clears what later steps add to.
struct BeginSearchStep : PieceJob {
  const TableHeader* source;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return table_bytes(source->start.buckets, source->size.slots, /*has_index=*/false) /
           sizeof(std::uint64_t);
  }

  VOXHOOD_HD void operator()(std::size_t word) const {
    store_raw(reinterpret_cast<std::byte*>(table.header), word,
              load_raw<std::uint64_t>(reinterpret_cast<const std::byte*>(source), word));
    if (word < source->size.slots) children[word] = 0;
    if (word == 0) *counters = {};
  }
};

/// One lookup for each brick tells its parent which of its cells are not full.
struct MarkChildrenStep : PieceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return table.header->has_full_cells != 0 ? table.header->size.slots : 0;
  }

  VOXHOOD_HD void operator()(std::size_t slot) const {
    const BrickTable bricks(table.header);
    const BrickSlot brick = bricks.slot(static_cast<std::uint32_t>(slot));
    const BrickKey key = BrickKey::of_order(brick.order);
    if (brick.mask == 0 || key.is_root()) return;
    atomic_or(children[bricks.position_of(key.parent().order())], key.bit_in_parent());
  }
};

struct ListRegionsStep : PieceJob {
  Adjacency adjacency;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table.header->size.slots; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto slot = static_cast<std::uint32_t>(index);
    const BrickTable bricks(table.header);
    const BrickSlot brick = bricks.slot(slot);
    std::uint64_t cells = bricks.has_full_cells() ? brick.mask & ~children[slot] : brick.voxel_mask();
    std::uint32_t count = 0;
    for (std::uint64_t left = cells; left != 0; ++count) left ^= first_component_of(left, adjacency);
    const std::uint64_t first = reserve_together(counters->regions, count);
    if (first + count > region_capacity) return;
    auto region = static_cast<std::uint32_t>(first);
    table.of_slot[slot] = {region, region + count};
    for (; cells != 0; ++region) {
      const std::uint64_t component = count == 1 ? cells : first_component_of(cells, adjacency);
      table.regions[region] = {component, slot, kNoPiece};
      links[region] = 0;
      cells ^= component;
    }
  }
};

/// Two regions of one level are joined by the earlier brick's. A region joins itself to a coarser one in any
/// direction.
struct JoinTouchingStep : PieceJob {
  static constexpr std::uint32_t kResidentBlocks = 16;

  Adjacency adjacency;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return region_count(); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto own = static_cast<std::uint32_t>(index);
    const Region region = table.regions[own];
    const BrickKey key = table.key_of(region);
    const std::uint32_t skipped = table.header->has_full_cells != 0 ? 0 : (1U << kOwnDirection) - 1;
    std::uint32_t last_joined = own;
    for_each_cell(directions_of(adjacency) & ~skipped, [&](std::uint32_t direction) {
      const std::uint64_t touched = cells_touched(region.cells, direction, adjacency);
      const BrickKey beyond = brick_towards(key, direction);
      if (touched == 0 || !beyond.is_in_range()) return;
      const std::uint32_t slot = table.slot_of(beyond);
      RegionRange others{};
      if (slot == kNoSlot) {
        // Several directions often lead into one full cell.
        const std::uint32_t around = table.region_around(beyond);
        if (around != kNoRegion && around != last_joined) others = {around, around + 1};
      } else if (direction > kOwnDirection) {
        others = table.of_slot[slot];
      }
      for (std::uint32_t other = others.begin; other < others.end; ++other) {
        if (slot != kNoSlot && (table.regions[other].cells & touched) == 0) continue;
        join_sets(own, other, LinkOf{links});
        if (slot == kNoSlot) last_joined = other;
      }
    });
  }
};

/// Each root draws a number for its piece.
struct NumberRootsStep : PieceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return region_count(); }

  VOXHOOD_HD void operator()(std::size_t region) const {
    if (links[region] != 0) return;
    const auto piece = static_cast<std::uint32_t>(reserve_together(counters->pieces, 1));
    table.regions[region].piece = piece;
    if (piece < piece_capacity) unsorted[piece] = {};
  }
};

/// The base of the steps over the regions that do nothing after an overflow.
struct RegionStep : PieceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return piece_count() > 0 ? region_count() : 0; }
};

struct FollowRootsStep : RegionStep {
  VOXHOOD_HD void operator()(std::size_t region) const {
    const std::uint32_t root = find_settled_root(static_cast<std::uint32_t>(region), LinkOf{links});
    if (root != region) table.regions[region].piece = table.regions[root].piece;
  }
};

}  // namespace voxhood::detail
