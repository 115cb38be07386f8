// Measures the pieces, sorts them, and lists each one's regions. For portable sources.
#pragma once

#include "exec/reduce_by_key.hpp"
#include "pieces/region_steps.hpp"

namespace voxhood::detail {

struct TallyPiecesStep : RegionStep {
  [[nodiscard]] VOXHOOD_HD std::uint32_t key(std::size_t region) const { return table.regions[region].piece; }

  VOXHOOD_HD PieceTally operator()(std::size_t index) const {
    const Region region = table.regions[index];
    const BrickKey brick = table.key_of(region);
    return {count_bits(region.cells) * voxels_in_cell(brick.level), VoxelBounds::of(brick, region.cells), 1};
  }

  VOXHOOD_HD void commit(std::uint32_t piece, const PieceTally& part) const {
    PieceTally& tally = unsorted[piece].tally;
    atomic_add(tally.voxels, part.voxels);
    atomic_add(tally.regions, part.regions);
    tally.bounds.widen(part.bounds);
  }
};

/// A voxel has 66 bits, which no atomic holds. So the bounds give x, and the regions at that x give the rest.
struct FindFirstVoxelStep : RegionStep {
  VOXHOOD_HD void operator()(std::size_t index) const {
    const Region region = table.regions[index];
    const std::uint64_t slice = lowest_slice<1>(lowest_slice<0>(region.cells));
    const Int3 first = table.key_of(region).voxel(lowest_bit(slice));
    UnsortedPiece& piece = unsorted[region.piece];
    if (first.x != piece.tally.bounds.lowest(0)) return;
    const std::uint64_t place = UnsortedPiece::place_in_slice(first);
    if (place > atomic_load(piece.first_in_slice)) atomic_max(piece.first_in_slice, place);
  }

 private:
  template <int Axis>
  VOXHOOD_HD static std::uint64_t lowest_slice(std::uint64_t cells) {
    std::uint64_t slice = cells_between<Axis>(0, 0);
    while ((cells & slice) == 0) slice <<= kStride<Axis>;
    return cells & slice;
  }
};

/// The unsorted pieces after some passes of a sort: the one at a position is before[moved_from[position]].
struct PieceOrder {
  const std::uint32_t* before;  ///< Null before the first pass.
  const std::uint32_t* moved_from;

  [[nodiscard]] VOXHOOD_HD std::uint32_t at(std::size_t position) const {
    return before != nullptr ? before[moved_from[position]] : static_cast<std::uint32_t>(position);
  }
};

/// The keys of one pass of a stable sort, which starts with the least significant word. The numbers that no
/// piece has stay last.
struct PieceKeysStep : PieceJob {
  static constexpr std::uint32_t kPasses = 5;

  std::uint32_t pass;
  PieceOrder order;
  std::uint32_t* numbers;
  std::uint32_t* keys;

  VOXHOOD_HD void operator()(std::size_t position) const {
    const std::uint32_t number = order.at(position);
    numbers[position] = number;
    keys[position] = number < piece_count() ? key_of(unsorted[number].piece()) : ~0U;
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t key_of(const Piece& piece) const {
    if (pass >= 3) return static_cast<std::uint32_t>(~piece.voxels >> 32 * (pass - 3));
    const std::int32_t y_or_x = pass == 1 ? piece.first_voxel.y : piece.first_voxel.x;
    return static_cast<std::uint32_t>((pass == 0 ? piece.first_voxel.z : y_or_x) + kCoordinateLimit);
  }
};

/// Writes the sorted pieces, and gives each an empty list.
struct WritePiecesStep : PieceJob {
  PieceOrder order;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return piece_count(); }

  VOXHOOD_HD void operator()(std::size_t rank) const {
    const std::uint32_t number = order.at(rank);
    const auto first = static_cast<std::uint32_t>(
        reserve_together(counters->listed_regions, unsorted[number].tally.regions));
    ranks[number] = static_cast<std::uint32_t>(rank);
    pieces[rank] = unsorted[number].piece();
    lists[rank] = {first, first};
  }
};

/// Gives each region its piece's final number, and a place in its list.
struct FillPieceListsStep : RegionStep {
  VOXHOOD_HD void operator()(std::size_t region) const {
    const std::uint32_t piece = ranks[table.regions[region].piece];
    table.regions[region].piece = piece;
    listed[increment_together(lists[piece].end)] = static_cast<std::uint32_t>(region);
  }
};

struct EndSearchStep : PieceJob {
  const BuildStatus* built;

  VOXHOOD_HD void operator()(std::size_t /*index*/) const {
    // Regions that did not fit were not joined, so each may be a piece.
    const bool has_all_regions = counters->regions <= region_capacity;
    const std::uint64_t needed = has_all_regions ? counters->pieces : counters->regions;
    *status = {piece_count(), static_cast<std::uint32_t>(smaller(needed, std::uint64_t{kMaxPieces})),
               needed > piece_capacity, built->overflowed};
  }
};

}  // namespace voxhood::detail
