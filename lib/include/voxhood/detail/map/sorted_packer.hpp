// Packs a map's input once it is sorted by hash; see detail/table/packing.hpp. The first item of each stretch
// of equal hashes stands for all of its keys. It reduces their values in input order, so the result is the
// same on every run, whatever the reduction.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/map/table.hpp"
#include "voxhood/detail/table/packing.hpp"

namespace voxhood::detail {

/// What is sorted along with each hash: the value, and the key unless the hash determines it.
template <class Table>
using Payload = std::conditional_t<Table::kStoresHashes, typename Table::ValueType, typename Table::Slot>;

/// Serves as both the job and the packer that packing.hpp describes.
template <class Table, class Reduce>
struct SortedPacker {
  using Slot = Table::Slot;

  /// Packing fails if more keys than this share a hash, because they would take quadratic time.
  static constexpr std::uint32_t kMaxKeysOfHash = 32;

  struct Item {
    std::uint32_t hash;
    bool is_first;  ///< Of its hash.
  };

  Table table;
  Reduce reduce;
  const std::uint32_t* hashes;
  const Payload<Table>* payloads;
  std::uint32_t count;
  std::uint32_t* tile_starts;  ///< One more than there are tiles.
  void* tile_states;
  std::uint32_t tiles;

  VOXHOOD_HD static bool can_pack() { return true; }
  [[nodiscard]] VOXHOOD_HD const SortedPacker& packer() const { return *this; }
  VOXHOOD_HD static void add_weight(std::uint32_t /*weight*/) {}

  VOXHOOD_HD void end_packing(Run all) const {
    table.state->packed_entries = all.count;
    table.state->packed_end = all.end;
  }

  [[nodiscard]] VOXHOOD_HD TableWriter<Slot> writer() const {
    return {table.shape, table.guide, table.slots, table.slot_count};
  }

  /// Must have run for every tile, and one more, before packing.
  VOXHOOD_HD void find_tile_start(std::uint32_t tile) const {
    const std::uint32_t bucket = writer().tile_buckets(tile, tiles).begin;
    tile_starts[tile] = partition_point(
        count, [&](std::uint32_t source) { return table.shape.bucket_of(hashes[source]) < bucket; });
  }

  [[nodiscard]] VOXHOOD_HD IndexRange sources(std::uint32_t tile, IndexRange /*buckets*/) const {
    return {tile_starts[tile], tile_starts[tile + 1]};
  }

  [[nodiscard]] VOXHOOD_HD Item load(std::uint32_t source) const {
    const std::uint32_t hash = load_constant(hashes + source);
    return {hash, source == 0 || load_constant(hashes + source - 1) != hash};
  }

  VOXHOOD_HD static std::uint32_t hash_of(const Item& item) { return item.hash; }

  [[nodiscard]] VOXHOOD_HD std::uint32_t entries_of(const Item& item,
                                                    [[maybe_unused]] std::uint32_t source) const {
    if (!item.is_first) return 0;
    if constexpr (Table::kStoresHashes) {
      return Table::is_aside(item.hash) ? 0 : 1;
    } else {
      std::uint32_t entries = 0;
      for_each_entry(item.hash, source, [&](const Slot& entry) { entries += entry.is_empty() ? 0U : 1U; });
      return entries;
    }
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t place(const Item& item, std::uint32_t source,
                                               const BucketTally& tally, const Tile& tile) const {
    if (!item.is_first) return 0;
    // This check comes first because it bounds the loop in entries_ahead.
    const bool is_crowded =
        tally.first_slot + tally.count > table.shape.home_of(item.hash) + table.longest_probe + 1;
    if (is_crowded) fail();
    const bool has_no_duplicates = tile.entries == tile.sources.size();
    std::uint32_t rank = has_no_duplicates || is_crowded
                             ? source - tile.sources.begin - (tally.entries_before - tile.entries_before)
                             : entries_ahead(item.hash, source);
    for_each_entry(item.hash, source, [&](const Slot& entry) {
      if (entry.is_empty()) {
        table.put_aside(entry.value());
      } else if (!is_crowded) {
        writer().put(tally, rank++, entry);
      }
    });
    return 0;
  }

 private:
  VOXHOOD_HD void fail() const {
    if (atomic_load(table.state->packing_failed) == 0) atomic_max(table.state->packing_failed, 1U);
  }

  [[nodiscard]] VOXHOOD_HD Slot slot_at([[maybe_unused]] std::uint32_t hash, std::uint32_t source) const {
    if constexpr (Table::kStoresHashes) {
      return {hash, load_constant<Caching::once>(payloads + source)};
    } else {
      return load_constant(payloads + source);
    }
  }

  [[nodiscard]] VOXHOOD_HD bool has_hash(std::uint32_t source, std::uint32_t hash) const {
    return source < count && load_constant(hashes + source) == hash;
  }

  /// The entries that the bucket has before this hash.
  [[nodiscard]] VOXHOOD_HD std::uint32_t entries_ahead(std::uint32_t hash, std::uint32_t source) const {
    const std::uint32_t bucket = table.shape.bucket_of(hash);
    std::uint32_t entries = 0;
    while (source > 0 && table.shape.bucket_of(hashes[source - 1]) == bucket) {
      const std::uint32_t earlier = hashes[--source];
      // Duplicates may run to millions, so find where they start by galloping.
      std::uint32_t stride = 1;
      while (stride <= source && hashes[source - stride] == earlier) stride *= 2;
      source -= partition_point(smaller(stride - 1, source),
                                [&](std::uint32_t back) { return hashes[source - 1 - back] == earlier; });
      entries += entries_of({earlier, true}, source);
    }
    return entries;
  }

  /// Visits the reduced entry of each key with this hash, in the order of the keys.
  template <class Visit>
  VOXHOOD_HD void for_each_entry(std::uint32_t hash, std::uint32_t first, Visit visit) const {
    Slot done;
    for (std::uint32_t keys = 0; keys < kMaxKeysOfHash; ++keys) {
      Slot least;
      bool has_least = false;
      bool has_more = false;
      std::uint32_t source = first;
      do {
        const Slot item = slot_at(hash, source);
        if (keys > 0 && !(done.tag() < item.tag())) continue;
        if (has_least && item.tag() == least.tag()) {
          least = {item.tag(), reduce(least.value(), item.value())};
          continue;
        }
        has_more = has_least;
        if (!has_least || item.tag() < least.tag()) least = item;
        has_least = true;
      } while (has_hash(++source, hash));
      visit(least);
      if (!has_more) return;
      done = least;
    }
    fail();
  }
};

}  // namespace voxhood::detail
