// The pairs of a batch, as they are sorted: an array of hashes, and one of payloads.
#pragma once

#include <cstdint>
#include <type_traits>

#include "voxhood/detail/map/table.hpp"

namespace voxhood::detail {

template <class Table>
struct HashedPair {
  using Slot = Table::Slot;
  using Value = Table::ValueType;

  /// The value, and the key unless the hash determines it.
  using Payload = std::conditional_t<Table::kStoresHashes, Value, Slot>;

  std::uint32_t hash;
  Payload payload;

  VOXHOOD_HD static HashedPair of(std::uint32_t hash, const Slot& slot) {
    if constexpr (Table::kStoresHashes) {
      return {hash, slot.value()};
    } else {
      return {hash, slot};
    }
  }

  [[nodiscard]] VOXHOOD_HD Slot slot() const {
    if constexpr (Table::kStoresHashes) {
      return {hash, payload};
    } else {
      return payload;
    }
  }

  [[nodiscard]] VOXHOOD_HD Table::Tag tag() const { return slot().tag(); }
  [[nodiscard]] VOXHOOD_HD Value value() const { return slot().value(); }
  [[nodiscard]] VOXHOOD_HD HashedPair with_value(const Value& value) const {
    return of(hash, {tag(), value});
  }

  /// The table's order.
  [[nodiscard]] VOXHOOD_HD bool is_before(const HashedPair& other) const {
    return hash != other.hash ? hash < other.hash : tag() < other.tag();
  }
};

template <class Table>
using Payload = HashedPair<Table>::Payload;

template <class Table>
struct HashedPairs {
  std::uint32_t* hashes;
  Payload<Table>* payloads;

  VOXHOOD_HD HashedPair<Table> operator[](std::uint32_t index) const {
    return {hashes[index], payloads[index]};
  }

  VOXHOOD_HD void set(std::uint32_t index, const HashedPair<Table>& pair) const {
    hashes[index] = pair.hash;
    payloads[index] = pair.payload;
  }

  [[nodiscard]] VOXHOOD_HD HashedPairs from(std::uint32_t first) const {
    return {hashes + first, payloads + first};
  }
};

/// Pairs that are grouped by the top bits of their hashes, each group in input order.
template <class Table>
struct HashGroups {
  /// A GPU sorts a group in shared memory. At this mean size, distinct keys fit there with a wide margin.
  static constexpr std::uint32_t kMaxMeanSize = 1280;

  /// See large_groups.cuh.
  static constexpr std::uint32_t kPartPairs = 8192;

  HashedPairs<Table> pairs;
  HashedPairs<Table> spare;  ///< As long as `pairs`.
  std::uint32_t bits;

  /// Each group's first pair, and then the end.
  std::uint32_t* starts;

  /// Reducing a group leaves its size here. A scan turns the sizes into the ranks of the groups' first pairs.
  std::uint32_t* ranks;

  std::uint32_t* part_sizes;

  static std::uint32_t bits_for(std::uint32_t pairs) {
    std::uint32_t bits = 1;
    while (pairs >> bits > kMaxMeanSize) ++bits;
    return bits;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t count() const { return 1U << bits; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t group_of(std::uint32_t hash) const { return hash >> (32 - bits); }
};

}  // namespace voxhood::detail
