// Packs a scratch table into a Robin Hood table without displacing anything: bucket counts and one
// max-plus scan give every entry's final slot. The buckets are split into tiles. For each tile a back end
//   1. tallies the entries of scratch_range() by bucket,
//   2. scans the buckets' runs, with the carry from earlier tiles, and calls open_bucket,
//   3. calls place for each entry.
#pragma once

#include <cstdint>

#include "table/scratch_table.hpp"
#include "table/table_room.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kTileBuckets = 1024 / kBucketSlots;

/// Consecutive buckets: how many entries they hold, and the first free slot after them if nothing pushes.
struct alignas(8) Run {
  std::uint32_t count;
  std::uint32_t end;

  VOXHOOD_HD static constexpr Run of_bucket(std::uint32_t bucket, std::uint32_t entries) {
    return {entries, bucket * kBucketSlots + entries};
  }
};

/// Associative, with Run{} as its identity.
struct JoinRuns {
  VOXHOOD_HD constexpr Run operator()(Run before, Run after) const {
    return {before.count + after.count, larger(before.end + after.count, after.end)};
  }
};

struct BucketTally {
  std::uint32_t count;
  std::uint32_t parts;  ///< The entries' guide bits.
  std::uint32_t first_slot;
};

struct IndexRange {
  std::uint32_t begin;
  std::uint32_t end;

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t size() const { return end - begin; }
};

/// The number of tiles follows the capacity, which the host knows; their size follows the bricks.
inline std::uint32_t tile_count(const TableRoom& room) {
  return larger(divide_up(room.most_buckets(), kTileBuckets), 1U);
}

class Packer {
 public:
  /// For 1 to room.capacity bricks.
  VOXHOOD_HD Packer(const ScratchTable& scratch, std::uint32_t bricks, const TableRoom& room,
                    TableHeader* table)
      : scratch_(scratch),
        buckets_(room.buckets_for(bricks)),
        slot_room_(room.most_slots()),
        bucket_hashes_(~0U / buckets_),
        guide_(reinterpret_cast<std::uint32_t*>(table + 1)),
        slots_(reinterpret_cast<BrickSlot*>(guide_ + padded_guide_words(buckets_))) {}

  [[nodiscard]] VOXHOOD_HD std::uint32_t buckets() const { return buckets_; }

  [[nodiscard]] VOXHOOD_HD IndexRange tile_buckets(std::uint32_t tile, std::uint32_t tiles) const {
    const std::uint32_t size = divide_up(buckets_, tiles);
    return {smaller(tile * size, buckets_), smaller(tile * size + size, buckets_)};
  }

  /// Scratch slots that hold all entries of the tile, among some of its neighbours'.
  [[nodiscard]] VOXHOOD_HD IndexRange scratch_range(IndexRange tile) const {
    if (tile.size() == 0) return {};
    std::uint32_t end = scratch_.home_of(hash_at(tile.end));
    while (!scratch_.slots()[end].is_empty()) ++end;
    return {scratch_.home_of(hash_at(tile.begin)), end};
  }

  /// The entry's bucket within the tile; at least tile.size() if it is none of the tile's.
  [[nodiscard]] VOXHOOD_HD std::uint32_t bucket_in(IndexRange tile, Order order) const {
    return order == kEmptyOrder ? ~0U : home_bucket(order, buckets_) - tile.begin;
  }

  /// Settles where a bucket starts, and writes its guide word and the gap before it.
  VOXHOOD_HD void open_bucket(std::uint32_t bucket, Run before, BucketTally& tally) const {
    const std::uint32_t home = bucket * kBucketSlots;
    tally.first_slot = larger(home, before.end);
    guide_[bucket] = guide_word(tally.first_slot - home, tally.parts);
    for (std::uint32_t slot = before.end; slot < home; ++slot) slots_[slot] = {};
  }

  VOXHOOD_HD void place(const BrickSlot& entry, const BucketTally& tally) const {
    const std::uint32_t slot = tally.first_slot + rank_in_bucket(entry.order, tally);
    if (slot < slot_room_) slots_[slot] = entry;
  }

  /// Ends the table after the run of all buckets. Returns its slot count, which may exceed the room.
  [[nodiscard]] VOXHOOD_HD std::uint32_t close(Run all) const {
    const std::uint32_t slots = larger(all.end, buckets_ * kBucketSlots) + 1;
    for (std::uint32_t slot = all.end; slot < smaller(slots, slot_room_); ++slot) slots_[slot] = {};
    for (std::uint32_t word = buckets_; word < padded_guide_words(buckets_); ++word) guide_[word] = 0;
    return slots;
  }

 private:
  /// At least every hash of the buckets before this one, and at most every hash from it on.
  [[nodiscard]] VOXHOOD_HD std::uint32_t hash_at(std::uint32_t bucket) const {
    return bucket == buckets_ ? ~0U : static_cast<std::uint32_t>((std::uint64_t{bucket} << 32) / buckets_);
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t rank_in_bucket(Order order, const BucketTally& tally) const {
    if (count_bits(tally.parts) == tally.count) {
      return count_bits(tally.parts & (guide_bit(order, buckets_) - 1));
    }
    // Some entries share a guide bit, so compare with all of the bucket's.
    const std::uint32_t bucket = home_bucket(order, buckets_);
    const std::uint32_t lowest_hash = hash_in(order) - smaller(hash_in(order), bucket_hashes_);
    const BrickSlot* next = scratch_.slots() + scratch_.home_of(lowest_hash);
    std::uint32_t rank = 0;
    for (std::uint32_t seen = 0; seen < tally.count; ++next) {
      const Order other = next->order;
      if (other == kEmptyOrder || home_bucket(other, buckets_) != bucket) continue;
      ++seen;
      rank += other < order ? 1 : 0;
    }
    return rank;
  }

  ScratchTable scratch_;
  std::uint32_t buckets_;
  std::uint32_t slot_room_;
  std::uint32_t bucket_hashes_;  ///< No two hashes of a bucket differ by more.
  std::uint32_t* guide_;
  BrickSlot* slots_;
};

}  // namespace voxhood::detail
