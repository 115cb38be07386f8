// Builds a Robin Hood table without displacing anything: bucket counts and one max-plus scan give every
// entry's final slot. The source is an array of items in which those of a range of buckets lie together.
// The buckets are split into tiles. For each, both back ends
//   1. tally the tile's items by bucket,
//   2. scan the buckets' runs, with the carry from earlier tiles, and open the buckets,
//   3. place the items.
//
// They take a job with:
//   tiles, tile_states          how many tiles there are, and scratch for their scan
//   can_pack(), packer()        evaluated on the back end, where the counts are
//   end_packing(run), add_weight(sum)   to take the run of all buckets, and the sums of what place returns
// and its packer has:
//   writer()                    the table
//   sources(index, buckets)     the items of a tile, perhaps among others. Each tile has its own copy of the
//                               packer, and calls this first.
//   load(source), hash_of(item), entries_of(item, source)   an item may stand for no entry
//   place(item, source, tally, tile)
//   is_sparse(buckets)          optional: whether the tile has many gaps
//   kSourcesHaveGaps            only if many of the sources are empty
//   sorts_afterwards(), sort_bucket(tally)   only if it may place a bucket's entries as they arrive
#pragma once

#include <cstdint>

#include "voxhood/detail/table/robin_hood.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kMaxTileBuckets = 512;

/// A run of consecutive buckets: how many entries it holds, and the first free slot after it if no earlier
/// entries push it.
struct alignas(8) Run {
  std::uint32_t count;
  std::uint32_t end;
};

/// Associative, with Run{} as its identity.
struct JoinRuns {
  VOXHOOD_HD constexpr Run operator()(Run before, Run after) const {
    return {before.count + after.count, larger(before.end + after.count, after.end)};
  }
};

struct alignas(16) BucketTally {
  std::uint32_t count;
  std::uint32_t parts;  ///< The entries' guide bits.
  std::uint32_t first_slot;
  std::uint32_t entries_before;  ///< In all earlier buckets.
};

template <class Packer>
concept SortingPacker = requires(Packer packer, BucketTally tally) { packer.sort_bucket(tally); };

template <class Packer>
concept PackerWithGaps = Packer::kSourcesHaveGaps;

struct IndexRange {
  std::uint32_t begin;
  std::uint32_t end;

  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t size() const { return end - begin; }
};

/// A tile whose buckets are open.
struct Tile {
  IndexRange buckets;
  IndexRange sources;
  std::uint32_t entries_before;
  std::uint32_t entries;

  VOXHOOD_HD static Tile of(IndexRange buckets, IndexRange sources, const BucketTally* tallies) {
    const BucketTally& last = tallies[buckets.size() - 1];
    return {buckets, sources, tallies[0].entries_before,
            last.entries_before + last.count - tallies[0].entries_before};
  }
};

template <class Slot>
struct TableWriter {
  TableShape shape;
  std::uint32_t* guide;
  Slot* slots;
  std::uint32_t slot_capacity;

  /// Empty for tiles past the last bucket. There must be enough tiles that none exceeds kMaxTileBuckets.
  [[nodiscard]] VOXHOOD_HD IndexRange tile_buckets(std::uint32_t tile, std::uint32_t tiles) const {
    const std::uint32_t size = divide_up(shape.buckets, tiles);
    return {smaller(tile * size, shape.buckets), smaller(tile * size + size, shape.buckets)};
  }

  [[nodiscard]] VOXHOOD_HD Run run_of(std::uint32_t bucket, const BucketTally& tally) const {
    return {tally.count, bucket * shape.bucket_slots + tally.count};
  }

  /// Settles where a bucket starts, and writes its guide word and the gap before it.
  VOXHOOD_HD void open_bucket(std::uint32_t bucket, Run before, BucketTally& tally,
                              bool writes_gap = true) const {
    const std::uint32_t home = bucket * shape.bucket_slots;
    tally.first_slot = larger(home, before.end);
    tally.entries_before = before.count;
    guide[bucket] = guide_word(tally.first_slot - home, tally.parts);
    for (std::uint32_t slot = before.end; writes_gap && slot < home; ++slot) slots[slot] = Slot{};
  }

  /// Drops an entry that is pushed past the last slot. The run of all buckets reveals that overflow.
  VOXHOOD_HD void put(const BucketTally& tally, std::uint32_t rank, const Slot& entry) const {
    if (tally.first_slot + rank < slot_capacity) slots[tally.first_slot + rank] = entry;
  }
};

}  // namespace voxhood::detail
