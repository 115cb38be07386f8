#include "field/band/measure_cpu.hpp"

#include <algorithm>
#include <array>

#include "voxhood/detail/exec/parallel_for.hpp"

// Without the instruction, each std::fma is a call. The loader picks the version that the processor can run.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__FMA__)
#define VOXHOOD_WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define VOXHOOD_WITH_FMA
#endif

namespace voxhood::detail {
namespace {

using BrickValues = std::array<float, kBlockSize>;

constexpr BrickValues offsets_along(int axis) {
  BrickValues offsets{};
  for (std::uint32_t cell = 0; cell < kBlockSize; ++cell)
    offsets[cell] = static_cast<float>(cell_offset(cell)[axis]);
  return offsets;
}

constexpr std::array<BrickValues, 3> kOffsets{offsets_along(0), offsets_along(1), offsets_along(2)};

VOXHOOD_WITH_FMA void lower_squared_distances(const PlaneTriangle& triangle, std::uint32_t brick,
                                              BrickValues& squared) {
  const PlaneTriangle own = triangle;  // The compiler can tell that no store changes a copy.
  const Floats first = position_in_tile(brick);
  for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
    squared[cell] =
        smaller(squared[cell], own.squared_distance(first.x + kOffsets[0][cell], first.y + kOffsets[1][cell],
                                                    first.z + kOffsets[2][cell]));
  }
}

void merge_block(const BandJob& job, std::uint32_t block, const BrickValues& squared, Facing facing,
                 bool is_alone) {
  std::array<std::int32_t, kBlockSize> steps{};
  std::ranges::transform(squared, steps.begin(), [&](float own) { return job.steps_of(own, facing); });
  if (is_alone) {
    Steps* const stored = job.distances + block;
    for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
      stored[cell] = static_cast<Steps>(BandJob::merged(stored[cell], steps[cell], facing));
    }
    return;
  }
  for (std::uint32_t cell = 0; cell < kBlockSize; cell += 2) {
    std::uint32_t& word = job.words_of(block)[cell / 2];
    BandJob::merge_shared(word, atomic_load(word), steps[cell], steps[cell + 1], facing);
  }
}

void measure_chunk(const BandJob& job, const Chunk& chunk, Facing facing) {
  const BrickKey tile = BrickKey::of_order(chunk.tile);
  std::array<BrickValues, 64> squared;  // NOLINT(*-member-init): a brick is filled when it is first reached.
  std::uint64_t reached = 0;
  for (std::uint32_t next = chunk.first; next < chunk.first + chunk.count; ++next) {
    const TileEntry& entry = job.entries[job.lists[next]];
    if (job.facings[entry.footprint] != facing) continue;
    const PlaneTriangle triangle(job.footprints[entry.footprint].triangle(), tile);
    for_each_cell(entry.bricks & ~reached, [&](std::uint32_t brick) { squared[brick].fill(1); });
    reached |= entry.bricks;
    for_each_cell(entry.bricks,
                  [&](std::uint32_t brick) { lower_squared_distances(triangle, brick, squared[brick]); });
  }
  const BrickTable table(job.table.table);
  for_each_cell(reached, [&](std::uint32_t brick) {
    merge_block(job, table.indexed(tile.child(brick)).first_index, squared[brick], facing,
                chunk.is_whole_list);
  });
}

}  // namespace

void measure(Cpu /*cpu*/, const BandJob& job, Facing facing) {
  if (!job.has_work(facing)) return;
  parallel_for(job.counters->chunks(), 2,
               [&](std::size_t index) { measure_chunk(job, job.chunks[index], facing); });
}

void find_nearest(Cpu /*cpu*/, const NearestJob& job) {
  constexpr std::size_t kEntriesPerChunk = 128;
  const BrickTable table(job.table.table);
  parallel_for(job.limit(), kEntriesPerChunk, [&](std::size_t index) {
    const TileEntry& entry = job.entries[index];
    if (entry.bricks == 0) return;
    const BrickKey tile = job.tile_of(entry);
    const PlaneTriangle triangle(job.footprints[entry.footprint].triangle(), tile);
    for_each_cell(entry.bricks, [&](std::uint32_t brick) {
      BrickValues squared{};
      squared.fill(1);
      lower_squared_distances(triangle, brick, squared);
      const std::uint32_t block = table.indexed(tile.child(brick)).first_index;
      for (std::uint32_t cell = 0; cell < kBlockSize; ++cell)
        job.bid(entry.footprint, block + cell, squared[cell]);
    });
  });
}

}  // namespace voxhood::detail
