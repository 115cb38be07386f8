#pragma once

#include <cstdint>

#include "voxhood/detail/table/slot_locks.hpp"

namespace voxhood::detail {

/// Reads forward from a home slot, one slot for each thread, and extends its guard (HeldSlots or OwnStretch)
/// over every slot that it passes. The latest slots stay in registers, because taking a lock invalidates a
/// GPU's L1 cache and every new read goes to L2.
template <class Slot, class Team, class Guard>
class Scanner {
 public:
  VOXHOOD_HD Scanner(Guard& guard, const Slot* slots, std::uint32_t slot_count, std::uint32_t home)
      : guard_(&guard), slots_(slots), last_(smaller(slot_count - 1, guard.last_allowed())), base_(home) {
    load();
  }

  /// The first slot from `first` on at which stops(slot, index) holds, or which the guard does not allow. It
  /// must hold at an empty one.
  template <class Stops>
  VOXHOOD_HD std::uint32_t find(std::uint32_t first, Stops stops) {
    const auto ends = [&, this](const Slot& slot, std::uint32_t index) {
      return index > guard_->last_allowed() || stops(slot, index);
    };
    for (std::uint32_t steps = 0;; ++steps) {
      const std::uint32_t index = base_ + Team::rank();
      const std::uint32_t rank = Team::first_where(index >= first && ends(own_, index));
      if (rank < Team::kSize) return base_ + rank;
      base_ += Team::kSize;
      if (Team::kBurst > 1 && steps > 0) skip_ahead(ends);
      load();
    }
  }

  /// The slot that find returned last.
  [[nodiscard]] VOXHOOD_HD Slot found(std::uint32_t index) const {
    return Team::value_at(index - base_, own_);
  }

 private:
  /// Passes whole steps in which nothing stops, a burst at a time.
  template <class Stops>
  VOXHOOD_HD void skip_ahead(Stops stops) {
    constexpr std::uint32_t kBurstSlots = Team::kBurst * Team::kSize;
    for (std::uint32_t bursts = 0;; ++bursts) {
      if (bursts > 0) {
        prefetch(slots_ + smaller(base_ + 2 * kBurstSlots + Team::rank() * Team::kBurst, last_));
      }
      guard_->extend_to(smaller(base_ + kBurstSlots - 1, last_));
      Slot ahead[Team::kBurst];
      VOXHOOD_UNROLL
      for (std::uint32_t step = 0; step < Team::kBurst; ++step) {
        ahead[step] = slots_[smaller(base_ + step * Team::kSize + Team::rank(), last_)];
      }
      VOXHOOD_UNROLL
      for (const Slot& slot : ahead) {
        if (Team::first_where(stops(slot, base_ + Team::rank())) < Team::kSize) return;
        base_ += Team::kSize;
      }
    }
  }

  VOXHOOD_HD void load() {
    guard_->extend_to(smaller(base_ + Team::kSize - 1, last_));
    own_ = slots_[smaller(base_ + Team::rank(), last_)];
    Team::sync();  // No thread may go on to write before all have read.
  }

  Guard* guard_;
  const Slot* slots_;
  std::uint32_t last_;
  std::uint32_t base_;
  Slot own_;
};

}  // namespace voxhood::detail
