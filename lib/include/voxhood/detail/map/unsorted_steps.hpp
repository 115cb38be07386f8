// Batches that go key by key, under locks: small ones, and those that have no scratch memory.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/for_each_team.hpp"
#include "voxhood/detail/map/updater.hpp"

namespace voxhood::detail {

/// A crowded key costs a long probe, and all such keys queue at the same locks. After this many, a team that
/// meets another rejects the rest of its keys untried.
inline constexpr std::uint64_t kMaxCrowded = 1024;

/// Counts a crowded key, and returns whether the team gives up.
template <class Team>
VOXHOOD_HD bool gives_up_after_crowded(MapState& state) {
  return first_decides<Team>([&] { return atomic_add(state.crowded, std::uint64_t{1}) >= kMaxCrowded; });
}

/// Teams wait for each other unless the locks far outnumber them.
inline std::uint32_t teams_for(Backend backend, std::size_t keys, std::uint32_t slots) {
  constexpr std::size_t kMaxTeams = 8192;
  constexpr std::size_t kLocksPerTeam = 4;
  const std::size_t wanted = backend == Backend::cpu ? divide_up<std::size_t>(keys, 1024) : keys;
  return static_cast<std::uint32_t>(
      smaller(smaller(wanted, kMaxTeams), slots / (kLocksPerTeam * kSlotsPerLock) + 1));
}

/// Inserts if there are values, and else erases.
template <class Table, class Reduce>
struct UnsortedStep {
  static constexpr std::size_t kTeamsPerChunk = 1;
  static constexpr std::uint32_t kResidentBlocks = 16;

  Table table;
  Reduce reduce;
  const Table::KeyType* keys;
  const Table::ValueType* values;
  std::uint8_t* rejected;  ///< May be null.
  std::size_t count;
  std::uint32_t teams;

  template <class Team>
  VOXHOOD_HD void run(std::size_t team) const {
    MapState& state = *table.state;
    // If any team sees capacity for the entire batch, the batch fits for all teams.
    const bool fits =
        first_decides<Team>([&, this] { return atomic_load(state.size) + count <= table.capacity; });
    Updater<Table, Team> updater(table, values == nullptr || fits);
    std::uint64_t rejections = 0;
    bool gave_up = false;
    for_each_tag<Team>(team, [&, this](std::size_t index, const Table::Tag& tag) {
      if (values == nullptr) {
        updater.erase(tag);
        return;
      }
      using Incoming = OneValue<typename Table::ValueType, Reduce>;
      const InsertResult result =
          gave_up ? InsertResult::full : updater.insert(tag, Incoming{values[index], reduce});
      if (result == InsertResult::crowded) gave_up = gives_up_after_crowded<Team>(state);
      const bool is_rejected = result == InsertResult::full || result == InsertResult::crowded;
      rejections += is_rejected ? 1 : 0;
      if (rejected != nullptr && Team::rank() == 0) rejected[index] = is_rejected ? 1 : 0;
    });
    updater.flush_size();
    if (rejections > 0 && Team::rank() == 0) atomic_add(state.rejected, rejections);
  }

 private:
  /// Keys are read two turns early, so that their slots can be fetched one turn early.
  template <class Team, class Edit>
  VOXHOOD_HD void for_each_tag(std::size_t team, Edit edit) const {
    const std::size_t end = count * (team + 1) / teams;
    const auto tag_at = [&, this](std::size_t index) { return table.tag_of(keys[smaller(index, end - 1)]); };
    std::size_t index = count * team / teams;
    auto tag = tag_at(index);
    auto next = tag_at(index + 1);
    for (; index < end; ++index) {
      const auto after_next = tag_at(index + 2);
      prefetch_for_shift<Team>(table, table.hash_of(next));
      edit(index, tag);
      tag = next;
      next = after_next;
    }
  }
};

}  // namespace voxhood::detail
