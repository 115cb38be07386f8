// Turns the counted crossings into the masks of a solid, in four steps over the scratch table. Bricks that
// come out empty or full are dropped, so the table is the same for all meshes that give the same voxels.
#pragma once

#include <cstdint>

#include "voxelize/solid/seals.hpp"
#include "voxelize/solid/windings.hpp"

namespace voxhood::detail {

/// The bits of BrickWinding::Coarse::contents. A brick with both is kept.
inline constexpr std::uint32_t kHasSet = 1;
inline constexpr std::uint32_t kHasUnset = 2;

struct WindingStep : SlotStep {
  Windings windings;
  Seals seals;
  const RepairCounters* repair;

  [[nodiscard]] VOXHOOD_HD BrickSlot& slot(std::uint32_t index) const { return job.scratch.slots()[index]; }

  /// Being sealed off adds one to a cell's winding number, so a cavity in sealed space stays empty.
  [[nodiscard]] VOXHOOD_HD std::uint64_t solid_cells(std::uint32_t own, std::uint32_t base) const {
    const std::uint64_t sealed = repair->has(Wall::of_sheet) ? sealed_cells(own) : 0;
    std::uint64_t solid = 0;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t added = 0; added < (sealed != 0 ? 2U : 1U); ++added) {
      solid |= (added == 0 ? ~sealed : sealed) & windings.inside(own, base + added);
    }
    return solid;
  }

 private:
  /// A brick that the flood did not see lies within one cell of an ancestor that it did.
  [[nodiscard]] VOXHOOD_HD std::uint64_t sealed_cells(std::uint32_t own) const {
    if (seals.first_regions[own] != 0) return seals.cells[own];
    for (BrickKey key = BrickKey::of_order(slot(own).order); !key.is_root(); key = key.parent()) {
      own = windings[own].parent_slot;
      if (seals.first_regions[own] != 0) {
        return has_cell(seals.cells[own], key.cell_in_parent()) ? kAllCells : 0;
      }
    }
    return 0;
  }
};

/// A step for every brick.
struct BrickStep : WindingStep {
  static constexpr std::uint32_t kTile = 512;

  [[nodiscard]] VOXHOOD_HD bool selects(std::uint32_t index) const { return !slot(index).is_empty(); }
};

/// A step for the few bricks above level 0.
struct CoarseStep : WindingStep {
  static constexpr std::uint32_t kTile = 2048;

  [[nodiscard]] VOXHOOD_HD bool selects(std::uint32_t index) const {
    return slot(index).level() - 1 < kLevels - 1;  // An empty slot has a higher level than any brick.
  }
};

/// Finds each brick's parent, and counts the crossings of its lines in the trees above.
struct LinkStep : BrickStep {
  void prefetch_for(std::uint32_t own) const {
    const std::uint32_t home =
        job.scratch.home_of(hash_in(BrickKey::of_order(slot(own).order).parent().order()));
    prefetch(&slot(home));
    windings.prefetch_for(home);
    windings.prefetch_for(own);
  }

  VOXHOOD_HD Survey operator()(std::uint32_t own) const {
    const BrickKey key = BrickKey::of_order(slot(own).order);
    if (key.is_root()) return {};
    BrickWinding& winding = windings[own];
    std::uint32_t crossed = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t line = 0; line < 6; ++line) {
      if (key.level == 0 && winding.lines[line] != 0 && is_in_tree(key.cell_in_parent(), line / 2)) {
        crossed |= 1U << line;
      }
    }
    const std::uint32_t parent = job.scratch.find(key.parent());
    winding.parent_slot = parent;
    for (; crossed != 0; crossed &= crossed - 1) {
      const std::uint32_t line = lowest_bit(crossed);
      add_line(key, parent, line / 2, line % 2 != 0, static_cast<std::int32_t>(winding.lines[line]));
    }
    return {};
  }

 private:
  /// Whether a tree has steps on the line through a cell.
  VOXHOOD_HD static bool is_in_tree(std::uint32_t cell, std::uint32_t axis) { return cell < 4U << 2 * axis; }

  /// Adds to the step that holds the crossings, in each coarser brick whose tree runs along their line.
  VOXHOOD_HD void add_line(BrickKey key, std::uint32_t parent, std::uint32_t axis, bool is_early,
                           std::int32_t net) const {
    const std::uint32_t stride = 1U << 2 * axis;
    const std::uint32_t own_axis = 3 * stride;
    while (true) {
      const std::uint32_t cell = key.cell_in_parent();
      const std::uint32_t step = (cell & own_axis) + (is_early ? 0 : stride);
      key = key.parent();
      // The root's first cell has a step too: from outside the range, where the winding number is zero.
      const bool has_step = step == 0 ? axis == 0 && key.is_root() : step <= own_axis;
      if (has_step && is_in_tree(cell, axis)) {
        windings.add(parent, net > 0, std::uint64_t{1} << ((cell & ~own_axis) | step),
                     static_cast<std::uint32_t>(magnitude(net)));
      }
      if ((cell & ~own_axis) != 0 || key.is_root()) return;
      is_early = step == 0;
      parent = job.scratch.find(key.parent());
    }
  }
};

/// Finds each coarse brick's winding number from its ancestors', and leaves its full cells as its mask.
struct ResolveCoarseStep : CoarseStep {
  VOXHOOD_HD Survey operator()(std::uint32_t own) const {
    const BrickKey key = BrickKey::of_order(slot(own).order);
    std::uint32_t base = 0;
    std::uint32_t above = own;
    for (BrickKey below = key; !below.is_root(); below = below.parent()) {
      above = windings[above].parent_slot;
      base += windings.change_at(above, below.cell_in_parent());
    }
    const std::uint64_t uniform = ~slot(own).mask;
    const std::uint64_t full = uniform & solid_cells(own, base);
    slot(own).mask = full;
    windings[own].coarse = {base, (full != 0 ? kHasSet : 0) | (full != uniform ? kHasUnset : 0)};
    return {count_bits(full) * voxels_in_cell(key.level), VoxelBounds::of(key, full), 0, 0};
  }
};

/// Fills the level-0 bricks, and tells every brick's ancestors what it contains.
struct ResolveFineStep : BrickStep {
  void prefetch_for(std::uint32_t own) const {
    const std::uint32_t parent = windings[own].parent_slot;
    prefetch(&slot(parent));
    windings.prefetch_for(parent);
    windings.prefetch_for(smaller(own + 64, job.scratch.slot_count() - 1));
  }

  VOXHOOD_HD Survey operator()(std::uint32_t own) const {
    const BrickKey key = BrickKey::of_order(slot(own).order);
    const std::uint32_t parent = windings[own].parent_slot;
    Survey survey{};
    std::uint32_t contents = 0;
    if (key.level > 0) {
      contents = atomic_load(windings[own].coarse.contents);
    } else {
      const std::uint32_t base =
          windings[parent].coarse.base + windings.change_at(parent, key.cell_in_parent());
      const std::uint64_t voxels = slot(own).mask | solid_cells(own, base);
      const bool is_full = voxels == kAllCells && !job.limits.has_index;
      slot(own).mask = is_full ? 0 : voxels;
      contents = (voxels != 0 ? kHasSet : 0) | (is_full ? 0 : kHasUnset);
      survey = {is_full ? 64U : 0U, VoxelBounds::of(key, voxels), 0, is_full || voxels == 0 ? 1U : 0U};
    }
    report(key, parent, contents);
    return survey;
  }

 private:
  /// Propagates upwards only while it sets new bits; the thread that set a bit first carries it further.
  VOXHOOD_HD void report(BrickKey key, std::uint32_t parent, std::uint32_t contents) const {
    for (; contents != 0 && !key.is_root(); key = key.parent()) {
      const std::uint32_t next = windings[parent].parent_slot;
      if ((contents & kHasSet) != 0) atomic_or(slot(parent).mask, key.bit_in_parent());
      contents &= ~atomic_or(windings[parent].coarse.contents, contents);
      parent = next;
    }
  }
};

struct DropCoarseStep : CoarseStep {
  VOXHOOD_HD Survey operator()(std::uint32_t own) const {
    if (windings[own].coarse.contents == (kHasSet | kHasUnset)) return {};
    slot(own).mask = 0;
    return {0, {}, 0, 1};
  }
};

}  // namespace voxhood::detail
