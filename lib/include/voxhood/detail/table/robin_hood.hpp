// Probing a Robin Hood table (Celis 1986) that is ordered by hash (Amble and Knuth 1974). The voxel grid and
// the map are both this table.
//
// The slots hold the entries in ascending order, with gaps, none before the first slot of its home bucket.
// Empty slots compare above every entry and the last slot is always empty, so every probe ends.
// A bucket's guide word holds how far its entries were pushed (top 8 bits, saturating) and which 24ths of
// its hash range they fall in (low 24 bits).
#pragma once

#include <cstdint>

#include "voxhood/detail/table/mixing.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kGuideParts = 24;
inline constexpr std::uint32_t kLongestGuidedPush = 255;

VOXHOOD_HD constexpr std::uint32_t guide_word(std::uint32_t push, std::uint32_t parts) {
  return smaller(push, kLongestGuidedPush) << kGuideParts | parts;
}

VOXHOOD_HD constexpr std::uint32_t push_in(std::uint32_t word) { return word >> kGuideParts; }
VOXHOOD_HD constexpr std::uint32_t parts_in(std::uint32_t word) { return word & ((1U << kGuideParts) - 1); }

/// Guide words are padded with zeros so that the slots after them start on a 32-byte memory sector.
VOXHOOD_HD constexpr std::uint32_t padded_guide_words(std::uint32_t buckets) { return (buckets + 7) & ~7U; }

struct TableShape {
  std::uint32_t buckets;
  std::uint32_t bucket_slots;

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t bucket_of(std::uint32_t hash) const {
    return scale_hash(hash, buckets);
  }

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t home_of(std::uint32_t hash) const {
    return bucket_of(hash) * bucket_slots;
  }

  /// The hash's bit in its bucket's guide word. A larger hash never gets a lower bit.
  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t guide_bit(std::uint32_t hash) const {
    return 1U << scale_hash(hash * buckets, kGuideParts);
  }

  /// Where to look first, given the bucket's guide word. Each lower bit that is set stands for at least one
  /// smaller entry, so this never overshoots.
  [[nodiscard]] VOXHOOD_HD std::uint32_t first_slot(std::uint32_t hash, std::uint32_t word) const {
    return home_of(hash) + push_in(word) + count_bits(word & (guide_bit(hash) - 1));
  }
};

template <class Slot>
struct Probe {
  Slot slot;                 ///< The key's, or else an empty one.
  std::uint32_t reads;       ///< Of the guide and of groups of slots.
  std::uint32_t last_group;  ///< The position of the group that was read last.
};

/// Slots that are read together, and so start at a multiple of their size.
template <class Slot, std::uint32_t kSlots>
struct alignas(kSlots == 1 ? alignof(Slot) : 16) SlotGroup {
  Slot slots[kSlots];
};

/// Looks for a key from slot `first` on, which must lie between its home and its place. `is_key(slot)` and
/// `is_before(slot)` compare an entry with it.
template <std::uint32_t kGroupSlots, Caching kCaching, class Slot, class IsKey, class IsBefore>
VOXHOOD_HD inline Probe<Slot> probe_from(const Slot* slots, std::uint32_t first, IsKey is_key,
                                         IsBefore is_before) {
  const auto* next = reinterpret_cast<const SlotGroup<Slot, kGroupSlots>*>(slots) + first / kGroupSlots;
  Slot found{};
  for (std::uint32_t reads = 1;; ++reads, ++next) {
    const SlotGroup<Slot, kGroupSlots> group = load_constant<kCaching>(next);
    // Only the group's last slot is tested, because the others may be gaps before the home.
    const bool goes_on = is_before(group.slots[kGroupSlots - 1]);
    // A larger group is always compared, which keeps the compiler from splitting its load in two.
    if (kGroupSlots == 1 && goes_on) continue;
    VOXHOOD_UNROLL
    for (const Slot& slot : group.slots) {
      if (is_key(slot)) found = slot;
    }
    if (!goes_on) return {found, reads, first / kGroupSlots + reads - 1};
  }
}

/// The same from where the guide points. There must be a bucket.
template <std::uint32_t kGroupSlots, Caching kCaching, class Slot, class IsKey, class IsBefore>
VOXHOOD_HD inline Probe<Slot> probe(const std::uint32_t* guide, const Slot* slots, TableShape shape,
                                    std::uint32_t hash, IsKey is_key, IsBefore is_before) {
  const std::uint32_t word = load_constant(guide + shape.bucket_of(hash));
  if ((word & shape.guide_bit(hash)) == 0) return {Slot{}, 1, 0};
  Probe<Slot> result =
      probe_from<kGroupSlots, kCaching>(slots, shape.first_slot(hash, word), is_key, is_before);
  ++result.reads;
  return result;
}

}  // namespace voxhood::detail
