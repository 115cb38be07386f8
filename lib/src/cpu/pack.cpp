#include <array>
#include <numeric>

#include "cpu/jobs.hpp"
#include "voxelize/build_job.hpp"

namespace voxhood::detail::cpu {
namespace {

/// One tile, tallied on construction.
class Tile {
 public:
  Tile(const BuildJob& job, std::uint32_t index)
      : scratch_(job.scratch.slots()),
        packer_(job.packer()),
        buckets_(packer_.tile_buckets(index, job.tiles)),
        sources_(packer_.scratch_range(buckets_)) {
    for_each_entry([&](const BrickSlot& entry, BucketTally& tally) {
      ++tally.count;
      tally.parts |= guide_bit(entry.order, packer_.buckets());
    });
  }

  [[nodiscard]] Run run() const {
    Run all{};
    for (std::uint32_t bucket = 0; bucket < buckets_.size(); ++bucket) all = extended(all, bucket);
    return all;
  }

  /// Returns how many voxels it wrote.
  std::uint64_t write(Run before) {
    for (std::uint32_t bucket = 0; bucket < buckets_.size(); ++bucket) {
      packer_.open_bucket(buckets_.begin + bucket, before, tallies_[bucket]);
      before = extended(before, bucket);
    }
    std::uint64_t voxels = 0;
    for_each_entry([&](const BrickSlot& entry, const BucketTally& tally) {
      packer_.place(entry, tally);
      voxels += count_bits(entry.voxel_mask());
    });
    return voxels;
  }

 private:
  template <class Visit>
  void for_each_entry(Visit visit) {
    for (std::uint32_t source = sources_.begin; source < sources_.end; ++source) {
      const std::uint32_t bucket = packer_.bucket_in(buckets_, scratch_[source].order);
      if (bucket < buckets_.size()) visit(scratch_[source], tallies_[bucket]);
    }
  }

  [[nodiscard]] Run extended(Run before, std::uint32_t bucket) const {
    return JoinRuns{}(before, Run::of_bucket(buckets_.begin + bucket, tallies_[bucket].count));
  }

  const BrickSlot* scratch_;
  Packer packer_;
  IndexRange buckets_;
  IndexRange sources_;
  std::array<BucketTally, kTileBuckets> tallies_{};
};

}  // namespace

void pack(const BuildJob& job) {
  auto* const runs = static_cast<Run*>(job.tile_states);
#pragma omp parallel for schedule(static)
  for (std::uint32_t tile = 0; tile < job.tiles; ++tile) runs[tile] = Tile(job, tile).run();

  std::partial_sum(runs, runs + job.tiles, runs, JoinRuns{});

  std::uint64_t voxels = 0;
#pragma omp parallel for schedule(static) reduction(+ : voxels)
  for (std::uint32_t tile = 0; tile < job.tiles; ++tile) {
    voxels += Tile(job, tile).write(tile == 0 ? Run{} : runs[tile - 1]);
  }
  job.counters->voxels = voxels;
  job.counters->all_buckets = runs[job.tiles - 1];
}

}  // namespace voxhood::detail::cpu
