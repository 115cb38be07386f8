// Puts a walk's changes into the old table. A brick that goes leaves a vacant slot: its key with a mask of
// zero, which reads as absent. A brick that comes first gets a vacant slot, which changes no voxel. So only
// the last two steps do, once all room is sure. For portable sources.
#pragma once

#include "edit/in_place_job.hpp"
#include "edit/open_slots.hpp"

namespace voxhood::detail {

/// Counts the slots that the edit needs. A brick that gains voxels also gets a new stretch of indices, after
/// all others.
struct PlanStep : InPlaceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return listed(); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    Change& change = list.changes[index];
    if (change.needs_slot()) take_number(counters().wanted_slots);
    const std::uint64_t voxels = BrickSlot{change.order, change.mask()}.voxel_mask();
    if (!room.has_index || (voxels & ~(change.slot == kNoSlot ? 0 : slots()[change.slot].mask)) == 0) return;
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

struct WriteStep : InPlaceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return lack() == EditOutcome::Lack::none ? list.size() : 0;
  }

  /// Returns the bricks that it adds, modulo 2^32.
  VOXHOOD_HD std::uint32_t operator()(std::size_t index) const {
    const Change& change = list.changes[index];
    if (change.slot == kNoSlot) return 0;
    BrickSlot& slot = slots()[change.slot];
    const std::uint64_t old_mask = slot.mask;
    slot.mask = change.mask();
    if (room.has_index && slot.level() == 0) move_attributes(change, old_mask);
    return (change.mask() != 0 ? 1U : 0U) - (old_mask != 0 ? 1U : 0U);
  }

  VOXHOOD_HD void commit(std::uint32_t bricks) const {
    if (bricks != 0) atomic_add(counters().added_bricks, bricks);
  }

 private:
  VOXHOOD_HD void move_attributes(const Change& change, std::uint64_t old_mask) const {
    const IndexedBrick was{old_mask, first_indices()[change.slot]};
    const bool stays = change.first_index == kNoIndex;
    std::uint32_t next = stays ? was.first_index : change.first_index;
    first_indices()[change.slot] = next;
    const BrickKey key = BrickKey::of_order(change.order);
    for_each_cell(change.mask(), [&](std::uint32_t cell) {
      const Int3 voxel = key.voxel(cell);
      painter.put(
          next++, voxel,
          (old_mask >> cell & 1) != 0 ? Origin{&old.arrays, was.index_of(cell)} : brush.origin(voxel));
    });
    for (std::uint32_t index = stays ? next : was.first_index; index < was.first_index + count_bits(old_mask);
         ++index) {
      painter.vacate(index);
    }
  }
};

struct FinishEditStep {
  InPlaceJob job;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    const EditCounters totals = job.counters();
    const EditOutcome::Lack lack = job.lack();
    TableHeader& header = *job.header;
    const bool is_done = lack == EditOutcome::Lack::none;
    if (totals.opened_slots != 0 || (is_done && (totals.tally.voxels != 0 || totals.added_bricks != 0))) {
      header.is_edited = 1;
    }
    header.vacant_slots += totals.opened_slots - totals.added_bricks;
    if (is_done && header.is_edited != 0) count(totals, header);
    job.records->last = {lack, totals.wanted_slots, totals.wanted_indices};
    if (job.counts_in_status) {
      job.records->status.refused_edits += is_done ? 0 : 1;
      if (const BuildStatus* const built = job.brush.status) {
        job.records->status.skipped += built->skipped_points + built->skipped_triangles;
      }
    }
    job.counters() = {};
  }

 private:
  /// The bounds only grow: to shrink them would take a look at all bricks.
  VOXHOOD_HD void count(const EditCounters& totals, TableHeader& header) const {
    if (totals.tally.reach.up[0] != 0) {
      const BrickTable table(&header);
      (totals.tally.reach +
       (header.voxels == 0 ? Reach{} : Reach::between(table.lowest_voxel(), table.highest_voxel())))
          .put_into(header);
    }
    header.voxels += totals.tally.voxels;
    header.bricks += totals.added_bricks;
    header.indexed_voxels += static_cast<std::uint32_t>(totals.wanted_indices);
    header.has_full_cells |= job.is_solid ? 1 : 0;
  }
};

inline namespace VOXHOOD_COMPILED {

/// `most_changes` bounds the list. Carving a surface needs no room, which `may_need_room` tells.
inline void enqueue_in_place(Device& device, const InPlaceJob& job, std::size_t most_changes,
                             bool may_need_room, Stream stream) {
  if (may_need_room) {
    for_each(device, most_changes, PlanStep{job}, stream);
    enqueue_open_slots(device, job, most_changes, stream);
    for_each(device, most_changes, LocateStep{job}, stream);
  }
  reduce_each(device, most_changes, WriteStep{job}, stream);
  for_each(device, 1, FinishEditStep{job}, stream);
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
