// Shifts a short list into the table, or out of it. The list is in the table's order, so each team takes a
// part of it and owns the stretch of slots up to the next team's first home. It stops at the first key whose
// shift would leave that stretch. The next round starts there, so its stretches span the old borders. A last
// round takes what is still left, under locks.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/map/plan.hpp"
#include "voxhood/detail/map/unsorted_steps.hpp"

namespace voxhood::detail {

template <class Table, bool kLocks>
struct ShiftStep {
  static constexpr std::size_t kTeamsPerChunk = 1;
  static constexpr std::uint32_t kResidentBlocks = 16;

  Table table;
  KeyList<Table> list;
  bool erases;
  std::uint32_t teams;
  const std::uint32_t* resumes;  ///< Each team's first key. Null in the first round.
  std::uint32_t* stops;          ///< The same for the next round.

  /// A list that has failed to repack goes this way too.
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return list.state->route == BatchRoute::shift || list.state->is_crowded != 0 ? teams : 0;
  }

  template <class Team>
  VOXHOOD_HD void run(std::size_t number) const {
    const auto team = static_cast<std::uint32_t>(number);
    std::uint32_t index = first_of(team);
    if (index < part_start(team + 1)) {
      if constexpr (kLocks) {
        Updater<Table, Team> updater(table, /*defers_size=*/true);
        index = shift_part<Team>(team, index, [&, this](const Pair& pair) {
          if (!erases) return static_cast<Shifted>(updater.insert(pair.tag(), Incoming{pair.value(), {}}));
          return updater.erase(pair.tag()) ? Shifted::erased : Shifted::absent;
        });
        updater.flush_size();
      } else {
        index = shift_in_stretch<Team>(team, index);
      }
    }
    if (!kLocks && Team::rank() == 0) stops[team] = index;
  }

 private:
  using Pair = HashedPair<Table>;
  using Incoming = OneValue<typename Table::ValueType, Replace>;

  [[nodiscard]] VOXHOOD_HD std::uint32_t part_start(std::uint32_t team) const {
    return static_cast<std::uint32_t>(std::uint64_t{list.size()} * team / teams);
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t first_of(std::uint32_t team) const {
    return resumes == nullptr || team == teams ? part_start(team) : resumes[team];
  }

  template <class Team>
  [[nodiscard]] VOXHOOD_HD std::uint32_t shift_in_stretch(std::uint32_t team, std::uint32_t first) const {
    const std::uint32_t next = first_of(team + 1);
    const std::uint32_t end =
        next < list.size() ? table.shape.home_of(list.pairs().hashes[next]) : table.slot_count;
    SizeKeeper<Team> size(table.state, table.capacity, /*is_deferred=*/true);
    const std::uint32_t stop = shift_part<Team>(team, first, [&, this](const Pair& pair) {
      if (table.shape.home_of(pair.hash) >= end) return Shifted::past_guard;
      OwnStretch stretch{end - 1};
      Shifter<Table, Team, OwnStretch> shifter(table, stretch, pair.tag(), pair.hash);
      return erases ? shifter.erase(size) : shifter.insert(Incoming{pair.value(), {}}, size);
    });
    size.flush();
    return stop;
  }

  /// Returns the index of the first key that is left.
  template <class Team, class Shift>
  [[nodiscard]] VOXHOOD_HD std::uint32_t shift_part(std::uint32_t team, std::uint32_t first,
                                                    Shift shift) const {
    const HashedPairs<Table> pairs = list.pairs();
    const std::uint32_t end = part_start(team + 1);
    Pair pair = pairs[first];
    Pair next = pairs[smaller(first + 1, end - 1)];
    for (std::uint32_t index = first; index < end; ++index) {
      const Pair after_next = pairs[smaller(index + 2, end - 1)];
      prefetch_for_shift<Team>(table, next.hash);
      const Shifted result = shift(pair);
      if (result == Shifted::past_guard) return index;
      Team::sync();
      if (result == Shifted::crowded) {
        if (Team::rank() == 0) atomic_store(list.state->has_rejections, 1U);
        if (gives_up_after_crowded<Team>(*table.state)) break;
      }
      pair = next;
      next = after_next;
    }
    return end;
  }
};

}  // namespace voxhood::detail
