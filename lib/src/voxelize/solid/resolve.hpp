// Turns the counted crossings into the masks of a solid, in three steps over the scratch table. Bricks that
// come out empty or full are dropped, so the table is the same for all meshes that give the same voxels.
#pragma once

#include <cstdint>

#include "voxelize/solid/windings.hpp"

namespace voxhood::detail {

/// The bits of BrickWinding::contents. A brick with both is kept.
inline constexpr std::uint32_t kHasSet = 1;
inline constexpr std::uint32_t kHasUnset = 2;

/// Finds each coarse brick's winding number from its ancestors', and leaves its full cells as its mask.
struct ResolveCoarseStep : SlotStep {
  Windings windings;

  VOXHOOD_HD Survey operator()(std::size_t index) const {
    const auto own = static_cast<std::uint32_t>(index);
    BrickSlot& slot = job.scratch.slots()[own];
    if (slot.is_empty() || slot.level() == 0) return {};
    const BrickKey key = BrickKey::of_order(slot.order);
    BrickWinding& winding = windings[own];
    std::uint32_t base = 0;
    for (BrickKey below = key; !below.is_root(); below = below.parent()) {
      const std::uint32_t above = job.scratch.find(below.parent());
      if (below.level == key.level) winding.parent_slot = above;
      base += windings.change_at(above, below.cell_in_parent());
    }
    const std::uint64_t uniform = ~slot.mask;
    const std::uint64_t full = uniform & windings.inside(own, base);
    slot.mask = full;
    winding.base = base;
    winding.contents = (full != 0 ? kHasSet : 0) | (full != uniform ? kHasUnset : 0);
    return {count_bits(full) * voxels_in_cell(key.level), Reach::of(key, full), 0, 0};
  }
};

/// Fills the level-0 bricks, and tells every brick's ancestors what it contains.
struct ResolveFineStep : SlotStep {
  Windings windings;

  VOXHOOD_HD Survey operator()(std::size_t index) const {
    const auto own = static_cast<std::uint32_t>(index);
    BrickSlot& slot = job.scratch.slots()[own];
    if (slot.is_empty()) return {};
    const BrickKey key = BrickKey::of_order(slot.order);
    if (key.level > 0) {
      report(key, windings[own].parent_slot, atomic_load(windings[own].contents));
      return {};
    }
    const std::uint32_t parent = job.scratch.find(key.parent());
    const std::uint32_t base = windings[parent].base + windings.change_at(parent, key.cell_in_parent());
    const std::uint64_t voxels = slot.mask | windings.inside(own, base);
    const bool is_full = voxels == kAllCells && !job.room.has_index;
    report(key, parent, (voxels != 0 ? kHasSet : 0) | (is_full ? 0 : kHasUnset));
    slot.mask = is_full ? 0 : voxels;
    return {is_full ? 64U : 0U, Reach::of(key, voxels), 0, is_full || voxels == 0 ? 1U : 0U};
  }

 private:
  /// Goes only as far as it brings news: whoever set a bit first carries it on.
  VOXHOOD_HD void report(BrickKey key, std::uint32_t parent, std::uint32_t contents) const {
    for (; contents != 0 && !key.is_root(); key = key.parent()) {
      if ((contents & kHasSet) != 0) atomic_or(job.scratch.slots()[parent].mask, key.bit_in_parent());
      contents &= ~atomic_or(windings[parent].contents, contents);
      parent = windings[parent].parent_slot;
    }
  }
};

struct DropCoarseStep : SlotStep {
  Windings windings;

  VOXHOOD_HD Survey operator()(std::size_t index) const {
    BrickSlot& slot = job.scratch.slots()[index];
    if (slot.is_empty() || slot.level() == 0) return {};
    if (windings[static_cast<std::uint32_t>(index)].contents == (kHasSet | kHasUnset)) return {};
    slot.mask = 0;
    return {0, {}, 0, 1};
  }
};

}  // namespace voxhood::detail
