#include "field/band/measure_cpu.hpp"

#include <algorithm>
#include <array>

#include "field/band/anchors.hpp"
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
  for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
    offsets[cell] = static_cast<float>(cell_offset(cell)[axis]);
  }
  return offsets;
}

constexpr std::array<BrickValues, 3> kOffsets{offsets_along(0), offsets_along(1), offsets_along(2)};

VOXHOOD_WITH_FMA void lower_squared_distances(const PlaneTriangle& triangle, std::uint32_t brick,
                                              BrickValues& squared) {
  const PlaneTriangle own = triangle;  // The compiler can tell that no store changes a copy.
  const Floats first = first_voxel_in_tile(brick);
  for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
    squared[cell] =
        smaller(squared[cell], own.squared_distance(first.x + kOffsets[0][cell], first.y + kOffsets[1][cell],
                                                    first.z + kOffsets[2][cell]));
  }
}

/// A tile's anchors, with an array for each number so that a loop over them vectorises.
struct TileAnchors {
  std::array<BrickValues, 3> positions{};
  BrickValues squared{};
  std::uint64_t known = 0;
};

VOXHOOD_WITH_FMA std::uint64_t hidden_bricks(const PlaneTriangle& triangle, const Whereabouts& whereabouts,
                                             const TileAnchors& anchors) {
  const Floats first = center_in_tile(0);
  std::array<std::uint32_t, 64> is_hidden{};
  for (std::uint32_t brick = 0; brick < 64; ++brick) {
    const Anchor anchor{
        {anchors.positions[0][brick], anchors.positions[1][brick], anchors.positions[2][brick]},
        anchors.squared[brick]};
    const float squared = triangle.squared_distance(
        first.x + 4 * kOffsets[0][brick], first.y + 4 * kOffsets[1][brick], first.z + 4 * kOffsets[2][brick]);
    is_hidden[brick] = anchor.hides(whereabouts, squared) ? 1 : 0;
  }
  std::uint64_t hidden = 0;
  for (std::uint32_t brick = 0; brick < 64; ++brick) hidden |= std::uint64_t{is_hidden[brick]} << brick;
  return hidden;
}

void merge_block(const BandJob& job, std::uint32_t block, const BrickValues& squared, TriangleKind kind,
                 bool is_alone) {
  std::array<std::int32_t, kBlockSize> steps{};
  std::ranges::transform(squared, steps.begin(), [&](float own) { return job.steps_of(own, kind); });
  if (is_alone) {
    Steps* const stored = job.distances + block;
    for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
      stored[cell] = static_cast<Steps>(BandJob::merged(stored[cell], steps[cell], kind));
    }
    return;
  }
  for (std::uint32_t cell = 0; cell < kBlockSize; cell += 2) {
    std::uint32_t& word = job.words_of(block)[cell / 2];
    BandJob::merge_shared(word, atomic_load(word), steps[cell], steps[cell + 1], kind);
  }
}

std::uint32_t block_in(const BandJob& job, const Chunk& chunk, std::uint32_t brick) {
  return BrickTable(job.table.table).indexed(BrickKey::of_order(chunk.tile).child(brick)).first_index;
}

void add_anchors(const BandJob& job, const Chunk& chunk, std::uint64_t bricks, TileAnchors& anchors) {
  for_each_cell(bricks & ~anchors.known, [&](std::uint32_t brick) {
    const Anchor anchor = Anchor::of(job, BrickKey::of_order(chunk.tile), brick, block_in(job, chunk, brick));
    anchors.positions[0][brick] = anchor.position.x;
    anchors.positions[1][brick] = anchor.position.y;
    anchors.positions[2][brick] = anchor.position.z;
    anchors.squared[brick] = anchor.squared;
  });
  anchors.known |= bricks;
}

/// Calls visit(entry, triangle) for a chunk's triangles of one kind, with the entry pruned.
template <class Visit>
void for_each_triangle(const BandJob& job, const Chunk& chunk, TriangleKind kind, Visit visit) {
  const BrickKey tile = BrickKey::of_order(chunk.tile);
  TileAnchors anchors;
  for (std::uint32_t next = chunk.first; next < chunk.first + chunk.count; ++next) {
    TileEntry entry = job.entries[job.lists[next]];
    if (job.kinds[entry.footprint] != kind) continue;
    const Triangle& corners = job.footprints[entry.footprint].triangle();
    const PlaneTriangle triangle(corners, tile);
    if (job.prunes(kind)) {
      add_anchors(job, chunk, entry.bricks, anchors);
      entry.bricks &= ~hidden_bricks(triangle, Whereabouts::of(corners, tile), anchors);
    }
    visit(entry, triangle);
  }
}

void measure_chunk(const BandJob& job, const Chunk& chunk, TriangleKind kind) {
  std::array<BrickValues, 64> squared;  // NOLINT(*-member-init): a brick is filled when it is first reached.
  std::uint64_t reached = 0;
  for_each_triangle(job, chunk, kind, [&](const TileEntry& entry, const PlaneTriangle& triangle) {
    for_each_cell(entry.bricks & ~reached, [&](std::uint32_t brick) { squared[brick].fill(1); });
    reached |= entry.bricks;
    for_each_cell(entry.bricks,
                  [&](std::uint32_t brick) { lower_squared_distances(triangle, brick, squared[brick]); });
  });
  for_each_cell(reached, [&](std::uint32_t brick) {
    merge_block(job, block_in(job, chunk, brick), squared[brick], kind, chunk.is_whole_list);
  });
}

void find_nearest_in(const NearestJob& job, const Chunk& chunk, TriangleKind kind) {
  struct Search {
    std::uint32_t block;
    std::array<Match, kBlockSize> matches;
    std::array<std::uint32_t, kBlockSize> found;
  };
  std::array<Search, 64> searches;  // NOLINT(*-member-init): as above.
  std::uint64_t reached = 0;
  for_each_triangle(job, chunk, kind, [&](const TileEntry& entry, const PlaneTriangle& triangle) {
    for_each_cell(entry.bricks & ~reached, [&](std::uint32_t brick) {
      Search& search = searches[brick];
      search.block = block_in(job, chunk, brick);
      std::transform(job.distances + search.block, job.distances + search.block + kBlockSize,
                     search.matches.begin(), [&](Steps stored) { return job.match_for(stored, kind); });
      search.found.fill(0);
    });
    reached |= entry.bricks;
    const std::uint32_t bid = job.bid_of(entry.footprint, kind);
    for_each_cell(entry.bricks, [&](std::uint32_t brick) {
      BrickValues squared{};
      squared.fill(1);
      lower_squared_distances(triangle, brick, squared);
      Search& search = searches[brick];
      for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
        search.found[cell] = larger(search.found[cell], search.matches[cell].holds(squared[cell]) ? bid : 0);
      }
    });
  });
  for_each_cell(reached, [&](std::uint32_t brick) {
    const Search& search = searches[brick];
    for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
      atomic_max(job.nearest[search.block + cell], search.found[cell]);
    }
  });
}

template <class Work>
void for_each_chunk(const BandJob& job, TriangleKind kind, Work work) {
  if (job.has_work(kind)) {
    parallel_for(job.counters->chunks(), 2, [&](std::size_t index) { work(job.chunks[index]); });
  }
}

}  // namespace

void measure(Cpu /*cpu*/, const BandJob& job, TriangleKind kind) {
  for_each_chunk(job, kind, [&](const Chunk& chunk) { measure_chunk(job, chunk, kind); });
}

void find_nearest(Cpu /*cpu*/, const NearestJob& job, TriangleKind kind) {
  for_each_chunk(job, kind, [&](const Chunk& chunk) { find_nearest_in(job, chunk, kind); });
}

}  // namespace voxhood::detail
