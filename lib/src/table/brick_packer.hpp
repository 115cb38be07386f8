// Packs a scratch table of bricks; see voxhood/detail/table/packing.hpp. It leaves out those whose mask is
// zero.
#pragma once

#include <cstdint>

#include "table/scratch_table.hpp"
#include "table/table_limits.hpp"
#include "voxhood/detail/table/packing.hpp"

namespace voxhood::detail {

/// The number of tiles follows the capacity, which the host knows; their size follows the bricks.
inline std::uint32_t tile_count(const TableLimits& limits) {
  // A small table gets smaller tiles, which keep more of the machine busy.
  constexpr std::uint32_t kEnoughTiles = 256;
  const std::uint32_t fewest = larger(divide_up(limits.max_buckets(), kMaxTileBuckets), 1U);
  return larger(fewest, smaller(4 * fewest, kEnoughTiles));
}

class BrickPacker {
 public:
  static constexpr bool kSourcesHaveGaps = true;

  /// For 1 to limits.capacity bricks, the spare ones included.
  VOXHOOD_HD BrickPacker(const ScratchTable& scratch, std::uint32_t bricks, const TableLimits& limits,
                         TableHeader* table)
      : scratch_(scratch),
        writer_(writer_for(limits.buckets_for(bricks), limits, table)),
        bucket_hashes_(~0U / buckets()),
        is_sparse_(scratch.home_of(bucket_hashes_) > kMaxSearchedSlots) {}

  [[nodiscard]] VOXHOOD_HD const TableWriter<BrickSlot>& writer() const { return writer_; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t buckets() const { return writer_.shape.buckets; }

  [[nodiscard]] VOXHOOD_HD IndexRange sources(std::uint32_t /*tile*/, IndexRange tile_buckets) const {
    std::uint32_t end = scratch_.home_of(hash_at(tile_buckets.end));
    while (!scratch_.slots()[end].is_empty()) ++end;
    return {scratch_.home_of(hash_at(tile_buckets.begin)), end};
  }

  [[nodiscard]] VOXHOOD_HD BrickSlot load(std::uint32_t source) const {
    return load_constant(scratch_.slots() + source);
  }
  VOXHOOD_HD static std::uint32_t hash_of(const BrickSlot& item) { return hash_in(item.order); }
  VOXHOOD_HD static std::uint32_t entries_of(const BrickSlot& item, std::uint32_t /*source*/) {
    return item.mask == 0 ? 0 : 1;
  }

  /// Returns the brick's voxels.
  [[nodiscard]] VOXHOOD_HD std::uint32_t place(const BrickSlot& item, std::uint32_t /*source*/,
                                               BucketTally& tally, const Tile& /*tile*/) const {
    if (item.mask == 0) return 0;
    if (sorts_afterwards()) {
      const std::uint32_t slot = atomic_add(tally.first_slot, 1U);
      if (slot < writer_.slot_capacity) writer_.slots[slot] = item;
    } else {
      writer_.put(tally, rank_in_bucket(item.order, tally), item);
    }
    return count_bits(item.voxel_mask());
  }

  /// Far below its capacity, a bucket's entries lie too far apart for each to search for the others.
  [[nodiscard]] VOXHOOD_HD bool sorts_afterwards() const { return is_sparse_; }

  /// Placing has moved the tally's first slot to the bucket's end.
  VOXHOOD_HD void sort_bucket(const BucketTally& tally) const {
    BrickSlot* const slots = writer_.slots;
    const std::uint32_t first = tally.first_slot - tally.count;
    const std::uint32_t end = smaller(tally.first_slot, writer_.slot_capacity);
    for (std::uint32_t next = first + 1; next < end; ++next) {
      const BrickSlot entry = slots[next];
      std::uint32_t slot = next;
      for (; slot > first && slots[slot - 1].order > entry.order; --slot) slots[slot] = slots[slot - 1];
      slots[slot] = entry;
    }
  }

  /// Ends the table after the run of all buckets. Returns its slot count, which may exceed the allocated
  /// slots.
  [[nodiscard]] VOXHOOD_HD std::uint32_t close(Run all, std::uint32_t tail_slots) const {
    const std::uint32_t slots = larger(all.end + 1, buckets() * kBucketSlots + tail_slots);
    for (std::uint32_t slot = all.end; slot < smaller(slots, writer_.slot_capacity); ++slot) {
      writer_.slots[slot] = {};
    }
    for (std::uint32_t word = buckets(); word < padded_guide_words(buckets()); ++word) {
      writer_.guide[word] = 0;
    }
    return slots;
  }

 private:
  static constexpr std::uint32_t kMaxSearchedSlots = 32;

  VOXHOOD_HD static TableWriter<BrickSlot> writer_for(std::uint32_t buckets, const TableLimits& limits,
                                                      TableHeader* table) {
    auto* const guide = reinterpret_cast<std::uint32_t*>(table + 1);
    return {{buckets, kBucketSlots},
            guide,
            reinterpret_cast<BrickSlot*>(guide + padded_guide_words(buckets)),
            limits.max_slots()};
  }

  /// A hash that is >= every hash of the earlier buckets, and <= every hash from this bucket on.
  [[nodiscard]] VOXHOOD_HD std::uint32_t hash_at(std::uint32_t bucket) const {
    return bucket == buckets() ? ~0U : static_cast<std::uint32_t>((std::uint64_t{bucket} << 32) / buckets());
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t rank_in_bucket(Order order, const BucketTally& tally) const {
    const TableShape& shape = writer_.shape;
    const std::uint32_t hash = hash_in(order);
    if (count_bits(tally.parts) == tally.count) return count_bits(tally.parts & (shape.guide_bit(hash) - 1));
    // Some entries share a guide bit, so compare with all of the bucket's.
    const BrickSlot* next = scratch_.slots() + scratch_.home_of(hash - smaller(hash, bucket_hashes_));
    std::uint32_t rank = 0;
    for (std::uint32_t seen = 0; seen < tally.count; ++next) {
      const Order other = next->order;
      if (next->mask == 0 || shape.bucket_of(hash_in(other)) != shape.bucket_of(hash)) continue;
      ++seen;
      rank += other < order ? 1 : 0;
    }
    return rank;
  }

  ScratchTable scratch_;
  TableWriter<BrickSlot> writer_;
  std::uint32_t bucket_hashes_;  ///< No two hashes of a bucket differ by more.
  bool is_sparse_;
};

}  // namespace voxhood::detail
