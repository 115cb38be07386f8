// Merges a batch of fragments into a scratch table, a level at a time. Whether a brick is new cannot be
// predicted, so the loops hardly branch. They are short, so that the reads of many fragments overlap.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "table/scratch_table.hpp"

namespace voxhood::detail {

/// Some cells of a brick.
struct Fragment {
  Order order;
  std::uint64_t mask;
};

class BatchMerger {
 public:
  static constexpr std::uint32_t kMaxFragments = 512;

  /// If no other thread uses the table meanwhile, plain stores do for locked instructions.
  BatchMerger(const ScratchTable& scratch, bool is_alone) : scratch_(scratch), is_alone_(is_alone) {}

  [[nodiscard]] bool is_alone() const { return is_alone_; }

  /// As ScratchTable::merge for each; all must be of one level. `slots` gets their slots. Returns how many
  /// slots they claimed.
  // NOLINTBEGIN(*-member-init): the arrays are written before they are read.
  std::uint32_t merge(std::span<const Fragment> fragments, std::uint32_t* slots) const {
    std::array<bool, kMaxFragments> is_new;
    std::array<Order, kMaxFragments> added;
    std::array<Fragment, kMaxFragments> parents;
    std::array<std::uint32_t, kMaxFragments> parent_slots;
    std::uint32_t claimed = 0;
    while (!fragments.empty()) {
      guess_slots(fragments, slots);
      claimed += is_alone_ ? merge_level<true>(fragments, slots, is_new.data())
                           : merge_level<false>(fragments, slots, is_new.data());
      std::uint32_t count = 0;
      for (std::size_t next = 0; next < fragments.size(); ++next) {
        added[count] = fragments[next].order;
        count += is_new[next] ? 1U : 0U;
      }
      claimed += count;
      if (count == 0 || BrickKey::of_order(added[0]).is_root()) break;
      for (std::uint32_t next = 0; next < count; ++next) {
        const BrickKey key = BrickKey::of_order(added[next]);
        parents[next] = {key.parent().order(), key.bit_in_parent()};
      }
      fragments = std::span(parents).first(count);
      slots = parent_slots.data();
    }
    return claimed;
  }
  // NOLINTEND(*-member-init)

 private:
  static std::uint32_t is_other(Order resident, Order own) {
    return (resident != own ? 1U : 0U) & (resident != kEmptyOrder ? 1U : 0U);
  }

  /// Takes the first steps of each probe.
  void guess_slots(std::span<const Fragment> fragments, std::uint32_t* slots) const {
    const ScratchTable scratch = scratch_;
    for (std::size_t next = 0; next < fragments.size(); ++next) {
      slots[next] = scratch.home_of(hash_in(fragments[next].order));
      prefetch(scratch.slots() + slots[next]);
      prefetch(scratch.slots() + slots[next] + 2);
    }
    for (std::size_t next = 0; next < fragments.size(); ++next) {
      BrickSlot* const home = scratch.slots() + slots[next];
      const auto passes = [&](int probe) {
        return is_other(atomic_load(home[probe].order), fragments[next].order);
      };
      const std::uint32_t first = passes(0);
      const std::uint32_t second = first & passes(1);
      slots[next] += first + second + (second & passes(2));
    }
  }

  /// A brick that `is_new` still lacks its ancestors. Returns how many slots all others claimed.
  template <bool kIsAlone>
  std::uint32_t merge_level(std::span<const Fragment> fragments, std::uint32_t* slots, bool* is_new) const {
    const ScratchTable scratch = scratch_;
    std::uint32_t claimed = 0;
    for (std::size_t next = 0; next < fragments.size(); ++next) {
      const auto [order, mask] = fragments[next];
      BrickSlot& slot = scratch.slots()[slots[next]];
      const Order resident = kIsAlone ? slot.order : atomic_swap_if(slot.order, kEmptyOrder, order);
      is_new[next] = resident == kEmptyOrder;
      if (is_other(resident, order) != 0) [[unlikely]] {
        const Merged merged = scratch.merge(BrickKey::of_order(order), mask);
        claimed += merged.claimed;
        slots[next] = merged.slot;
      } else if constexpr (kIsAlone) {
        slot = {order, slot.mask | mask};
      } else {
        std::atomic_ref(slot.mask).fetch_or(mask, std::memory_order_relaxed);
      }
    }
    return claimed;
  }

  ScratchTable scratch_;
  bool is_alone_;
};

}  // namespace voxhood::detail
