#include "field/band/measure_cpu.hpp"

#include <algorithm>
#include <array>

#include "field/band/band_vectors.hpp"
#include "table/find_cpu.hpp"
#include "voxhood/detail/exec/parallel_for.hpp"

// Without the instruction, each std::fma is a call. The loader picks the version that the processor can run.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__FMA__)
#define VOXHOOD_WITH_FMA __attribute__((target_clones("fma", "default")))
#else
#define VOXHOOD_WITH_FMA
#endif

namespace voxhood::detail {
namespace {

VOXHOOD_WITH_FMA void lower_squared_distances(const PlaneTriangle& triangle, std::uint32_t brick,
                                              BrickValues& squared) {
  const PlaneTriangle own = triangle;  // The compiler can tell that no store changes a copy.
  const Floats first = first_voxel_in_tile(brick);
  for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
    squared[cell] = smaller(
        squared[cell], own.squared_distance(first.x + kCellOffsets[0][cell], first.y + kCellOffsets[1][cell],
                                            first.z + kCellOffsets[2][cell]));
  }
}

VOXHOOD_WITH_FMA std::uint64_t plain_hidden_bricks(const PlaneTriangle& triangle,
                                                   const Whereabouts& whereabouts,
                                                   const TileAnchors& anchors) {
  return hidden_bricks(triangle, whereabouts, anchors);
}

constexpr BandRoutines kPlainRoutines{
    [](std::span<const TriangleInTile> triangles, PlaneTriangle* flat) {
      for (const TriangleInTile& own : triangles) *flat++ = PlaneTriangle(*own.triangle, own.tile);
    },
    [](const PlaneTriangle& triangle, float reach, const Floats& centroid, std::uint64_t bricks) {
      return triangle.bricks_within(reach, centroid, bricks);
    },
    [](const PlaneTriangle& triangle, std::uint64_t bricks, TileValues& squared) {
      for_each_cell(bricks,
                    [&](std::uint32_t brick) { lower_squared_distances(triangle, brick, squared[brick]); });
    },
    plain_hidden_bricks,
    merge_block,
    bid_where_matching,
    find_anchors_in};

const BandRoutines& band_routines() {
  const BandRoutines* const tuned = vector_band_routines();
  return tuned != nullptr ? *tuned : kPlainRoutines;
}

/// Collects entries, so that their triangles are laid flat together. It then calls visit(entry, placed, flat)
/// for each.
template <class Entry, class Visit>
class FlatteningQueue {
 public:
  // NOLINTNEXTLINE(*-member-init): the arrays are written before they are read.
  explicit FlatteningQueue(Visit visit) : visit_(visit) {}

  void add(const Entry& entry, const Triangle& triangle, BrickKey tile) {
    prefetch(&triangle);
    entries_[count_] = entry;
    triangles_[count_++] = {&triangle, tile};
    if (count_ == kCapacity) flush();
  }

  void flush() {
    band_routines().lay_flat({triangles_.data(), count_}, flat_.data());
    for (std::uint32_t next = 0; next < count_; ++next) visit_(entries_[next], triangles_[next], flat_[next]);
    count_ = 0;
  }

 private:
  static constexpr std::uint32_t kCapacity = 32;

  std::array<PlaneTriangle, kCapacity> flat_;
  std::array<Entry, kCapacity> entries_;
  std::array<TriangleInTile, kCapacity> triangles_;
  Visit visit_;
  std::uint32_t count_ = 0;
};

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
  const auto prune = [&](TileEntry entry, const TriangleInTile& placed, const PlaneTriangle& flat) {
    if (job.prunes(kind)) {
      add_anchors(job, chunk, entry.bricks, anchors);
      entry.bricks &= ~band_routines().hidden_bricks(flat, Whereabouts::of(*placed.triangle, tile), anchors);
    }
    visit(entry, flat);
  };
  FlatteningQueue<TileEntry, decltype(prune)> queue(prune);
  const std::span<const std::uint32_t> list(job.lists + chunk.first, chunk.count);
  for (const std::uint32_t listed : list) prefetch(job.entries + listed);
  for (const std::uint32_t listed : list) {
    const TileEntry& entry = job.entries[listed];
    if (job.kinds[entry.footprint] == kind) {
      queue.add(entry, job.footprints[entry.footprint].triangle(), tile);
    }
  }
  queue.flush();
}

void measure_chunk(const BandJob& job, const Chunk& chunk, TriangleKind kind) {
  const BandRoutines& routines = band_routines();
  TileValues squared;  // NOLINT(*-member-init): a brick is filled when it is first reached.
  std::uint64_t reached = 0;
  for_each_triangle(job, chunk, kind, [&](const TileEntry& entry, const PlaneTriangle& triangle) {
    for_each_cell(entry.bricks & ~reached, [&](std::uint32_t brick) { squared[brick].fill(1); });
    reached |= entry.bricks;
    routines.lower_distances(triangle, entry.bricks, squared);
  });

  const BrickTable table(job.table.table);
  const BrickKey tile = BrickKey::of_order(chunk.tile);
  BatchFinder<64> finder;  // NOLINT(*-member-init)
  std::uint32_t count = 0;
  for_each_cell(reached, [&](std::uint32_t brick) { finder.put(count++, tile.child(brick).order()); });
  finder.find(table, count);
  std::array<std::uint32_t, 64> blocks{};
  for (std::uint32_t next = 0; next < count; ++next) {
    blocks[next] = table.first_indices()[finder.positions[next]];
  }
  for (std::uint32_t next = 0; next < count; ++next) {
    prefetch(job.distances + blocks[next]);
    prefetch(job.distances + blocks[next] + kBlockSize / 2);
  }
  const std::uint32_t* block = blocks.data();
  for_each_cell(reached, [&](std::uint32_t brick) {
    routines.merge_block(job, *block++, squared[brick], kind, chunk.is_whole_list);
  });
}

void find_nearest_in(const NearestJob& job, const Chunk& chunk, TriangleKind kind) {
  std::array<BrickSearch, 64> searches;  // NOLINT(*-member-init): as above.
  TileValues squared;                    // NOLINT(*-member-init)
  std::uint64_t reached = 0;
  for_each_triangle(job, chunk, kind, [&](const TileEntry& entry, const PlaneTriangle& triangle) {
    for_each_cell(entry.bricks & ~reached, [&](std::uint32_t brick) {
      BrickSearch& search = searches[brick];
      search.block = block_in(job, chunk, brick);
      for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
        const Match match = job.match_for(job.distances[search.block + cell], kind);
        search.least[cell] = match.least;
        search.most[cell] = match.most;
      }
      search.found.fill(0);
    });
    reached |= entry.bricks;
    const std::uint32_t bid = job.bid_of(entry.footprint, kind);
    for_each_cell(entry.bricks, [&](std::uint32_t brick) { squared[brick].fill(1); });
    band_routines().lower_distances(triangle, entry.bricks, squared);
    for_each_cell(entry.bricks, [&](std::uint32_t brick) {
      band_routines().bid_where_matching(bid, squared[brick], searches[brick]);
    });
  });
  for_each_cell(reached, [&](std::uint32_t brick) {
    const BrickSearch& search = searches[brick];
    for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
      std::uint32_t& nearest = job.nearest[search.block + cell];
      if (chunk.is_whole_list) {
        nearest = larger(nearest, search.found[cell]);
      } else {
        atomic_max(nearest, search.found[cell]);
      }
    }
  });
}

/// Returns how many bricks the entries added.
std::uint32_t fill_range(const FillEntryStep& step, std::size_t index, std::size_t end) {
  struct Candidate {
    std::size_t index;
    std::uint64_t in_box;
    std::uint32_t footprint;
    float reach;
  };
  std::uint32_t claimed = 0;
  const auto add = [&](const Candidate& own, const TriangleInTile& placed, const PlaneTriangle& flat) {
    const std::uint64_t bricks =
        band_routines().bricks_within(flat, own.reach + FillEntryStep::kRoundingMargin,
                                      centroid_in(placed.tile, *placed.triangle), own.in_box);
    claimed += step.add(own.index, own.footprint, placed.tile, bricks);
  };
  FlatteningQueue<Candidate, decltype(add)> queue(add);
  for (std::uint32_t footprint = step.footprint_of(index); index < end; ++footprint) {
    const Triangle& triangle = step.footprints[footprint].triangle();
    const float reach = step.reach_of(step.kinds[footprint]);
    const TileCover cover(triangle, reach);
    const std::size_t first = step.first_entries[footprint];
    for (; index < smaller<std::uint64_t>(first + cover.count(), end); ++index) {
      BrickKey tile{};
      const std::uint64_t in_box = cover.find_tile(static_cast<std::uint32_t>(index - first), tile);
      if (in_box != 0) {
        queue.add({index, in_box, footprint, reach}, triangle, tile);
      } else {
        claimed += step.add(index, footprint, tile, 0);
      }
    }
  }
  queue.flush();
  return claimed;
}

template <class Work>
void for_each_chunk(const BandJob& job, TriangleKind kind, Work work) {
  if (job.has_work(kind)) {
    parallel_for(job.counters->chunks(), 2, [&](std::size_t index) { work(job.chunks[index]); });
  }
}

}  // namespace

void fill_entries(Cpu /*cpu*/, const FillEntryStep& step) {
  parallel_chunks(step.limit(), 1024,
                  [&](std::size_t begin, std::size_t end) { step.commit(fill_range(step, begin, end)); });
}

void start_distances(Cpu /*cpu*/, const BandJob& job) {
  std::array<EightDistances, 256> beyond_band{};
  for (std::uint32_t inside = 0; inside < 256; ++inside) {
    beyond_band[inside] = EightDistances::beyond_band(inside);
  }
  const BrickTable field(job.table.table);
  const BrickTable solid(job.solid);
  parallel_chunks(field.slot_count(), 1024, [&](std::size_t begin, std::size_t end) {
    for (auto position = static_cast<std::uint32_t>(begin); position < end; ++position) {
      const BrickSlot slot = field.slot(position);
      if (slot.voxel_mask() == 0) continue;
      const std::uint64_t inside =
          solid.slot_count() > 0 ? solid.cells_of(BrickKey::of_order(slot.order)) : 0;
      Steps* const block = job.distances + field.first_indices()[position];
      for (std::uint32_t cell = 0; cell < kBlockSize; cell += 8) {
        *reinterpret_cast<EightDistances*>(block + cell) = beyond_band[inside >> cell & 0xff];
      }
    }
  });
}

void find_anchors(Cpu /*cpu*/, const BandJob& job) {
  const FindAnchorsStep step{job};
  parallel_for(step.limit(), FindAnchorsStep::kTeamsPerChunk,
               [&](std::size_t chunk) { band_routines().find_anchors_in(step, chunk); });
}

void measure(Cpu /*cpu*/, const BandJob& job, TriangleKind kind) {
  for_each_chunk(job, kind, [&](const Chunk& chunk) { measure_chunk(job, chunk, kind); });
}

void find_nearest(Cpu /*cpu*/, const NearestJob& job, TriangleKind kind) {
  for_each_chunk(job, kind, [&](const Chunk& chunk) { find_nearest_in(job, chunk, kind); });
}

}  // namespace voxhood::detail
