// Writes a whole table from two sorted sources of distinct keys: a batch's list, and the entries that stay.
// See detail/table/packing.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/map/residents.hpp"
#include "voxhood/detail/table/pack.hpp"

namespace voxhood::detail {

/// Where a tile starts in each source.
struct TileStart {
  std::uint32_t listed;
  std::uint32_t resident;
};

/// The packer of one tile. Its items are the tile's part of the list, and then its residents.
template <class Table>
struct MergingPacker {
  using Slot = Table::Slot;

  Table table;
  HashedPairs<Table> listed;
  HashedPairs<Table> residents;
  const TileStart* tile_starts;
  std::uint32_t* is_crowded;
  TileStart begin{};
  TileStart end{};

  [[nodiscard]] VOXHOOD_HD TableWriter<Slot> writer() const {
    return {table.shape, table.guide, table.slots, table.slot_count};
  }

  VOXHOOD_HD IndexRange sources(std::uint32_t tile, IndexRange /*buckets*/) {
    begin = tile_starts[tile];
    end = tile_starts[tile + 1];
    return {begin.listed, end.listed + end.resident - begin.resident};
  }

  [[nodiscard]] VOXHOOD_HD bool is_sparse(IndexRange buckets) const {
    const std::uint32_t entries = end.listed - begin.listed + end.resident - begin.resident;
    return entries < buckets.size() * table.shape.bucket_slots * 4 / 5;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t load(std::uint32_t source) const {
    return load_constant(source < end.listed ? listed.hashes + source
                                             : residents.hashes + resident_at(source));
  }

  VOXHOOD_HD static std::uint32_t hash_of(std::uint32_t hash) { return hash; }
  VOXHOOD_HD static std::uint32_t entries_of(std::uint32_t /*hash*/, std::uint32_t /*source*/) { return 1; }

  [[nodiscard]] VOXHOOD_HD std::uint32_t place(std::uint32_t hash, std::uint32_t source,
                                               const BucketTally& tally, const Tile& /*tile*/) const {
    if (tally.first_slot + tally.count > table.shape.home_of(hash) + table.longest_probe + 1) {
      if (atomic_load(*is_crowded) == 0) atomic_store(*is_crowded, 1U);
      return 0;
    }
    const bool is_listed = source < end.listed;
    const std::uint32_t own = is_listed ? source : resident_at(source);
    const HashedPair<Table> pair{
        hash, load_constant<Caching::once>((is_listed ? listed.payloads : residents.payloads) + own)};

    // Its rank among all entries lies within its bucket's, which leaves few of the other source to search.
    const HashedPairs<Table> others = is_listed ? residents : listed;
    const std::uint32_t first =
        larger(is_listed ? begin.resident : begin.listed, larger(tally.entries_before, own) - own);
    const std::uint32_t last =
        smaller(is_listed ? end.resident : end.listed, tally.entries_before + tally.count - 1 - own);
    const std::uint32_t others_before =
        first + partition_point(last - first, [&](std::uint32_t step) {
          return others.hashes[first + step] <= hash && others[first + step].is_before(pair);
        });
    writer().put(tally, own + others_before - tally.entries_before, pair.slot());
    return 0;
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t resident_at(std::uint32_t source) const {
    return source - end.listed + begin.resident;
  }
};

enum class RepackSources : std::uint8_t {
  both,
  residents,  ///< For an erase.

  /// Restores the table if packing both has failed.
  residents_if_crowded,
};

/// The job that packing.hpp describes. As a step, it completes the table afterwards.
template <class Table>
struct RepackJob {
  static constexpr std::uint32_t kTileSlots = 2048;

  Table table;
  KeyList<Table> list;
  RepackSources sources;
  TileStart* tile_starts;  ///< One more than there are tiles.
  void* tile_states;
  std::uint32_t tiles = tiles_of(table);

  static std::uint32_t tiles_of(const Table& table) {
    return divide_up(table.shape.buckets, smaller(kTileSlots / table.shape.bucket_slots, kMaxTileBuckets));
  }

  [[nodiscard]] VOXHOOD_HD bool can_pack() const {
    return list.state->route == BatchRoute::repack &&
           (sources != RepackSources::residents_if_crowded || list.state->is_crowded != 0);
  }

  [[nodiscard]] VOXHOOD_HD MergingPacker<Table> packer() const {
    return {table, list.pairs(), residents_of(list, sources == RepackSources::residents), tile_starts,
            &list.state->is_crowded};
  }

  VOXHOOD_HD static void add_weight(std::uint32_t /*weight*/) {}
  VOXHOOD_HD void end_packing(Run all) const { list.state->packed_end = all.end; }

  /// Must have run for every tile, and one more, before packing.
  VOXHOOD_HD void find_tile_start(std::uint32_t tile) const {
    if (!can_pack()) return;
    const MergingPacker<Table> all = packer();
    const std::uint32_t bucket = all.writer().tile_buckets(tile, tiles).begin;
    const auto start_in = [&, this](const std::uint32_t* hashes, IndexRange range) {
      return range.begin + partition_point(range.size(), [&, this](std::uint32_t step) {
               return table.shape.bucket_of(hashes[range.begin + step]) < bucket;
             });
    };
    tile_starts[tile] = {start_in(all.listed.hashes, listed_around(bucket)),
                         start_in(all.residents.hashes, {0, list.state->residents})};
  }

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return can_pack() ? table.slot_count - end() : 0; }

  /// Empties the slots after the last entry. After a failure, that is all of them.
  VOXHOOD_HD void operator()(std::size_t index) const {
    table.slots[end() + index] = {};
    if (has_failed() && index < table.shape.buckets) table.guide[index] = 0;
    if (index == 0) {
      table.state->size = table.state->has_aside + (has_failed() ? 0 : listed() + list.state->residents);
    }
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t listed() const {
    return sources == RepackSources::both ? list.size() : 0;
  }

  /// The part of the list in which a bucket starts. A list that was taken whole still has its groups' ranks.
  [[nodiscard]] VOXHOOD_HD IndexRange listed_around(std::uint32_t bucket) const {
    if (listed() == 0 || listed() != list.state->listed || bucket == table.shape.buckets) {
      return {0, listed()};
    }
    const auto first_hash = static_cast<std::uint32_t>(
        divide_up<std::uint64_t>(std::uint64_t{bucket} << 32, table.shape.buckets));
    const std::uint32_t group = list.groups.group_of(first_hash);
    return {list.groups.ranks[group], list.groups.ranks[group + 1]};
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t end() const { return has_failed() ? 0 : list.state->packed_end; }

  [[nodiscard]] VOXHOOD_HD bool has_failed() const {
    return sources == RepackSources::both && list.state->is_crowded != 0;
  }
};

template <class Job>
void find_tile_starts(Cpu /*cpu*/, const Job& job) {
  parallel_for(job.tiles + 1, 256,
               [&](std::size_t tile) { job.find_tile_start(static_cast<std::uint32_t>(tile)); });
}

#ifdef __CUDACC__
template <class Job>
__global__ void start_tiles_kernel(const Job job) {
  gpu::await_earlier_kernels();
  gpu::admit_next_kernel();
  gpu::reset_tile_states(job);
  if (gpu::thread_index() <= job.tiles) job.find_tile_start(gpu::thread_index());
}

template <class Job>
void find_tile_starts(Gpu on, const Job& job) {
  constexpr std::uint32_t kThreads = 64;
  gpu::launch<gpu::Start::early>("find the tiles", start_tiles_kernel<Job>,
                                 {job.tiles / kThreads + 1, kThreads}, on.stream, job);
}
#endif

/// If the entries would crowd, it leaves the table empty, and sets BatchState::is_crowded.
template <class On, class Table>
void repack(On on, const RepackJob<Table>& job) {
  find_tile_starts(on, job);
  pack(on, job);
  for_each(on, job.table.slot_count, job);
}

}  // namespace voxhood::detail
