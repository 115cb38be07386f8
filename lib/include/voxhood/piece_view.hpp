#pragma once

#include <cstdint>

#include "voxhood/detail/float_space.hpp"
#include "voxhood/detail/pieces/region_table.hpp"
#include "voxhood/grid_space.hpp"

namespace voxhood {

/// The piece of a voxel that is not set.
inline constexpr std::uint32_t kNoPiece = ~0U;

/// A connected part of a grid. Pieces are numbered from 0 by falling count of voxels, and those of equal
/// count by rising `first_voxel`.
struct Piece {
  std::uint64_t voxels = 0;

  /// The corners of its bounding box, both included.
  Int3 min_voxel;
  Int3 max_voxel;

  Int3 first_voxel;  ///< Its lowest voxel: by x, then y, then z.

  friend bool operator==(const Piece&, const Piece&) = default;
};

/// How a PieceFinder's last search ended.
struct PieceStatus {
  std::uint32_t count = 0;  ///< Of the pieces; zero after an overflow.

  /// A capacity that is enough for this grid; pass it to PieceFinder::reserve.
  std::uint32_t needed_capacity = 0;

  bool overflowed = false;       ///< The search needed more than the finder's capacity.
  bool grid_overflowed = false;  ///< The grid's last build overflowed, so it had no voxels to search.

  [[nodiscard]] VOXHOOD_HD bool ok() const { return !overflowed && !grid_overflowed; }
};

/// A trivially copyable handle on a PieceFinder's pieces: in a kernel for a CUDA grid, and on the host for a
/// CPU grid. It sees every later search in the same space, but must not be used during one. It is valid until
/// its finder grows, takes a grid with another MemoryResource, is assigned to or is destroyed.
class PieceView {
 public:
  [[nodiscard]] VOXHOOD_HD const PieceStatus& status() const { return *status_; }

  /// An array of status().count pieces, in the back end's memory.
  [[nodiscard]] VOXHOOD_HD const Piece* pieces() const { return pieces_; }

  /// The number of a voxel's piece, or kNoPiece. Any coordinates are allowed.
  [[nodiscard]] VOXHOOD_HD std::uint32_t piece_of_voxel(Int3 voxel) const {
    const std::uint32_t region = status_->count > 0 ? table_.region_of(voxel) : detail::kNoRegion;
    return region != detail::kNoRegion ? table_.regions[region].piece : kNoPiece;
  }

  template <class Point = Double3>
  [[nodiscard]] VOXHOOD_HD std::uint32_t piece_of_point(Point point) const {
    return piece_of_voxel(space_.voxel_at(point));
  }

  [[nodiscard]] VOXHOOD_HD const GridSpace& space() const { return space_.exact(); }

 private:
  friend class PieceFinder;

  PieceView(const detail::RegionTable& table, const Piece* pieces, const PieceStatus* status,
            const GridSpace& space)
      : table_(table), pieces_(pieces), status_(status), space_(space) {}

  detail::RegionTable table_;
  const Piece* pieces_;
  const PieceStatus* status_;
  detail::FloatSpace space_;
};

}  // namespace voxhood
