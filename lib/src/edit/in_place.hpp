// Applies a walk's changes to the existing table. A removed brick leaves a vacant slot: its key with a mask
// of zero, which reads as absent. A new brick first gets a vacant slot too, which changes no voxel. Only the
// last steps change voxels, once everything is known to fit. For portable sources.
#pragma once

#include "edit/in_place_job.hpp"
#include "edit/open_slots.hpp"

namespace voxhood::detail {

/// Counts the slots that the edit needs. A brick that gains voxels also gets a new range of indices, after
/// all existing ones.
struct PlanStep : InPlaceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return listed(); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    Change& change = list.changes[index];
    if (change.needs_slot()) take_number(counters().wanted_slots);
    const std::uint64_t voxels = BrickSlot{change.order, change.mask()}.voxel_mask();
    if (!limits.has_index || (voxels & ~(change.slot == kNoSlot ? 0 : slots()[change.slot].mask)) == 0) {
      return;
    }
    change.first_index = static_cast<std::uint32_t>(
        header->indexed_voxels + atomic_add<std::uint64_t>(counters().wanted_indices, count_bits(voxels)));
  }
};

struct LocateStep : InPlaceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return listed(); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    list.changes[index].slot = BrickTable(header).position_of(list.changes[index].order);
  }
};

/// Moves a brick's elements to the indices that its new mask gives them; a thread for each change and column.
struct MoveElementsStep : InPlaceJob {
  ColumnBatch batch;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return overflow() == EditOutcome::Overflow::none ? list.size() * batch.count : 0;
  }

  VOXHOOD_HD void operator()(std::size_t item) const {
    const Change& change = list.changes[item / batch.count];
    const Column& column = batch.columns[item % batch.count];
    const BrickKey key = BrickKey::of_order(change.order);
    if (change.slot == kNoSlot || key.level > 0) return;
    const IndexedBrick before{slots()[change.slot].mask, first_indices()[change.slot]};
    const bool stays = change.first_index == kNoIndex;
    const IndexedBrick after{change.mask(), stays ? before.first_index : change.first_index};
    copy_brick(column, key, after, before, indexed_brick(brush.header, key));
    for (std::uint32_t freed = stays ? count_bits(after.mask) : 0; freed < count_bits(before.mask); ++freed) {
      column.reset(before.first_index + freed);
    }
  }
};

struct WriteStep : InPlaceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return overflow() == EditOutcome::Overflow::none ? list.size() : 0;
  }

  /// Returns the bricks that it adds, modulo 2^32.
  VOXHOOD_HD std::uint32_t operator()(std::size_t index) const {
    const Change& change = list.changes[index];
    if (change.slot == kNoSlot) return 0;
    BrickSlot& slot = slots()[change.slot];
    const std::uint64_t old_mask = slot.mask;
    slot.mask = change.mask();
    for_each_sharer(sharers, change.order, [&](Sharer& sharer) { sharer.cells &= change.mask(); });
    if (change.first_index != kNoIndex) first_indices()[change.slot] = change.first_index;
    return (change.mask() != 0 ? 1U : 0U) - (old_mask != 0 ? 1U : 0U);
  }

  VOXHOOD_HD void commit(std::uint32_t bricks) const {
    if (bricks != 0) atomic_add(counters().added_bricks, bricks);
  }
};

struct FinishEditStep {
  InPlaceJob job;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    const EditCounters totals = job.counters();
    const EditOutcome::Overflow overflow = job.overflow();
    TableHeader& header = *job.header;
    const bool is_done = overflow == EditOutcome::Overflow::none;
    if (totals.opened_slots != 0 || (is_done && (totals.tally.voxels != 0 || totals.added_bricks != 0))) {
      header.is_edited = 1;
    }
    header.vacant_slots += totals.opened_slots - totals.added_bricks;
    if (is_done && header.is_edited != 0) count(totals, header);
    job.records->last = {overflow, totals.wanted_slots, totals.wanted_indices, totals.bare_bricks};
    if (job.counts_in_status) {
      job.records->status.refused_edits += is_done ? 0 : 1;
      if (const BuildStatus* const built = job.brush.status) {
        job.records->status.skipped += built->skipped_points + built->skipped_triangles;
      }
    }
    job.counters() = {};
  }

 private:
  /// The bounds only grow, because shrinking them would mean reading every brick.
  VOXHOOD_HD void count(const EditCounters& totals, TableHeader& header) const {
    if (totals.tally.bounds.up[0] != 0) {
      const BrickTable table(&header);
      (totals.tally.bounds + (header.voxels == 0
                                  ? VoxelBounds{}
                                  : VoxelBounds::between(table.lowest_voxel(), table.highest_voxel())))
          .put_into(header);
    }
    header.voxels += totals.tally.voxels;
    header.bricks += totals.added_bricks;
    header.indexed_voxels += static_cast<std::uint32_t>(totals.wanted_indices);
    header.has_full_cells |= job.is_solid ? 1 : 0;
  }
};

/// `max_changes` bounds the list. Carving a surface adds no brick. Each layer copies from itself, and
/// else from the brush.
inline void enqueue_in_place(const Context& context, const InPlaceJob& job, std::size_t max_changes,
                             bool may_add_bricks, std::span<const LayerCopy> layers) {
  if (may_add_bricks) {
    for_each(context, max_changes, PlanStep{job});
    for_each_team(context, max_changes, OpenSlotStep{job});
    for_each(context, max_changes, LocateStep{job});
  }
  for (const ColumnBatch& batch : batches_of(layers)) {
    for_each(context, max_changes * batch.count, MoveElementsStep{job, batch});
  }
  reduce(context, max_changes, WriteStep{job});
  for_each(context, 1, FinishEditStep{job});
}

}  // namespace voxhood::detail
