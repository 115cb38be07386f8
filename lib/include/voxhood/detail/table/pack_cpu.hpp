#pragma once

#include <array>
#include <cstddef>
#include <numeric>

#include "voxhood/detail/exec/on_backend.hpp"
#include "voxhood/detail/exec/parallel_for.hpp"
#include "voxhood/detail/table/packing.hpp"

namespace voxhood::detail {

/// One tile, tallied on construction.
template <class Packer>
class HostTile {
 public:
  HostTile(const Packer& packer, std::uint32_t index, std::uint32_t tiles)
      : packer_(packer), buckets_(packer.writer().tile_buckets(index, tiles)) {
    if (buckets_.size() > 0) sources_ = packer_.sources(index, buckets_);
    for_each_item([&](const auto& item, std::uint32_t source, BucketTally& tally) {
      const std::uint32_t entries = packer_.entries_of(item, source);
      tally.count += entries;
      tally.parts |= packer_.writer().shape.guide_bit(packer_.hash_of(item)) * smaller(entries, 1U);
    });
  }

  [[nodiscard]] Run run() const {
    Run all{};
    for (std::uint32_t bucket = 0; bucket < buckets_.size(); ++bucket) all = extended(all, bucket);
    return all;
  }

  /// Returns the tile's weight.
  std::uint32_t write(Run before) {
    if (buckets_.size() == 0) return 0;
    const auto writer = packer_.writer();
    const std::uint32_t first_slot = before.end;
    for (std::uint32_t bucket = 0; bucket < buckets_.size(); ++bucket) {
      writer.open_bucket(buckets_.begin + bucket, before, tallies_[bucket], /*writes_gap=*/false);
      before = extended(before, bucket);
    }
    // To empty all slots up to the last home costs less than to find the gaps.
    const std::uint32_t last_home = (buckets_.end - 1) * writer.shape.bucket_slots;
    for (std::uint32_t slot = first_slot; slot < last_home; ++slot) writer.slots[slot] = {};
    const Tile tile = Tile::of(buckets_, sources_, tallies_.data());
    std::uint32_t weight = 0;
    for_each_item([&, this](const auto& item, std::uint32_t source, BucketTally& tally) {
      weight += packer_.place(item, source, tally, tile);
    });
    if constexpr (SortingPacker<Packer>) {
      if (packer_.sorts_afterwards()) {
        for (std::uint32_t bucket = 0; bucket < buckets_.size(); ++bucket) {
          packer_.sort_bucket(tallies_[bucket]);
        }
      }
    }
    return weight;
  }

 private:
  template <class Visit>
  void for_each_item(Visit visit) {
    for (std::uint32_t source = sources_.begin; source < sources_.end; ++source) {
      const auto item = packer_.load(source);
      const std::uint32_t bucket = packer_.writer().shape.bucket_of(packer_.hash_of(item)) - buckets_.begin;
      if (bucket < buckets_.size()) visit(item, source, tallies_[bucket]);
    }
  }

  /// A branch on the gaps could not be predicted, so this first lists the other sources without one.
  template <class Visit>
    requires PackerWithGaps<Packer>
  void for_each_item(Visit visit) {
    constexpr std::uint32_t kStretch = 256;
    const TableShape shape = packer_.writer().shape;
    const IndexRange buckets = buckets_;
    std::array<std::uint32_t, kStretch> listed{};
    for (IndexRange left = sources_; left.begin < left.end;) {
      std::uint32_t count = 0;
      for (const std::uint32_t end = left.begin + smaller(left.size(), kStretch); left.begin < end;
           ++left.begin) {
        listed[count] = left.begin;
        count += shape.bucket_of(packer_.hash_of(packer_.load(left.begin))) - buckets.begin < buckets.size()
                     ? 1U
                     : 0U;
      }
      for (std::uint32_t next = 0; next < count; ++next) {
        const auto item = packer_.load(listed[next]);
        visit(item, listed[next], tallies_[shape.bucket_of(packer_.hash_of(item)) - buckets.begin]);
      }
    }
  }

  [[nodiscard]] Run extended(Run before, std::uint32_t bucket) const {
    return JoinRuns{}(before, packer_.writer().run_of(buckets_.begin + bucket, tallies_[bucket]));
  }

  Packer packer_;
  IndexRange buckets_;
  IndexRange sources_{};
  std::array<BucketTally, kMaxTileBuckets> tallies_{};
};

inline std::size_t tile_state_bytes(Cpu /*cpu*/, std::uint32_t tiles) { return tiles * sizeof(Run); }

template <class Job>
void pack(Cpu /*cpu*/, const Job& job) {
  if (!job.can_pack()) return;
  constexpr std::size_t kChunkTiles = 4;
  const auto packer = job.packer();
  const auto tile_at = [&](std::size_t index) {
    return HostTile(packer, static_cast<std::uint32_t>(index), job.tiles);
  };
  auto* const runs = static_cast<Run*>(job.tile_states);
  parallel_for(job.tiles, kChunkTiles, [&](std::size_t index) { runs[index] = tile_at(index).run(); });
  std::partial_sum(runs, runs + job.tiles, runs, JoinRuns{});
  parallel_for(job.tiles, kChunkTiles, [&](std::size_t index) {
    job.add_weight(tile_at(index).write(index == 0 ? Run{} : runs[index - 1]));
  });
  job.end_packing(runs[job.tiles - 1]);
}

}  // namespace voxhood::detail
