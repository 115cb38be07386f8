// The arrays of a search. Until the pieces are sorted, they have the numbers that their roots drew.
#pragma once

#include <cstddef>
#include <cstdint>

#include "table/voxel_bounds.hpp"
#include "voxhood/pieces.hpp"

namespace voxhood::detail {

/// What the regions of a piece add up to.
struct PieceTally {
  std::uint64_t voxels;
  VoxelBounds bounds;
  std::uint64_t regions;

  VOXHOOD_HD friend PieceTally operator+(const PieceTally& a, const PieceTally& b) {
    return {a.voxels + b.voxels, a.bounds + b.bounds, a.regions + b.regions};
  }
};

struct UnsortedPiece {
  PieceTally tally;

  /// The y and z of its first voxel, as distances from the top of the range, so that a maximum finds it.
  std::uint64_t first_in_slice;

  VOXHOOD_HD static std::uint64_t place_in_slice(Int3 voxel) {
    return static_cast<std::uint64_t>(kCoordinateLimit - voxel.y) << 32 |
           static_cast<std::uint64_t>(kCoordinateLimit - voxel.z);
  }

  [[nodiscard]] VOXHOOD_HD Piece piece() const {
    const VoxelBounds& box = tally.bounds;
    const auto last = [&](int axis) {
      return box.lowest(axis) + static_cast<std::int32_t>(box.size(axis)) - 1;
    };
    return {tally.voxels,
            {box.lowest(0), box.lowest(1), box.lowest(2)},
            {last(0), last(1), last(2)},
            {box.lowest(0), kCoordinateLimit - static_cast<std::int32_t>(first_in_slice >> 32),
             kCoordinateLimit - static_cast<std::int32_t>(first_in_slice & 0xffff'ffff)}};
  }
};

struct PieceCounters {
  std::uint64_t regions;
  std::uint64_t pieces;
  std::uint64_t listed_regions;
};

/// What later calls read of a search.
struct FoundPieces {
  RegionTable table;
  PieceCounters* counters;
  PieceStatus* status;
  Piece* pieces;
  RegionRange* lists;     ///< For each piece, its stretch of `listed`.
  std::uint32_t* listed;  ///< The regions, piece by piece.
  std::uint32_t region_capacity;
  std::uint32_t piece_capacity;

  /// These two are zero after an overflow.
  [[nodiscard]] VOXHOOD_HD std::uint32_t region_count() const {
    return counters->regions <= region_capacity ? static_cast<std::uint32_t>(counters->regions) : 0;
  }
  [[nodiscard]] VOXHOOD_HD std::uint32_t piece_count() const {
    return counters->pieces <= piece_capacity ? static_cast<std::uint32_t>(counters->pieces) : 0;
  }
};

/// The base of a search's steps.
struct PieceJob : FoundPieces {
  std::uint64_t* children;  ///< For each slot, the cells that have a brick of their own.
  std::uint32_t* links;     ///< Of the union-find, for each region.
  UnsortedPiece* unsorted;
  std::uint32_t* ranks;  ///< For each unsorted piece, its final number.

  struct LinkOf {
    std::uint32_t* links;

    VOXHOOD_HD std::uint32_t& operator()(std::uint32_t region) const { return links[region]; }
  };
};

}  // namespace voxhood::detail
