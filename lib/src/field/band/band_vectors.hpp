// The CPU's loops over the 64 voxels of a brick, or the 64 bricks of a tile.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "field/band/anchors.hpp"
#include "voxhood/detail/exec/team.hpp"

namespace voxhood::detail {

using BrickValues = std::array<float, kBlockSize>;
using TileValues = std::array<BrickValues, 64>;

constexpr BrickValues offsets_along(int axis) {
  BrickValues offsets{};
  for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
    offsets[cell] = static_cast<float>(cell_offset(cell)[axis]);
  }
  return offsets;
}

inline constexpr std::array<BrickValues, 3> kCellOffsets{offsets_along(0), offsets_along(1),
                                                         offsets_along(2)};

/// A tile's anchors, with an array for each number so that a loop over them vectorises.
struct TileAnchors {
  std::array<BrickValues, 3> positions{};
  BrickValues squared{};
  std::uint64_t known = 0;
};

inline std::uint64_t hidden_bricks(const PlaneTriangle& triangle, const Whereabouts& whereabouts,
                                   const TileAnchors& anchors) {
  const Floats first = center_in_tile(0);
  std::array<std::uint32_t, 64> is_hidden{};
  for (std::uint32_t brick = 0; brick < 64; ++brick) {
    const Anchor anchor{
        {anchors.positions[0][brick], anchors.positions[1][brick], anchors.positions[2][brick]},
        anchors.squared[brick]};
    const float squared =
        triangle.squared_distance(first.x + 4 * kCellOffsets[0][brick], first.y + 4 * kCellOffsets[1][brick],
                                  first.z + 4 * kCellOffsets[2][brick]);
    is_hidden[brick] = anchor.hides(whereabouts, squared) ? 1 : 0;
  }
  std::uint64_t hidden = 0;
  for (std::uint32_t brick = 0; brick < 64; ++brick) hidden |= std::uint64_t{is_hidden[brick]} << brick;
  return hidden;
}

inline void merge_block(const BandJob& job, std::uint32_t block, const BrickValues& squared,
                        TriangleKind kind, bool is_alone) {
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

/// A brick's part of a NearestJob.
struct BrickSearch {
  std::uint32_t block;
  BrickValues least;  ///< These two are each voxel's Match.
  BrickValues most;
  std::array<std::uint32_t, kBlockSize> found;
};

inline void bid_where_matching(std::uint32_t bid, const BrickValues& squared, BrickSearch& search) {
  for (std::uint32_t cell = 0; cell < kBlockSize; ++cell) {
    const bool holds = Match{search.least[cell], search.most[cell]}.holds(squared[cell]);
    search.found[cell] = larger(search.found[cell], holds ? bid : 0);
  }
}

inline void find_anchors_in(const FindAnchorsStep& step, std::size_t chunk) { step.run<Solo>(chunk); }

struct TriangleInTile {
  const Triangle* triangle;
  BrickKey tile;
};

struct BandRoutines {
  /// Constructs a PlaneTriangle for each.
  void (*lay_flat)(std::span<const TriangleInTile> triangles, PlaneTriangle* flat);

  /// As PlaneTriangle::bricks_within.
  std::uint64_t (*bricks_within)(const PlaneTriangle& triangle, float reach, const Floats& centroid,
                                 std::uint64_t bricks);

  /// Lowers the squared distances in some bricks to the triangle's.
  void (*lower_distances)(const PlaneTriangle& triangle, std::uint64_t bricks, TileValues& squared);

  decltype(&detail::hidden_bricks) hidden_bricks;
  decltype(&detail::merge_block) merge_block;
  decltype(&detail::bid_where_matching) bid_where_matching;
  decltype(&detail::find_anchors_in) find_anchors_in;
};

/// Null without vector instructions.
const BandRoutines* vector_band_routines();

}  // namespace voxhood::detail
