// Probing a Robin Hood table (Celis 1986) that is ordered by hash (Amble and Knuth 1974).
//
// The slots hold the entries in ascending order, with gaps, none before the first slot of its home bucket.
// Empty slots compare above every entry and the last slot is always empty, so every probe ends.
// A bucket's guide word holds how far its entries were pushed (top 8 bits, saturating) and which 24ths of
// its hash range they fall in (low 24 bits).
#pragma once

#include <cstdint>

#include "voxhood/detail/portable.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kBucketSlots = 2;
inline constexpr std::uint32_t kGuideParts = 24;
inline constexpr std::uint32_t kLongestGuidedPush = 255;

/// An entry's place in the order: its hash above whatever else tells keys apart.
using Order = std::uint64_t;
inline constexpr Order kEmptyOrder = ~Order{0};

VOXHOOD_HD constexpr std::uint32_t hash_in(Order order) { return static_cast<std::uint32_t>(order >> 32); }

/// MurmurHash3's 32-bit finaliser, a bijection.
VOXHOOD_HD constexpr std::uint32_t mix(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x85ebca6bU;
  bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
  return bits ^ bits >> 16;
}

VOXHOOD_HD constexpr std::uint32_t unmix(std::uint32_t bits) {
  bits = (bits ^ bits >> 16) * 0x7ed1b41dU;
  bits = (bits ^ bits >> 13 ^ bits >> 26) * 0xa5cb9243U;
  return bits ^ bits >> 16;
}

VOXHOOD_HD constexpr std::uint32_t home_bucket(Order order, std::uint32_t buckets) {
  return scale_hash(hash_in(order), buckets);
}

/// The entry's bit in its home bucket's guide word. A larger hash never gets a lower bit.
VOXHOOD_HD constexpr std::uint32_t guide_bit(Order order, std::uint32_t buckets) {
  return 1U << scale_hash(hash_in(order) * buckets, kGuideParts);
}

VOXHOOD_HD constexpr std::uint32_t guide_word(std::uint32_t push, std::uint32_t parts) {
  return smaller(push, kLongestGuidedPush) << kGuideParts | parts;
}

/// The slot with this order, or a value-initialised one. The table must have at least one bucket.
template <class Slot>
VOXHOOD_HD inline Slot find_slot(const std::uint32_t* guide, const Slot* slots, std::uint32_t buckets,
                                 Order order) {
  const std::uint32_t bucket = home_bucket(order, buckets);
  const std::uint32_t word = load_constant(guide + bucket);
  const std::uint32_t bit = guide_bit(order, buckets);
  if ((word & bit) == 0) return {};
  // Each lower bit stands for at least one smaller entry, so this never overshoots.
  const Slot* next = slots + (bucket * kBucketSlots + (word >> kGuideParts) + count_bits(word & (bit - 1)));
  Slot slot = load_constant(next);
  while (slot.order < order) slot = load_constant(++next);
  return slot.order == order ? slot : Slot{};
}

}  // namespace voxhood::detail
