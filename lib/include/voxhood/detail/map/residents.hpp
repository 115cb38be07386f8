// Copies a table's entries, without its gaps, to where a repack can read them while it overwrites the table.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "voxhood/detail/exec/for_each_team.hpp"
#include "voxhood/detail/exec/short_scan.hpp"
#include "voxhood/detail/map/plan.hpp"

namespace voxhood::detail {

/// The entries and the list together fit the capacity, so the entries lie behind the list in the spare pairs.
template <class Table>
VOXHOOD_HD HashedPairs<Table> residents_of(const KeyList<Table>& list, bool erases) {
  return list.groups.spare.from(erases ? 0 : list.size());
}

/// Before an erase is repacked. The table cannot be probed afterwards.
template <class Table>
struct EmptyListedSlotsStep {
  Table table;
  KeyList<Table> list;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return list.state->route == BatchRoute::repack ? list.size() : 0;
  }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto value = list.pairs()[static_cast<std::uint32_t>(index)].value();
    std::uint32_t slot = 0;
    memcpy(&slot, &value, sizeof slot);
    table.slots[slot] = {};
  }
};

/// Counts the entries in each stretch of slots, or copies them. Between the two it is a job for short_scan.
template <class Table>
struct ResidentStep {
  static constexpr std::uint32_t kStretchSlots = 2048;
  static constexpr std::size_t kTeamsPerChunk = 8;

  Table table;
  KeyList<Table> list;
  bool erases;
  std::uint32_t* counts;
  bool copies = false;

  VOXHOOD_HD static std::uint32_t stretches_of(const Table& table) {
    return divide_up(table.slot_count, kStretchSlots);
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t size() const {
    return list.state->route == BatchRoute::repack && list.state->residents > 0 ? stretches_of(table) : 0;
  }

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return size(); }
  VOXHOOD_HD static void finish(std::uint32_t /*total*/) {}

  template <class Team>
  VOXHOOD_HD void run(std::size_t stretch) const {
    using Slot = Table::Slot;
    constexpr std::uint32_t kRows = 8;
    const HashedPairs<Table> residents = residents_of(list, erases);
    const auto first = static_cast<std::uint32_t>(stretch) * kStretchSlots;
    std::uint32_t next = copies ? counts[stretch] : 0;
    for (std::uint32_t done = 0; done < kStretchSlots; done += kRows * Team::kSize) {
      Slot rows[kRows];
      VOXHOOD_UNROLL
      for (std::uint32_t row = 0; row < kRows; ++row) {
        // The last slot is empty.
        rows[row] =
            table.slots[smaller(first + done + row * Team::kSize + Team::rank(), table.slot_count - 1)];
      }
      VOXHOOD_UNROLL
      for (const Slot& slot : rows) {
        const std::uint32_t ranks = Team::ranks_where(!slot.is_empty());
        if (copies && !slot.is_empty()) {
          residents.set(next + count_bits(ranks & ((1U << Team::rank()) - 1)),
                        HashedPair<Table>::of(table.hash_of(slot.tag()), slot));
        }
        next += count_bits(ranks);
      }
    }
    if (!copies && Team::rank() == 0) counts[stretch] = next;
  }
};

template <class On, class Table>
void copy_residents(On on, ResidentStep<Table> step) {
  const std::uint32_t stretches = step.stretches_of(step.table);
  for_each_team(on, stretches, step);
  short_scan(on, step);
  step.copies = true;
  for_each_team(on, stretches, step);
}

}  // namespace voxhood::detail
