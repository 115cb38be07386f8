// An element of a brick's list. It carries its box, in eighths of the brick, so a query can reject most of a
// list without reading any triangle.
#pragma once

#include <cstdint>

#include "voxhood/detail/triangles/footprint.hpp"

namespace voxhood::detail::triangles {

/// A side is four bits, for the low x, y and z and then the high x, y and z. Three bits count the eighths
/// between the box and that side of the brick. The fourth says that the box goes on beyond it.
inline constexpr std::uint32_t kGapBits = 0x777777;
inline constexpr std::uint32_t kBeyondBits = 0x888888;
inline constexpr std::uint32_t kBelowBits = 0x000888;

/// The box must meet the brick.
VOXHOOD_HD inline std::uint32_t sides_of(const UnitBox& box, const BrickKey& brick) {
  const std::uint32_t eighth_shift = brick_shift(brick.level) - 3;
  const auto pack = [&](const Ints& gaps) {
    const auto side = [&](std::int32_t gap) {
      return gap < 0 ? 8U : static_cast<std::uint32_t>(gap) >> eighth_shift;
    };
    return side(gaps.x) | side(gaps.y) << 4 | side(gaps.z) << 8;
  };
  const Ints first = first_unit_of(brick);
  return pack(box.low - first) | pack(first + Ints::all(brick_units(brick.level) - 1) - box.high) << 12;
}

struct alignas(8) Entry {
  static constexpr std::uint32_t kLooseBit = 1U << 24;
  static constexpr std::uint32_t kPositionShift = 27;
  static constexpr std::uint32_t kMaxPosition = 31;

  std::uint32_t name;  ///< triangle * kMaxPieces + piece.
  std::uint32_t code;  ///< The sides, kLooseBit, and the position.

  /// An entry is loose if its box says too little about its triangle: it is a piece's, or mostly slack.
  VOXHOOD_HD static std::uint32_t loose_bit_of(const Footprint& footprint) {
    return footprint.pieces > 1 || footprint.level == 0 ? kLooseBit : 0;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t triangle() const { return name / kMaxPieces; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t piece() const { return name % kMaxPieces; }
  [[nodiscard]] VOXHOOD_HD bool is_loose() const { return (code & kLooseBit) != 0; }

  /// How many entries come before it in its list, up to kMaxPosition.
  [[nodiscard]] VOXHOOD_HD std::uint32_t position() const { return code >> kPositionShift; }

  /// The part of its box within the brick, in eighths from the brick's lowest corner.
  [[nodiscard]] VOXHOOD_HD Bounds<float> eighths() const {
    const auto gaps = [](std::uint32_t bits) {
      return Floats::of(Triple<std::uint32_t>{bits & 7, bits >> 4 & 7, bits >> 8 & 7});
    };
    return {gaps(code), Floats::all(8) - gaps(code >> 12)};
  }
};

/// Tests an entry against a box on all six sides with one subtraction.
class EntryFilter {
 public:
  /// Accepts the entries that meet the box, unless they go on beyond any of the `forbidden` sides.
  VOXHOOD_HD explicit EntryFilter(std::uint32_t sides, std::uint32_t forbidden = 0)
      : limits_(~((sides & kGapBits) >> 12 | (sides & kGapBits) << 12) & (kGapBits | kBeyondBits)),
        forbidden_(forbidden) {}

  /// Accepts only in the brick that holds the lowest corner of the two boxes' overlap, so a pair is found
  /// once.
  VOXHOOD_HD static EntryFilter once(std::uint32_t sides) { return EntryFilter(sides, sides & kBelowBits); }

  [[nodiscard]] VOXHOOD_HD bool accepts(std::uint32_t code) const {
    // Opposite gaps that add up to more than seven eighths borrow the side's fourth bit.
    return ((limits_ - (code & kGapBits)) & ~(code & forbidden_) & kBeyondBits) == kBeyondBits;
  }

 private:
  std::uint32_t limits_;
  std::uint32_t forbidden_;
};

/// A list is filtered in stretches of this length, so that a warp's lanes make their visits together.
inline constexpr std::uint32_t kEntriesPerStretch = 32;

/// A bit for each entry that the filter accepts. There are kEntriesPerStretch at most.
VOXHOOD_HD inline std::uint32_t accepted_among(const Entry* entries, std::uint32_t count,
                                               const EntryFilter& filter) {
  std::uint32_t accepted = 0;
  for (std::uint32_t index = count; index-- > 0;) {
    accepted = accepted << 1 | (filter.accepts(load_constant(&entries[index].code)) ? 1U : 0U);
  }
  return accepted;
}

/// Calls visit(Entry) for those that the filter accepts, and that pass is_wanted(Entry) just before.
template <class Predicate, class Visit>
VOXHOOD_HD void for_each_accepted(const Entry* entries, std::uint32_t count, const EntryFilter& filter,
                                  Predicate is_wanted, Visit visit) {
  for (std::uint32_t first = 0; first < count; first += kEntriesPerStretch) {
    std::uint32_t accepted =
        accepted_among(entries + first, smaller(count - first, kEntriesPerStretch), filter);
    while (accepted != 0) {
      Entry entry{};
      bool is_found = false;
      do {
        entry = load_constant(entries + first + lowest_bit(accepted));
        accepted &= accepted - 1;
        is_found = is_wanted(entry);
      } while (!is_found && accepted != 0);
      if (is_found) visit(entry);
    }
  }
}

}  // namespace voxhood::detail::triangles
