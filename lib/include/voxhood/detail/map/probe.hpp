// How a lookup reads a map's table: as few accesses to memory as the table's size and load allow.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/table/robin_hood.hpp"

namespace voxhood::detail {

/// A GPU reads its memory in accesses of this size.
inline constexpr std::uint32_t kAccessBytes = 64;

/// About how many slots fill a memory sector of 32 bytes. That is the narrowest bucket.
constexpr std::uint32_t sector_slots(std::size_t slot_bytes) { return slot_bytes <= 8 ? 4 : 2; }

/// A lookup reads up to this many slots at once, so the table has a multiple of it.
inline constexpr std::uint32_t kWidestGroup = 8;

template <class Table>
struct MapProbe {
  using Slot = Table::Slot;

  const Table& table;  // NOLINT(cppcoreguidelines-avoid-const-or-ref-data-members): it lasts for one call.
  Table::Tag tag;
  std::uint32_t hash;

  [[nodiscard]] VOXHOOD_HD Probe<Slot> run() const {
    constexpr bool kIsNarrow = sizeof(Slot) == 8;
    if (table.is_sparse) {
      // The rest of the access is in the cache by the time that a lookup needs it.
      constexpr std::uint32_t kSectorSlots = 32 % sizeof(Slot) == 0 ? 32 / sizeof(Slot) : 1;
      return table.is_cached ? from_home<kSectorSlots, Caching::keep>()
                             : from_home<kSectorSlots, Caching::once>();
    }
    if (table.is_cached) return guided<kIsNarrow ? 2 : 1, Caching::keep>();
    if constexpr (kIsNarrow) {
      if (table.shape.bucket_slots > kWidestGroup) return in_wide_bucket();
    }
    return guided<kIsNarrow ? 2 : 1, Caching::once>();
  }

 private:
  [[nodiscard]] VOXHOOD_HD bool comes_first(const Slot& slot) const {
    return table.is_before(slot, tag, hash);
  }

  template <std::uint32_t kGroupSlots, Caching kCaching>
  [[nodiscard]] VOXHOOD_HD Probe<Slot> from_home() const {
    return probe_from<kGroupSlots, kCaching>(
        table.slots, table.shape.home_of(hash), [&](const Slot& slot) { return slot.tag() == tag; },
        [&](const Slot& slot) { return comes_first(slot); });
  }

  template <std::uint32_t kGroupSlots, Caching kCaching>
  [[nodiscard]] VOXHOOD_HD Probe<Slot> guided() const {
    return probe<kGroupSlots, kCaching>(
        table.guide, table.slots, table.shape, hash, [&](const Slot& slot) { return slot.tag() == tag; },
        [&](const Slot& slot) { return comes_first(slot); });
  }

  /// In a wide bucket, many entries share a guide bit. This estimates how many of those come before the key.
  [[nodiscard]] VOXHOOD_HD std::uint32_t hidden_before(std::uint32_t word, std::uint32_t next_word) const {
    const std::uint32_t bits = count_bits(parts_in(word));
    // If the next bucket is pushed, that tells how many entries this one has. If not, it is a bound.
    const std::uint32_t entries = larger(table.shape.bucket_slots + push_in(next_word), push_in(word) + bits);
    const std::uint32_t hidden =
        smaller(entries - push_in(word) - bits, push_in(next_word) > 0 ? 2 * kWidestGroup : bits * bits / 32);
    const std::uint32_t bits_before = count_bits(word & (table.shape.guide_bit(hash) - 1));
    return (hidden * (2 * bits_before + 1) + bits) / (2 * bits);
  }

  /// Starts at the group that most likely holds the key, and goes on in either direction.
  [[nodiscard]] VOXHOOD_HD Probe<Slot> in_wide_bucket() const {
    using Group = SlotGroup<Slot, kWidestGroup>;
    const std::uint32_t bucket = table.shape.bucket_of(hash);
    const std::uint32_t word = load_constant(table.guide + bucket);
    if ((word & table.shape.guide_bit(hash)) == 0) return {Slot{}, 1, 0};
    const std::uint32_t next_word = load_constant(table.guide + smaller(bucket + 1, table.shape.buckets - 1));
    const std::uint32_t first = table.shape.first_slot(hash, word);
    std::uint32_t lowest = first / kWidestGroup;
    std::uint32_t index =
        smaller(first + hidden_before(word, next_word), table.slot_count - 1) / kWidestGroup;
    Slot found{};
    for (std::uint32_t reads = 2;; ++reads) {
      const Group group = load_constant<Caching::once>(reinterpret_cast<const Group*>(table.slots) + index);
      VOXHOOD_UNROLL
      for (const Slot& slot : group.slots) {
        if (slot.tag() == tag) found = slot;
      }
      if (comes_first(group.slots[kWidestGroup - 1])) {
        lowest = ++index;
      } else if (found.is_empty() && index > lowest && !comes_first(group.slots[0])) {
        --index;
      } else {
        return {found, reads, index};
      }
    }
  }
};

}  // namespace voxhood::detail
