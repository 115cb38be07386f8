// The steps that turn each brick's instances into pairs, and the pairs into changes. For portable sources.
#pragma once

#include <cstdint>

#include "collision/instance_pass.hpp"
#include "voxhood/map.hpp"
#include "voxhood/pairs.hpp"

namespace voxhood::detail {

/// Used as a set: the values are ignored.
using PairMap = Map<std::uint64_t, std::uint32_t>;

struct PairSlot {
  std::uint64_t key;
};

VOXHOOD_HD constexpr std::uint64_t key_of(InstancePair pair) {
  return std::uint64_t{pair.first} << 32 | pair.second;
}

struct PairJob {
  TableJob table;
  SpillingSet<PairSlot> now;
  PairArrays::Counts* counts;
  InstancePair* touching;
  InstancePair* began;
  InstancePair* ended;

  /// Valid once the table is finished.
  [[nodiscard]] VOXHOOD_HD bool has_overflowed() const { return table.status->overflowed; }
};

/// Puts each entry into its brick's list; one thread for each slot of the entries.
struct ListEntriesStep {
  TableJob table;
  const InstanceBrick* entries;
  ListWriter lists;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table.fits() ? ~std::size_t{0} : 0; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (entries[index].key != 0) lists.add(entries[index].slot(), static_cast<std::uint32_t>(index));
  }
};

/// Compares an entry with the earlier ones of its brick; one thread for each position in the lists.
struct FindPairsStep : PairJob {
  const InstanceBrick* entries;
  ListView lists;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return table.fits() ? lists.end(table.scratch.slot_count() - 1) : 0;
  }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const InstanceBrick own = entries[lists.ids[index]];
    for (std::uint32_t earlier = lists.begin(own.slot()); earlier < index; ++earlier) {
      const InstanceBrick& other = entries[lists.ids[earlier]];
      if ((own.mask & other.mask) == 0) continue;
      const InstancePair pair{smaller(own.id(), other.id()), larger(own.id(), other.id())};
      if (!now.claim(key_of(pair)).is_new) continue;
      const std::uint32_t position = atomic_add(counts->touching, 1U);
      atomic_max(table.counters->min_capacity, position + 1);
      if (position < table.limits.capacity) touching[position] = pair;
    }
  }
};

/// One thread for each position of the map, which has more of them than there can be pairs.
struct CompareStep : PairJob {
  MapView<std::uint64_t, std::uint32_t> before;

  VOXHOOD_HD void operator()(std::size_t index) const {
    if (has_overflowed()) {
      if (index == 0) counts->touching = 0;
      return;
    }
    if (index < counts->touching && !before.contains(key_of(touching[index]))) {
      began[atomic_add(counts->began, 1U)] = touching[index];
    }
    std::uint64_t key = 0;
    std::uint32_t value = 0;
    if (before.entry_at(index, key, value) && now.find(key) == nullptr) {
      ended[atomic_add(counts->ended, 1U)] = {static_cast<std::uint32_t>(key >> 32),
                                              static_cast<std::uint32_t>(key)};
    }
  }
};

struct ForgetStep : PairJob {
  MapWriter<std::uint64_t, std::uint32_t> map;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return counts->ended; }
  VOXHOOD_HD void operator()(std::size_t index) const { map.erase(key_of(ended[index])); }
};

struct RememberStep : PairJob {
  MapWriter<std::uint64_t, std::uint32_t> map;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return counts->began; }

  /// The map's capacity covers all pairs of any update that did not overflow.
  VOXHOOD_HD void operator()(std::size_t index) const {
    static_cast<void>(map.insert(key_of(began[index]), 0));
  }
};

}  // namespace voxhood::detail
