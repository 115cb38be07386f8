// Between the groups and the table: decides how much of the list fits and which route it takes, and closes
// the holes that reducing has left between the groups.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/map/batch.hpp"

namespace voxhood::detail {

/// Whether a repack is faster than shifting `keys` keys in or out of a table that has up to `entries`. Costs
/// are in slots moved, and the constants are estimates.
VOXHOOD_HD inline bool is_repack_faster(Backend backend, float keys, float entries, float slots) {
  const float free_share = larger(1 - entries / slots, 1e-5F);
  const float moves = smaller(0.5F / (free_share * free_share), entries / 3);
  if (backend == Backend::cpu) return keys * (moves + 100) > 8 * slots;
  // One warp shifts all keys of the longest run of entries.
  const float longest_run = smaller(40 * moves, entries);
  return keys * (moves + 50) + 300 * longest_run * (1 + longest_run * keys / slots) > 4 * slots;
}

/// The list, once its holes are closed.
template <class Table>
struct KeyList {
  HashGroups<Table> groups;
  BatchState* state;
  std::uint32_t batch_size;

  [[nodiscard]] VOXHOOD_HD std::uint32_t size() const { return state->taken; }
  [[nodiscard]] VOXHOOD_HD bool has_moved() const { return size() != batch_size; }
  [[nodiscard]] VOXHOOD_HD HashedPairs<Table> pairs() const {
    return has_moved() ? groups.spare : groups.pairs;
  }
};

/// A job for short_scan, over the groups.
template <class Table>
struct PlanJob {
  Table table;
  std::uint32_t* counts;
  std::uint32_t groups;
  BatchState* state;
  BatchPurpose purpose;
  bool may_repack;
  Backend backend;

  [[nodiscard]] VOXHOOD_HD std::uint32_t size() const { return groups; }

  VOXHOOD_HD void finish(std::uint32_t listed) const {
    state->listed = listed;
    if (purpose == BatchPurpose::count_absent || purpose == BatchPurpose::count_distinct) return;
    if (state->lists_aside != 0) settle_aside();
    const MapState& map = *table.state;
    const bool erases = purpose == BatchPurpose::erase;
    const std::uint32_t taken = erases ? listed : smaller(listed, table.capacity - map.size);
    state->taken = taken;
    if (taken < listed) state->has_rejections = 1;
    state->residents = map.size - map.has_aside - (erases ? taken : 0);

    const auto entries = static_cast<float>(erases ? map.size : map.size + taken);
    const auto slots = static_cast<float>(table.shape.buckets * table.shape.bucket_slots);
    if (purpose == BatchPurpose::build ||
        (taken > 0 && may_repack && is_repack_faster(backend, static_cast<float>(taken), entries, slots))) {
      state->route = BatchRoute::repack;
    } else if (taken > 0) {
      state->route = BatchRoute::shift;
    }
  }

 private:
  VOXHOOD_HD void settle_aside() const {
    MapState& map = *table.state;
    if (purpose == BatchPurpose::erase) {
      table.clear_aside();
      --map.size;
    } else if (map.size < table.capacity) {
      map.has_aside = 1;
      memcpy(map.aside_value, state->aside_value, sizeof map.aside_value);
      ++map.size;
    } else {
      state->has_rejections = 1;
    }
  }
};

/// If not all keys fit, it takes them at even intervals, because those of one range of hashes would crowd.
template <class Table>
struct CloseHolesStep {
  KeyList<Table> list;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return list.has_moved() && list.size() > 0 ? list.batch_size : 0;
  }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const HashGroups<Table>& groups = list.groups;
    const auto place = static_cast<std::uint32_t>(index);
    // What is left in a hole still has a hash of its group.
    const std::uint32_t group = groups.group_of(groups.pairs.hashes[place]);
    std::uint32_t rank = groups.ranks[group] + place - groups.starts[group];
    if (rank >= groups.ranks[group + 1]) return;
    if (const std::uint64_t listed = list.state->listed, taken = list.size(); taken < listed) {
      if (rank * taken % listed + taken < listed) return;
      rank = static_cast<std::uint32_t>(rank * taken / listed);
    }
    groups.spare.set(rank, groups.pairs[place]);
  }
};

/// Afterwards, the rejected pairs are those whose keys are not in the map.
template <class Table>
struct RejectionStep {
  Table table;
  const Table::KeyType* keys;
  std::uint8_t* rejected;  ///< May be null.
  std::uint32_t count;
  const BatchState* state;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return rejected != nullptr || state->has_rejections != 0 ? count : 0;
  }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const bool is_rejected = state->has_rejections != 0 && !table.contains_now(keys[index]);
    if (rejected != nullptr) rejected[index] = is_rejected ? 1 : 0;
    if (is_rejected) count_one(table.state->rejected);
  }

 private:
  /// A warp's lanes count together.
  VOXHOOD_HD static void count_one(std::uint64_t& counter) {
#ifdef __CUDA_ARCH__
    const std::uint32_t lanes = __activemask();
    if (threadIdx.x % 32 == lowest_bit(lanes)) atomic_add<std::uint64_t>(counter, count_bits(lanes));
#else
    atomic_add<std::uint64_t>(counter, 1);
#endif
  }
};

}  // namespace voxhood::detail
