// Inserts and erases by shifting the entries up to the next gap, under locks. Each leaves the table, guide
// words included, as a fresh build would make it. All of a team's threads make each call together.
#pragma once

#include <cstdint>

#include "voxhood/detail/map/table.hpp"
#include "voxhood/detail/table/slot_locks.hpp"
#include "voxhood/insert_result.hpp"

namespace voxhood::detail {

template <class Table, class Team>
class Updater {
  using Key = Table::KeyType;
  using Value = Table::ValueType;
  using Tag = Table::Tag;
  using Slot = Table::Slot;

 public:
  /// With `defers_count`, the caller knows that the keys fit the capacity, and calls flush_count at the end.
  /// That saves each key an atomic on the map's size.
  VOXHOOD_HD Updater(const Table& table, bool defers_count) : table_(table), defers_count_(defers_count) {}

  VOXHOOD_HD void flush_count() const {
    if (Team::rank() == 0 && growth_ != 0) atomic_add(table_.state->size, growth_);
  }

  /// Starts to fetch what an edit of this key will most likely read.
  VOXHOOD_HD void prefetch_for(const Key& key) const {
    constexpr std::uint32_t kSectors = 8;
    constexpr std::uint32_t kSlotsPerSector = divide_up<std::uint32_t>(32, sizeof(Slot));
    const std::uint32_t hash = table_.hash(key);
    const std::uint32_t slot = table_.shape.home_of(hash) + Team::rank() * kSlotsPerSector;
    if (Team::rank() < kSectors) prefetch(table_.slots + smaller(slot, table_.slot_count - 1));
    if (Team::rank() == 0) prefetch(table_.guide + table_.shape.bucket_of(hash));
    if (Team::rank() == 0) prefetch(table_.locks + slot / kSlotsPerLock);
  }

  template <class Reduce>
  VOXHOOD_HD InsertResult insert(const Key& key, const Value& value, const Reduce& reduce) {
    const Tag tag = table_.tag_of(key);
    if (Table::is_aside(tag)) return insert_aside(value, reduce);
    const std::uint32_t hash = table_.hash_of(tag);
    const std::uint32_t home = table_.shape.home_of(hash);
    Scanner<Table, Team> scanner(table_, home);
    const std::uint32_t place = locate(scanner, tag, hash);
    if (const Slot resident = scanner.found(place); resident.tag() == tag) {
      if (Team::rank() == 0) table_.slots[place] = {tag, reduce(resident.value(), value)};
      return InsertResult::merged;
    }

    if (is_full()) return InsertResult::full;
    const std::uint32_t limit = table_.longest_probe;
    const std::uint32_t gap = scanner.find(place, [&](const Slot& slot, std::uint32_t index) {
      return slot.is_empty() || (index - home >= limit && table_.distance_from_home(slot, index) >= limit);
    });
    if (place - home > limit || !scanner.found(gap).is_empty()) return InsertResult::crowded;
    if (!take_capacity()) return InsertResult::full;

    shift_up(place, gap);
    if (Team::rank() == 0) table_.slots[place] = {tag, value};
    update_guide(hash, /*has_part=*/true, gap,
                 [](std::uint32_t push, std::uint32_t /*home*/) { return push + 1; });
    return InsertResult::inserted;
  }

  /// Returns whether the key was there.
  VOXHOOD_HD bool erase(const Key& key) {
    const Tag tag = table_.tag_of(key);
    if (Table::is_aside(tag)) return erase_aside();
    const std::uint32_t hash = table_.hash_of(tag);
    const std::uint32_t home = table_.shape.home_of(hash);
    Scanner<Table, Team> scanner(table_, home);
    // Entries with the same guide bit are adjacent. So another entry shares the key's bit if the key is not
    // the first with it, or if the next entry has it too.
    const std::uint32_t first_of_part = scanner.find(home, [&](const Slot& slot, std::uint32_t /*index*/) {
      return has_same_part(slot, hash) || !table_.is_before(slot, tag, hash);
    });
    const std::uint32_t place = locate(scanner, tag, hash);
    if (scanner.found(place).tag() != tag) return false;
    const std::uint32_t next =
        scanner.find(place + 1, [](const Slot& /*slot*/, std::uint32_t /*index*/) { return true; });
    const bool part_stays = first_of_part < place || has_same_part(scanner.found(next), hash);

    const std::uint32_t end = scanner.find(next, [&](const Slot& slot, std::uint32_t index) {
      return table_.distance_from_home(slot, index) == 0;
    });
    shift_down(place, end);
    update_guide(hash, part_stays, end - 1, [&](std::uint32_t push, std::uint32_t later_home) {
      // A saturated push may stand for a longer one. It stays saturated if an earlier bucket's entries extend
      // that far.
      const std::uint32_t far = later_home + kLongestGuidedPush - 1;
      const bool stays =
          push == kLongestGuidedPush && table_.distance_from_home(table_.slots[far], far) >= push;
      return stays ? push : push - 1;
    });
    return_capacity();
    return true;
  }

 private:
  /// Where the tag is, or belongs.
  VOXHOOD_HD std::uint32_t locate(Scanner<Table, Team>& scanner, const Tag& tag, std::uint32_t hash) const {
    return scanner.find(
        0, [&](const Slot& slot, std::uint32_t /*index*/) { return !table_.is_before(slot, tag, hash); });
  }

  /// Moves `count` entries by one slot, in order: the nth goes from from_of(n) to to_of(n).
  template <class FromOf, class ToOf>
  VOXHOOD_HD void move(std::uint32_t count, FromOf from_of, ToOf to_of) const {
    for (std::uint32_t done = 0; done < count; done += Team::kBurst * Team::kSize) {
      const auto nth = [&](std::uint32_t step) { return done + step * Team::kSize + Team::rank(); };
      Slot moving[Team::kBurst];
      VOXHOOD_UNROLL
      for (std::uint32_t step = 0; step < Team::kBurst; ++step) {
        if (nth(step) < count) moving[step] = table_.slots[from_of(nth(step))];
      }
      Team::sync();
      VOXHOOD_UNROLL
      for (std::uint32_t step = 0; step < Team::kBurst; ++step) {
        if (nth(step) < count) table_.slots[to_of(nth(step))] = moving[step];
      }
    }
  }

  /// Moves the slots from `begin` up to `end` on by one.
  VOXHOOD_HD void shift_up(std::uint32_t begin, std::uint32_t end) const {
    move(
        end - begin, [&](std::uint32_t nth) { return end - nth - 1; },
        [&](std::uint32_t nth) { return end - nth; });
  }

  /// Moves the slots after `begin` and before `end` back by one, and empties the last.
  VOXHOOD_HD void shift_down(std::uint32_t begin, std::uint32_t end) const {
    move(
        end - begin - 1, [&](std::uint32_t nth) { return begin + nth + 1; },
        [&](std::uint32_t nth) { return begin + nth; });
    if (Team::rank() == 0) table_.slots[end - 1] = Slot();
    Team::sync();
  }

  /// Sets or clears the hash's bit, and changes the pushes of the later buckets that start by `last_slot`:
  /// those are the ones whose entries moved.
  template <class Change>
  VOXHOOD_HD void update_guide(std::uint32_t hash, bool has_part, std::uint32_t last_slot,
                               Change change) const {
    const TableShape shape = table_.shape;
    const std::uint32_t own = shape.bucket_of(hash);
    const std::uint32_t bit = shape.guide_bit(hash);
    for (std::uint32_t bucket = own + Team::rank();
         bucket < shape.buckets && bucket * shape.bucket_slots <= last_slot; bucket += Team::kSize) {
      const std::uint32_t word = table_.guide[bucket];
      const std::uint32_t own_word = has_part ? word | bit : word & ~bit;
      table_.guide[bucket] =
          bucket == own ? own_word
                        : guide_word(change(push_in(word), bucket * shape.bucket_slots), parts_in(word));
    }
  }

  [[nodiscard]] VOXHOOD_HD bool has_same_part(const Slot& slot, std::uint32_t hash) const {
    if (slot.is_empty()) return false;
    const TableShape shape = table_.shape;
    const std::uint32_t other = table_.hash_of(slot.tag());
    return shape.bucket_of(other) == shape.bucket_of(hash) && shape.guide_bit(other) == shape.guide_bit(hash);
  }

  /// The team's first thread calls `decide`, and broadcasts the result.
  template <class Decide>
  VOXHOOD_HD static bool first_decides(Decide decide) {
    return Team::first_where(Team::rank() == 0 && decide()) == 0;
  }

  [[nodiscard]] VOXHOOD_HD bool is_full() const {
    return !defers_count_ &&
           first_decides([&] { return atomic_load(table_.state->size) >= table_.capacity; });
  }

  VOXHOOD_HD bool take_capacity() {
    if (defers_count_) {
      ++growth_;
      return true;
    }
    if (first_decides([&] { return atomic_add(table_.state->size, 1U) < table_.capacity; })) return true;
    return_capacity();
    return false;
  }

  VOXHOOD_HD void return_capacity() {
    if (defers_count_) {
      --growth_;
    } else if (Team::rank() == 0) {
      atomic_add(table_.state->size, ~0U);
    }
  }

  /// The first lock guards the entry that is kept aside, too.
  VOXHOOD_HD Lookup<Value> hold_aside(HeldSlots<Team>& held) const {
    held.extend_to(0);
    const Lookup<Value> resident = table_.find_aside();
    Team::sync();
    return resident;
  }

  template <class Reduce>
  VOXHOOD_HD InsertResult insert_aside(const Value& value, const Reduce& reduce) {
    HeldSlots<Team> held(table_.locks, 0);
    const Lookup<Value> resident = hold_aside(held);
    if (!resident.found && !take_capacity()) return InsertResult::full;
    if (Team::rank() == 0) table_.put_aside(resident.found ? reduce(resident.value, value) : value);
    return resident.found ? InsertResult::merged : InsertResult::inserted;
  }

  VOXHOOD_HD bool erase_aside() {
    HeldSlots<Team> held(table_.locks, 0);
    if (!hold_aside(held).found) return false;
    if (Team::rank() == 0) table_.clear_aside();
    return_capacity();
    return true;
  }

  Table table_;
  bool defers_count_;
  std::uint32_t growth_ = 0;  ///< Wraps around below zero.
};

}  // namespace voxhood::detail
