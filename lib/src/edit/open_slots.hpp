// Gives each new brick of an edit a vacant slot; see in_place.hpp. For portable sources.
#pragma once

#include <cstddef>
#include <cstdint>

#include "edit/in_place_job.hpp"
#include "voxhood/detail/exec/for_each_team.hpp"
#include "voxhood/detail/table/scanner.hpp"

namespace voxhood::detail {

/// Shifts the entries after a new brick's place up to the next gap, under the map's locks.
struct OpenSlotStep : InPlaceJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    // An edit is refused once the load would pass (1 + load factor) / 2, because probes grow long beyond
    // that.
    const double max_taken = (1 + limits.load_factor) / 2 * kBucketSlots * header->start.buckets;
    const double taken = static_cast<double>(header->bricks) + header->vacant_slots + counters().wanted_slots;
    return taken <= max_taken && !lacks_indices() ? listed() : 0;
  }

  template <class Team>
  VOXHOOD_HD void run(std::size_t index) const {
    const Change& change = list.changes[index];
    if (change.needs_slot() && open<Team>(change.order) && Team::rank() == 0) {
      atomic_add(counters().opened_slots, 1U);
    }
  }

 private:
  template <class Team>
  [[nodiscard]] VOXHOOD_HD bool open(Order order) const {
    const TableShape shape{header->start.buckets, kBucketSlots};
    const BrickSlot* const all = slots();
    const std::uint32_t home = shape.home_of(hash_in(order));
    HeldSlots<Team> held(locks, home);
    Scanner<BrickSlot, Team, HeldSlots<Team>> scanner(held, all, header->size.slots, home);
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
      const std::uint32_t first_index = limits.has_index ? first_indices()[from] : 0;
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
    if (limits.has_index) first_indices()[place] = first_index;
    const std::uint32_t hash = hash_in(brick.order);
    const bool leads_bucket =
        before == kEmptyOrder || shape.bucket_of(hash_in(before)) != shape.bucket_of(hash);
    if (!leads_bucket && !is_new) return;
    std::uint32_t& word = reinterpret_cast<std::uint32_t*>(header + 1)[shape.bucket_of(hash)];
    word = guide_word(leads_bucket ? place - shape.home_of(hash) : push_in(word),
                      parts_in(word) | shape.guide_bit(hash));
  }
};

}  // namespace voxhood::detail
