// Pruning for wide bands, in which a brick lies within reach of far more triangles than can be its nearest.
// Each brick gets an anchor: the nearest centroid of a triangle. A triangle is left out if it is farther than
// the anchor from every voxel of the brick. That changes no distance.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "field/band/band_job.hpp"

namespace voxhood::detail {

/// Below this reach, in voxels, pruning costs more than it saves.
inline constexpr float kMinReachToPrune = 6;

/// Where a triangle lies in a tile, in voxels.
struct Whereabouts {
  Floats centroid;
  float spread;  ///< No point of it is farther from the centroid, in the sum over the axes.

  VOXHOOD_HD static Whereabouts of(const Triangle& triangle, BrickKey tile) {
    const Floats centroid = centroid_in(tile, triangle);
    const auto away = [&](std::uint32_t corner) {
      return (position_in(tile, triangle.position(corner)) - centroid).manhattan_length();
    };
    return {centroid, larger(away(0), larger(away(1), away(2)))};
  }
};

struct Anchor {
  Floats position;
  float squared;  ///< Its distance from the brick's centre, in voxels.

  /// For a brick that a triangle of the job's `pruned` kind reaches.
  VOXHOOD_HD static Anchor of(const BandJob& job, BrickKey tile, std::uint32_t brick, std::uint32_t block) {
    const auto footprint = static_cast<std::uint32_t>(~job.anchors[block / kBlockSize]);
    const Floats position = centroid_in(tile, job.footprints[footprint].triangle());
    return {position, dot(position - center_in_tile(brick), position - center_in_tile(brick))};
  }

  /// `own_squared` is the triangle's distance from the brick's centre c, in PlaneTriangle's units. For a
  /// voxel x, the anchor a, and a point p of the triangle:
  ///   |x - p|^2 - |x - a|^2 = |c - p|^2 - |c - a|^2 - 2 (x - c) . (p - a)
  [[nodiscard]] VOXHOOD_HD bool hides(const Whereabouts& triangle, float own_squared) const {
    // Triangles that tie within rounding must stay, whichever of two equal anchors has won.
    constexpr float kMargin = 0.5F;
    const float apart = (triangle.centroid - position).manhattan_length() + triangle.spread;
    return own_squared * (PlaneTriangle::kUnit * PlaneTriangle::kUnit) - squared >
           2 * kBrickHalfSpan * apart + kMargin;
  }
};

/// One step for each chunk.
struct FindAnchorsStep : BandJob {
  static constexpr std::size_t kTeamsPerChunk = 2;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return has_work(pruned) ? counters->chunks() : 0; }

  template <class Team>
  VOXHOOD_HD void run(std::size_t index) const {
    constexpr std::uint32_t kOwnBricks = 64 / Team::kSize;
    const Chunk chunk = chunks[index];
    const BrickKey tile = BrickKey::of_order(chunk.tile);
    std::uint64_t bids[kOwnBricks] = {};
    std::uint64_t reached = 0;
    for (std::uint32_t first = 0; first < chunk.count; first += Team::kSize) {
      const Candidate own = first + Team::rank() < chunk.count
                                ? candidate(chunk.first + first + Team::rank(), tile)
                                : Candidate{};
      for (std::uint32_t rank = 0; rank < smaller(Team::kSize, chunk.count - first); ++rank) {
        const Candidate other = Team::value_at(rank, own);
        if (other.bricks == 0) continue;
        reached |= other.bricks;
        for (std::uint32_t turn = 0; turn < kOwnBricks; ++turn) {
          bids[turn] = larger(bids[turn], other.bid_for(turn * Team::kSize + Team::rank()));
        }
      }
    }
    for (std::uint32_t turn = 0; turn < kOwnBricks; ++turn) {
      const std::uint32_t brick = turn * Team::kSize + Team::rank();
      if (!has_cell(reached, brick)) continue;
      atomic_max(anchors[BrickTable(table.table).indexed(tile.child(brick)).first_index / kBlockSize],
                 bids[turn]);
    }
  }

 private:
  struct Candidate {
    std::uint64_t bricks;
    Floats centroid;
    std::uint32_t footprint;

    /// The bits of a float that is not negative rise with it.
    [[nodiscard]] VOXHOOD_HD std::uint64_t bid_for(std::uint32_t brick) const {
      const float squared = dot(centroid - center_in_tile(brick), centroid - center_in_tile(brick));
      std::uint32_t bits = 0;
      std::memcpy(&bits, &squared, sizeof bits);
      return ~(std::uint64_t{bits} << 32 | footprint);
    }
  };

  [[nodiscard]] VOXHOOD_HD Candidate candidate(std::uint32_t position, BrickKey tile) const {
    const TileEntry entry = entries[lists[position]];
    if (kinds[entry.footprint] != pruned) return {};
    return {entry.bricks, centroid_in(tile, footprints[entry.footprint].triangle()), entry.footprint};
  }
};

}  // namespace voxhood::detail
