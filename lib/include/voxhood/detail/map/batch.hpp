// A batch that is sorted: its input, and what becomes of each key once its pairs lie together. Keys that are
// in the map get their new values at once. What remains is the *list*: the distinct keys that must enter or
// leave the table, in the table's order.
#pragma once

#include <cstdint>
#include <cstring>

#include "voxhood/detail/map/pairs.hpp"

namespace voxhood::detail {

enum class BatchPurpose : std::uint8_t {
  build,
  insert,
  erase,  ///< In the list, a pair's value is the index of its slot.

  // These only count the keys that a build or an insert would add.
  count_distinct,
  count_absent,
};

/// How the list gets into the table, or out of it.
enum class BatchRoute : std::uint8_t { none, shift, repack };

/// What a batch's steps pass on, in its scratch memory.
struct BatchState {
  std::uint32_t listed;       ///< The list's length.
  std::uint32_t taken;        ///< How many of those fit the capacity.
  std::uint32_t lists_aside;  ///< The key that is kept aside must enter or leave too.
  std::uint32_t aside_value[2];
  std::uint32_t has_rejections;
  std::uint32_t residents;  ///< The entries that a repack keeps.
  std::uint32_t packed_end;
  std::uint32_t is_crowded;  ///< The repack has failed.
  BatchRoute route;
};

template <class Table, class Reduce>
struct MapBatch {
  using Pair = HashedPair<Table>;
  using Value = Table::ValueType;
  using Slot = Table::Slot;

  /// A key's entry in the map.
  struct Resident {
    bool exists;
    std::uint32_t index;
    Value value;
  };

  Table table;
  Reduce reduce;
  const Table::KeyType* keys;
  const Value* values;  ///< Null for an erase.
  std::uint32_t count;
  BatchPurpose purpose;
  BatchState* state;

  /// One thread of the first step calls this.
  VOXHOOD_HD void begin() const {
    *state = {};
    if (purpose == BatchPurpose::build) *table.state = {};
  }

  [[nodiscard]] VOXHOOD_HD Pair pair_at(std::uint32_t index) const {
    const auto tag = table.tag_of(keys[index]);
    return Pair::of(table.hash_of(tag), {tag, values != nullptr ? values[index] : Value{}});
  }

  [[nodiscard]] VOXHOOD_HD bool reduces() const {
    return purpose == BatchPurpose::build || purpose == BatchPurpose::insert;
  }

  /// False if every key but the one kept aside goes into the list.
  [[nodiscard]] VOXHOOD_HD bool needs_lookups() const {
    if (purpose == BatchPurpose::build || purpose == BatchPurpose::count_distinct) return false;
    return purpose == BatchPurpose::erase || table.state->size > 0;
  }

  [[nodiscard]] VOXHOOD_HD Resident resident_of(const Pair& pair) const {
    if (!needs_lookups()) return {};
    const auto tag = pair.tag();
    if (Table::is_aside(tag)) {
      const Lookup<Value> aside = table.find_aside();
      return {aside.found, 0, aside.value};
    }
    const std::uint32_t index = table.index_of(tag, pair.hash);
    return index == Table::kAbsent ? Resident{} : Resident{true, index, table.slots[index].value()};
  }

  /// Gives a key that is in the map its reduced value, if that is all that the batch does with it.
  [[nodiscard]] VOXHOOD_HD bool absorbs(const Resident& resident, const Pair& reduced) const {
    if (!resident.exists || purpose != BatchPurpose::insert) return false;
    const Value value = reduced.value();
    if (Table::is_aside(reduced.tag())) {
      table.put_aside(value);
    } else {
      memcpy(table.slots[resident.index].value_words(), &value, sizeof value);
    }
    return true;
  }

  /// Takes the pairs of the key at `first` in sorted pairs, and returns whether `listed` goes into the list.
  VOXHOOD_HD bool settles(HashedPairs<Table> sorted, std::uint32_t first, std::uint32_t size,
                          Pair& listed) const {
    listed = sorted[first];
    const Resident resident = resident_of(listed);
    if (reduces()) {
      Value value = resident.exists ? reduce(resident.value, listed.value()) : listed.value();
      for (std::uint32_t next = first + 1; next < size && sorted[next].tag() == listed.tag(); ++next) {
        value = reduce(value, sorted[next].value());
      }
      listed = listed.with_value(value);
    }
    if (absorbs(resident, listed) || resident.exists != (purpose == BatchPurpose::erase)) return false;
    if (Table::is_aside(listed.tag())) {
      const Value value = listed.value();
      state->lists_aside = 1;
      memcpy(state->aside_value, &value, sizeof value);
      return false;
    }
    if (purpose == BatchPurpose::erase) {
      Value index{};
      memcpy(static_cast<void*>(&index), &resident.index, sizeof resident.index);
      listed = listed.with_value(index);
    }
    return true;
  }
};

}  // namespace voxhood::detail
