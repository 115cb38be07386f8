// Where a build's fragments merge before they are packed: a half-empty table with linear probing, in which
// nothing moves. Its home slots rise with the hash and probes never wrap, so the entries of a range of final
// buckets lie together.
#pragma once

#include <cstdint>

#include "table/distinct_counter.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

/// What a scratch table could not hold. Starts empty when zeroed.
struct Spill {
  std::uint32_t happened;
  DistinctCounter bricks;

  /// After one spill the build has overflowed, and long probes would only delay the report.
  VOXHOOD_HD bool ends_probe(std::uint32_t probes, std::uint32_t limit) {
    return probes == limit || (probes % 8 == 7 && atomic_load(happened) != 0);
  }

  VOXHOOD_HD void add(Order order) {
    if (atomic_load(happened) == 0) atomic_max(happened, 1U);
    bricks.add(order);
  }
};

struct Merged {
  std::uint32_t slot;     ///< The brick's, unless it spilled.
  std::uint32_t claimed;  ///< How many slots it and its ancestors took.
};

class ScratchTable {
 public:
  /// `slots` needs slots_for(capacity) elements, and the back end must empty them and the spill.
  ScratchTable(BrickSlot* slots, std::uint32_t capacity, Spill* spill)
      : slots_(slots), spill_(spill), homes_(2 * capacity), probe_limit_(probe_limit_for(capacity)) {}

  static constexpr std::uint32_t slots_for(std::uint32_t capacity) {
    return 2 * capacity + probe_limit_for(capacity) + 1;
  }

  [[nodiscard]] VOXHOOD_HD BrickSlot* slots() const { return slots_; }
  [[nodiscard]] VOXHOOD_HD Spill& spill() const { return *spill_; }

  /// No probe gets as far as the last slot, so it stays empty.
  [[nodiscard]] VOXHOOD_HD std::uint32_t slot_count() const { return homes_ + probe_limit_ + 1; }

  [[nodiscard]] VOXHOOD_HD std::uint32_t home_of(std::uint32_t hash) const {
    return scale_hash(hash, homes_);
  }

  /// Adds cells to a brick, and a new brick to the levels above it. Any number of threads may merge at once.
  [[nodiscard]] VOXHOOD_HD Merged merge(BrickKey key, std::uint64_t mask) const {
    Merged merged{kNoSlot, 0};
    std::uint32_t probes = 0;
    Order order = key.order();
    // One loop over levels and probes alike, so that a warp waits for its longest lane only once.
    while (true) {
      const std::uint32_t index = home_of(hash_in(order)) + probes;
      const Order resident = atomic_swap_if(slots_[index].order, kEmptyOrder, order);
      if (resident != kEmptyOrder && resident != order) {
        if (spill_->ends_probe(++probes, probe_limit_)) break;
        continue;
      }
      if (merged.claimed == 0) merged.slot = index;
      if (mask != 0) atomic_or(slots_[index].mask, mask);
      if (resident == order) return merged;
      ++merged.claimed;
      if (key.is_root()) return merged;
      mask = key.bit_in_parent();
      key = key.parent();
      order = key.order();
      probes = 0;
    }
    for (; key.level < kLevels; key = key.parent()) spill_->add(key.order());
    return merged;
  }

  /// As `merge`, for a brick whose ancestors the caller merges too. Returns how many slots it took.
  [[nodiscard]] VOXHOOD_HD std::uint32_t merge_alone(const BrickSlot& brick) const {
    BrickSlot* next = slots_ + home_of(hash_in(brick.order));
    for (std::uint32_t probes = 0; !spill_->ends_probe(probes, probe_limit_); ++probes, ++next) {
      const Order resident = atomic_swap_if(next->order, kEmptyOrder, brick.order);
      if (resident != kEmptyOrder && resident != brick.order) continue;
      atomic_or(next->mask, brick.mask);
      return resident == kEmptyOrder ? 1 : 0;
    }
    spill_->add(brick.order);
    return 0;
  }

  /// Adds a brick that no other thread adds, and that its parent has already. Returns how many slots it took.
  [[nodiscard]] VOXHOOD_HD std::uint32_t add_child(BrickKey key, std::uint64_t mask) const {
    const Order order = key.order();
    BrickSlot* next = slots_ + home_of(hash_in(order));
    for (std::uint32_t probes = 0; !spill_->ends_probe(probes, probe_limit_); ++probes, ++next) {
      if (atomic_swap_if(next->order, kEmptyOrder, order) != kEmptyOrder) continue;
      next->mask = mask;
      return 1;
    }
    spill_->add(order);
    return 0;
  }

  /// A quick test that a merge would change nothing. It may give false negatives.
  [[nodiscard]] VOXHOOD_HD bool has_at_home(BrickKey key, std::uint64_t mask) const {
    const Order order = key.order();
    BrickSlot& slot = slots_[home_of(hash_in(order))];
    const std::uint64_t missing = mask & ~atomic_load(slot.mask);
    return atomic_load(slot.order) == order && missing == 0;
  }

  /// The slot of a brick that is there, once all merges are done.
  [[nodiscard]] VOXHOOD_HD std::uint32_t find(BrickKey key) const {
    const Order order = key.order();
    std::uint32_t index = home_of(hash_in(order));
    while (slots_[index].order != order) ++index;
    return index;
  }

  /// The same for any brick; kNoSlot if it is absent.
  [[nodiscard]] VOXHOOD_HD std::uint32_t try_find(BrickKey key) const {
    const Order order = key.order();
    std::uint32_t index = home_of(hash_in(order));
    while (slots_[index].order != order && !slots_[index].is_empty()) ++index;
    return slots_[index].is_empty() ? kNoSlot : index;
  }

 private:
  // The limit rises with the capacity so that growing cures any crowding, even of equal hashes.
  static constexpr std::uint32_t probe_limit_for(std::uint32_t capacity) { return 256 + capacity / 2048; }

  BrickSlot* slots_;
  Spill* spill_;
  std::uint32_t homes_;
  std::uint32_t probe_limit_;
};

}  // namespace voxhood::detail
