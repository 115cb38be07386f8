// Where a build's fragments merge before they are packed: a half-empty table with linear probing, in which
// nothing moves. Its home slots rise with the hash and probes never wrap, so the entries of a range of final
// buckets lie together.
#pragma once

#include <cstdint>

#include "table/distinct_counter.hpp"
#include "voxhood/detail/atomics.hpp"
#include "voxhood/detail/brick.hpp"

namespace voxhood::detail {

/// What a scratch table could not hold. Starts empty when zeroed.
struct Spill {
  std::uint32_t happened;
  DistinctCounter bricks;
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

  /// The last slot is out of every probe's reach, and so stays empty.
  [[nodiscard]] VOXHOOD_HD std::uint32_t slot_count() const { return homes_ + probe_limit_ + 1; }

  [[nodiscard]] VOXHOOD_HD std::uint32_t home_of(std::uint32_t hash) const {
    return scale_hash(hash, homes_);
  }

  /// Adds cells to a brick, and a new brick to the levels above it. Returns how many slots that took.
  /// Any number of threads may merge at once.
  [[nodiscard]] VOXHOOD_HD std::uint32_t merge(BrickKey key, std::uint64_t mask) const {
    std::uint32_t claimed = 0;
    std::uint32_t probes = 0;
    Order order = key.order();
    // One loop over levels and probes alike, so that a warp waits for its longest lane only once.
    while (true) {
      BrickSlot& slot = slots_[home_of(hash_in(order)) + probes];
      const Order resident = atomic_swap_if(slot.order, kEmptyOrder, order);
      if (resident != kEmptyOrder && resident != order) {
        if (should_give_up(++probes)) break;
        continue;
      }
      atomic_or(slot.mask, mask);
      if (resident == order) return claimed;
      ++claimed;
      if (key.level + 1 == kLevels) return claimed;
      mask = key.bit_in_parent();
      key = key.parent();
      order = key.order();
      probes = 0;
    }
    count_as_spilled(key);
    return claimed;
  }

 private:
  // The limit rises with the capacity so that growing cures any crowding, even of equal hashes.
  static constexpr std::uint32_t probe_limit_for(std::uint32_t capacity) { return 256 + capacity / 2048; }

  /// After one spill the build is lost, and long probes would only delay the report.
  [[nodiscard]] VOXHOOD_HD bool should_give_up(std::uint32_t probes) const {
    return probes == probe_limit_ || (probes % 8 == 0 && atomic_load(spill_->happened) != 0);
  }

  VOXHOOD_HD void count_as_spilled(BrickKey key) const {
    if (atomic_load(spill_->happened) == 0) atomic_max(spill_->happened, 1U);
    for (; key.level < kLevels; key = key.parent()) spill_->bricks.add(key.order());
  }

  BrickSlot* slots_;
  Spill* spill_;
  std::uint32_t homes_;
  std::uint32_t probe_limit_;
};

}  // namespace voxhood::detail
