// Inserts and erases by shifting the entries up to the next gap. Each leaves the table, guide words included,
// as a fresh build would make it. All of a team's threads make each call together.
#pragma once

#include <cstdint>

#include "voxhood/detail/map/table.hpp"
#include "voxhood/detail/table/scanner.hpp"

namespace voxhood::detail {

/// The first four are InsertResult's.
enum class Shifted : std::uint8_t { inserted, merged, full, crowded, erased, absent, past_guard };

/// Whether the team's first thread gets true from `decide`.
template <class Team, class Decide>
VOXHOOD_HD bool first_decides(Decide decide) {
  return Team::first_where(Team::rank() == 0 && decide()) == 0;
}

/// Keeps a map's size.
template <class Team>
class SizeKeeper {
 public:
  /// With `is_deferred`, the caller knows that the keys fit the capacity, and calls flush at the end. That
  /// saves each key an atomic.
  VOXHOOD_HD SizeKeeper(MapState* state, std::uint32_t capacity, bool is_deferred)
      : size_(&state->size), capacity_(capacity), is_deferred_(is_deferred) {}

  VOXHOOD_HD void flush() const {
    if (Team::rank() == 0 && growth_ != 0) atomic_add(*size_, growth_);
  }

  /// For one thread.
  [[nodiscard]] VOXHOOD_HD bool is_full() const { return !is_deferred_ && atomic_load(*size_) >= capacity_; }

  [[nodiscard]] VOXHOOD_HD bool takes_one() {
    if (is_deferred_) {
      ++growth_;
      return true;
    }
    if (first_decides<Team>([&] { return atomic_add(*size_, 1U) < capacity_; })) return true;
    return_one();
    return false;
  }

  VOXHOOD_HD void return_one() {
    if (is_deferred_) {
      --growth_;
    } else if (Team::rank() == 0) {
      atomic_add(*size_, ~0U);
    }
  }

 private:
  std::uint32_t* size_;
  std::uint32_t capacity_;
  bool is_deferred_;
  std::uint32_t growth_ = 0;  ///< Wraps around below zero.
};

/// For one key, which is not the one kept aside. The guard must start at the key's home.
template <class Table, class Team, class Guard>
class Shifter {
  using Tag = Table::Tag;
  using Slot = Table::Slot;

 public:
  VOXHOOD_HD Shifter(const Table& table, Guard& guard, const Tag& tag, std::uint32_t hash)
      : table_(table),
        tag_(tag),
        hash_(hash),
        home_(table.shape.home_of(hash)),
        last_allowed_(guard.last_allowed()),
        scanner_(guard, table.slots, table.slot_count, home_) {}

  /// `incoming` is a OneValue or SeveralValues.
  template <class Incoming>
  VOXHOOD_HD Shifted insert(const Incoming& incoming, SizeKeeper<Team>& size) {
    const std::uint32_t place = locate();
    if (place > last_allowed_) return Shifted::past_guard;
    if (const Slot resident = scanner_.found(place); resident.tag() == tag_) {
      if (Team::rank() == 0) table_.slots[place] = {tag_, incoming.onto(resident.value())};
      return Shifted::merged;
    }

    if (first_decides<Team>([&] { return size.is_full(); })) return Shifted::full;
    const std::uint32_t limit = table_.longest_probe;
    if (place - home_ > limit) return Shifted::crowded;
    const std::uint32_t gap = scanner_.find(place, [&, this](const Slot& slot, std::uint32_t index) {
      return slot.is_empty() || (index - home_ >= limit && table_.distance_from_home(slot, index) >= limit);
    });
    if (gap > last_allowed_) return Shifted::past_guard;
    if (!scanner_.found(gap).is_empty()) return Shifted::crowded;
    if (!size.takes_one()) return Shifted::full;

    shift_up(place, gap);
    if (Team::rank() == 0) table_.slots[place] = {tag_, incoming.alone()};
    update_guide(/*has_part=*/true, gap, [](std::uint32_t push, std::uint32_t /*home*/) { return push + 1; });
    return Shifted::inserted;
  }

  VOXHOOD_HD Shifted erase(SizeKeeper<Team>& size) {
    // Entries with the same guide bit are adjacent. So another entry shares the key's bit if the key is not
    // the first with it, or if the next entry has it too.
    const std::uint32_t first_of_part = scanner_.find(home_, [&](const Slot& slot, std::uint32_t /*index*/) {
      return has_same_part(slot) || !table_.is_before(slot, tag_, hash_);
    });
    const std::uint32_t place = locate();
    if (place > last_allowed_) return Shifted::past_guard;
    if (scanner_.found(place).tag() != tag_) return Shifted::absent;
    const std::uint32_t next =
        scanner_.find(place + 1, [](const Slot& /*slot*/, std::uint32_t /*index*/) { return true; });
    const bool part_stays = first_of_part < place || has_same_part(scanner_.found(next));

    const std::uint32_t end = scanner_.find(next, [&](const Slot& slot, std::uint32_t index) {
      return table_.distance_from_home(slot, index) == 0;
    });
    if (end > last_allowed_) return Shifted::past_guard;
    shift_down(place, end);
    update_guide(part_stays, end - 1, [&](std::uint32_t push, std::uint32_t later_home) {
      // A saturated push may stand for a longer one. It stays saturated if an earlier bucket's entries extend
      // that far.
      const std::uint32_t last = later_home + kLongestGuidedPush - 1;
      const bool stays =
          push == kLongestGuidedPush && table_.distance_from_home(table_.slots[last], last) >= push;
      return stays ? push : push - 1;
    });
    size.return_one();
    return Shifted::erased;
  }

 private:
  /// Where the tag is, or belongs.
  VOXHOOD_HD std::uint32_t locate() {
    return scanner_.find(
        0, [&](const Slot& slot, std::uint32_t /*index*/) { return !table_.is_before(slot, tag_, hash_); });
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
  /// those are the ones whose entries moved. Threads that wait for the lock read the words meanwhile.
  template <class Change>
  VOXHOOD_HD void update_guide(bool has_part, std::uint32_t last_slot, Change change) const {
    const TableShape shape = table_.shape;
    const std::uint32_t own = shape.bucket_of(hash_);
    const std::uint32_t bit = shape.guide_bit(hash_);
    for (std::uint32_t bucket = own + Team::rank();
         bucket < shape.buckets && bucket * shape.bucket_slots <= last_slot; bucket += Team::kSize) {
      const std::uint32_t word = table_.guide[bucket];
      const std::uint32_t own_word = has_part ? word | bit : word & ~bit;
      store_whole(table_.guide[bucket],
                  bucket == own
                      ? own_word
                      : guide_word(change(push_in(word), bucket * shape.bucket_slots), parts_in(word)));
    }
  }

  /// A GPU never tears a word, and keeps a plain store in its L1 cache.
  VOXHOOD_HD static void store_whole(std::uint32_t& word, std::uint32_t value) {
#ifdef __CUDA_ARCH__
    word = value;
#else
    atomic_store(word, value);
#endif
  }

  [[nodiscard]] VOXHOOD_HD bool has_same_part(const Slot& slot) const {
    if (slot.is_empty()) return false;
    const TableShape shape = table_.shape;
    const std::uint32_t other = table_.hash_of(slot.tag());
    return shape.bucket_of(other) == shape.bucket_of(hash_) &&
           shape.guide_bit(other) == shape.guide_bit(hash_);
  }

  Table table_;
  Tag tag_;
  std::uint32_t hash_;
  std::uint32_t home_;
  std::uint32_t last_allowed_;
  Scanner<Slot, Team, Guard> scanner_;
};

/// Starts to fetch what a shift for this hash will most likely read.
template <class Team, class Table>
VOXHOOD_HD void prefetch_for_shift(const Table& table, std::uint32_t hash) {
  constexpr std::uint32_t kSectors = 8;
  constexpr std::uint32_t kSlotsPerSector = divide_up<std::uint32_t>(32, sizeof(typename Table::Slot));
  const std::uint32_t slot = table.shape.home_of(hash) + Team::rank() * kSlotsPerSector;
  if (Team::rank() < kSectors) prefetch(table.slots + smaller(slot, table.slot_count - 1));
  if (Team::rank() == 0) prefetch(table.guide + table.shape.bucket_of(hash));
}

}  // namespace voxhood::detail
