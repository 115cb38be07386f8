// Puts a walk's changes into the old table. A brick that goes leaves a vacant slot: its key with a mask of
// zero, which reads as absent. A brick that comes first gets a vacant slot, which changes no voxel. So only
// the last two steps do, once all room is sure. For portable sources.
#pragma once

#include "edit/painter.hpp"
#include "edit/walk.hpp"
#include "voxhood/detail/map/team.hpp"

namespace voxhood::detail {

struct InPlaceJob {
  ChangeList list;
  EditSpace::Records* records;
  TableHeader* header;
  GridSource old;
  GridSource brush;  ///< Empty for a shape, and for a carve but for its status.
  TableRoom room;
  std::uint32_t* locks;
  Painter painter;
  bool is_solid;
  bool counts_in_status;

  [[nodiscard]] VOXHOOD_HD EditCounters& counters() const { return *list.counters; }
  [[nodiscard]] VOXHOOD_HD BrickSlot* slots() const {
    return const_cast<BrickSlot*>(BrickTable(header).slots());
  }
  [[nodiscard]] VOXHOOD_HD std::uint32_t* first_indices() const {
    return const_cast<std::uint32_t*>(BrickTable(header).first_indices());
  }

  [[nodiscard]] VOXHOOD_HD EditOutcome::Lack lack_after_walk() const {
    if (old.has_overflowed()) return EditOutcome::Lack::whole_grid;
    if (brush.has_overflowed()) return EditOutcome::Lack::whole_brush;
    return list.fits() ? EditOutcome::Lack::none : EditOutcome::Lack::list;
  }

  [[nodiscard]] VOXHOOD_HD bool lacks_indices() const {
    return room.has_index && header->indexed_voxels + counters().wanted_indices > room.most_indices();
  }

  [[nodiscard]] VOXHOOD_HD EditOutcome::Lack lack() const {
    const bool is_short = counters().opened_slots < counters().wanted_slots || lacks_indices();
    const EditOutcome::Lack earlier = lack_after_walk();
    return earlier == EditOutcome::Lack::none && is_short ? EditOutcome::Lack::table : earlier;
  }

  [[nodiscard]] VOXHOOD_HD std::size_t listed() const {
    return lack_after_walk() == EditOutcome::Lack::none ? list.size() : 0;
  }
};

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

/// Shifts the entries after a new brick's place up to the next gap, under the map's locks.
struct OpenSlotStep : InPlaceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    // Half of the way from the load factor to a full table, where probes would have no end.
    const double most_taken = (1 + room.load_factor) / 2 * kBucketSlots * header->start.buckets;
    const double taken = static_cast<double>(header->bricks) + header->vacant_slots + counters().wanted_slots;
    return taken <= most_taken && !lacks_indices() ? listed() : 0;
  }

  template <class Team>
  VOXHOOD_HD void run(std::size_t index) const {
    const Change& change = list.changes[index];
    if (change.needs_slot() && open<Team>(change.order) && Team::rank() == 0) {
      atomic_add(counters().opened_slots, 1U);
    }
  }

 private:
  struct Locked {
    using Slot = BrickSlot;

    std::uint32_t* locks;
    const BrickSlot* slots;
    std::uint32_t slot_count;
  };

  template <class Team>
  [[nodiscard]] VOXHOOD_HD bool open(Order order) const {
    const TableShape shape{header->start.buckets, kBucketSlots};
    const BrickSlot* const all = slots();
    const std::uint32_t home = shape.home_of(hash_in(order));
    Scanner<Locked, Team> scanner({locks, all, header->size.slots}, home);
    const std::uint32_t place =
        scanner.find(home, [&](const BrickSlot& slot, std::uint32_t /*at*/) { return slot.order > order; });
    const std::uint32_t gap =
        scanner.find(place, [](const BrickSlot& slot, std::uint32_t /*at*/) { return slot.is_empty(); });
    if (gap + 1 == header->size.slots) return false;

    for (std::uint32_t end = gap; end > place; end -= smaller(end - place, Team::kSize)) {
      const bool takes_part = Team::rank() < end - place;
      const std::uint32_t from = takes_part ? end - 1 - Team::rank() : place;
      const BrickSlot moved = all[from];
      const Order before = from == place ? order : all[from - 1].order;
      const std::uint32_t first_index = room.has_index ? first_indices()[from] : 0;
      Team::sync();
      if (takes_part) put(shape, from + 1, moved, before, first_index);
      Team::sync();
    }
    if (Team::rank() == 0) {
      put(shape, place, {order, 0}, place == home ? kEmptyOrder : all[place - 1].order, 0, /*is_new=*/true);
    }
    return true;
  }

  VOXHOOD_HD void put(TableShape shape, std::uint32_t place, const BrickSlot& brick, Order before,
                      std::uint32_t first_index, bool is_new = false) const {
    slots()[place] = brick;
    if (room.has_index) first_indices()[place] = first_index;
    const std::uint32_t hash = hash_in(brick.order);
    const bool leads_bucket =
        before == kEmptyOrder || shape.bucket_of(hash_in(before)) != shape.bucket_of(hash);
    if (!leads_bucket && !is_new) return;
    std::uint32_t& word = reinterpret_cast<std::uint32_t*>(header + 1)[shape.bucket_of(hash)];
    word = guide_word(leads_bucket ? place - shape.home_of(hash) : push_in(word),
                      parts_in(word) | shape.guide_bit(hash));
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

#ifdef __CUDACC__
template <class Step>
__global__ __launch_bounds__(kStepThreads) void for_each_warp_kernel(const Step step) {
  const std::size_t end = step.limit();
  for (std::size_t index = gpu::thread_index() / Warp::kSize; index < end;
       index += gpu::thread_count() / Warp::kSize) {
    step.template run<Warp>(index);
  }
}
#endif

/// `most_changes` bounds the list. Carving a surface needs no room, which `may_need_room` tells.
inline void enqueue_in_place(Device& device, const InPlaceJob& job, std::size_t most_changes,
                             bool may_need_room, Stream stream) {
  if (may_need_room) {
    for_each(device, most_changes, PlanStep{job}, stream);
    const OpenSlotStep step{job};
    if (device.backend() == Backend::cpu) {
      for_each_on_host(step.limit(), 4096, [&](std::size_t index) { step.run<Solo>(index); });
    } else {
#ifdef __CUDACC__
      const auto blocks =
          static_cast<std::uint32_t>(divide_up<std::size_t>(most_changes, kStepThreads / Warp::kSize));
      gpu::launch("open slots", for_each_warp_kernel<OpenSlotStep>,
                  {smaller(blocks, 8 * gpu::multiprocessor_count()), kStepThreads}, stream, step);
#endif
    }
    for_each(device, most_changes, LocateStep{job}, stream);
  }
  reduce_each(device, most_changes, WriteStep{job}, stream);
  for_each(device, 1, FinishEditStep{job}, stream);
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
