// Inserts and erases single keys while other teams do the same. One that finds its lock busy tries to get by
// with a share of it, so the updates of a key that is there do not queue.
#pragma once

#include <cstdint>

#include "voxhood/detail/map/incoming.hpp"
#include "voxhood/detail/map/shifter.hpp"
#include "voxhood/insert_result.hpp"

namespace voxhood::detail {

template <class Table, class Team>
class Updater {
  using Value = Table::ValueType;
  using Tag = Table::Tag;

 public:
  /// `defers_size` is as for a SizeKeeper.
  VOXHOOD_HD Updater(const Table& table, bool defers_size)
      : table_(table), size_(table.state, table.capacity, defers_size) {}

  VOXHOOD_HD void flush_size() const { size_.flush(); }

  /// `incoming` is a OneValue or SeveralValues.
  template <class Incoming>
  VOXHOOD_HD InsertResult insert(const Tag& tag, const Incoming& incoming) {
    const std::uint32_t hash = table_.hash_of(tag);
    HeldSlots<Team> held(table_.locks, first_slot(tag, hash));
    InsertResult shared = InsertResult::merged;
    if (!held.starts_unless([&, this] { return inserts_shared(tag, hash, incoming, shared); })) {
      return static_cast<InsertResult>(Team::value_at(0, static_cast<std::uint32_t>(shared)));
    }
    if (!Table::is_aside(tag)) {
      const Shifted result =
          Shifter<Table, Team, HeldSlots<Team>>(table_, held, tag, hash).insert(incoming, size_);
      // Locks allow every slot, so nothing is past them.
      return result < Shifted::crowded ? static_cast<InsertResult>(result) : InsertResult::crowded;
    }
    const Lookup<Value> resident = aside();
    if (!resident.found && !size_.takes_one()) return InsertResult::full;
    if (Team::rank() == 0) {
      table_.put_aside(resident.found ? incoming.onto(resident.value) : incoming.alone());
    }
    return resident.found ? InsertResult::merged : InsertResult::inserted;
  }

  /// Returns whether the key was there.
  VOXHOOD_HD bool erase(const Tag& tag) {
    const std::uint32_t hash = table_.hash_of(tag);
    HeldSlots<Team> held(table_.locks, first_slot(tag, hash));
    if (!held.starts_unless([&, this] { return is_surely_absent(tag, hash); })) return false;
    if (!Table::is_aside(tag)) {
      return Shifter<Table, Team, HeldSlots<Team>>(table_, held, tag, hash).erase(size_) == Shifted::erased;
    }
    if (!aside().found) return false;
    if (Team::rank() == 0) table_.clear_aside();
    size_.return_one();
    return true;
  }

 private:
  /// What a look under shared locks shows.
  struct Sighting {
    bool is_sure;
    std::uint32_t* value;  ///< Null if the key is absent.
  };

  /// The first lock guards the entry that is kept aside, too.
  [[nodiscard]] VOXHOOD_HD std::uint32_t first_slot(const Tag& tag, std::uint32_t hash) const {
    return Table::is_aside(tag) ? 0 : table_.shape.home_of(hash);
  }

  [[nodiscard]] VOXHOOD_HD Lookup<Value> aside() const {
    const Lookup<Value> resident = table_.find_aside();
    Team::sync();
    return resident;
  }

  /// Needs no lock: the guide bit of a key that is there stays set.
  [[nodiscard]] VOXHOOD_HD bool may_be_there(const Tag& tag, std::uint32_t hash) const {
    return Table::is_aside(tag) ||
           (atomic_load(table_.guide[table_.shape.bucket_of(hash)]) & table_.shape.guide_bit(hash)) != 0;
  }

  VOXHOOD_HD Sighting look(SharedSlots& shared, const Tag& tag, std::uint32_t hash) const {
    if (!shared.extends_to(first_slot(tag, hash))) return {false, nullptr};
    if (Table::is_aside(tag)) {
      return {true, table_.state->has_aside != 0 ? table_.state->aside_value : nullptr};
    }
    const std::uint32_t word = table_.guide[table_.shape.bucket_of(hash)];
    for (std::uint32_t index = table_.shape.first_slot(hash, word); shared.extends_to(index); ++index) {
      auto& slot = table_.slots[index];
      if (!table_.is_before(slot, tag, hash)) return {true, slot.tag() == tag ? slot.value_words() : nullptr};
    }
    return {false, nullptr};
  }

  [[nodiscard]] VOXHOOD_HD bool is_surely_absent(const Tag& tag, std::uint32_t hash) const {
    if (!may_be_there(tag, hash)) return true;
    SharedSlots shared(table_.locks, first_slot(tag, hash));
    const Sighting sighting = look(shared, tag, hash);
    return sighting.is_sure && sighting.value == nullptr;
  }

  /// True if the key is merged, or the map is full.
  template <class Incoming>
  VOXHOOD_HD bool inserts_shared(const Tag& tag, std::uint32_t hash, const Incoming& incoming,
                                 InsertResult& result) const {
    if (!may_be_there(tag, hash) && !size_.is_full()) return false;
    SharedSlots shared(table_.locks, first_slot(tag, hash));
    const Sighting sighting = look(shared, tag, hash);
    if (!sighting.is_sure) return false;
    result = sighting.value != nullptr ? InsertResult::merged : InsertResult::full;
    if (sighting.value == nullptr) return size_.is_full();
    if constexpr (Table::Slot::kHasAlignedValue) {
      incoming.atomically_onto(*reinterpret_cast<BitsOf<Value>*>(sighting.value));
    }
    return Table::Slot::kHasAlignedValue;
  }

  Table table_;
  SizeKeeper<Team> size_;
};

}  // namespace voxhood::detail
