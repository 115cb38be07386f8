// A convex shape touches the inside of a flat patch only with its own corners. So the voxels that can make
// contacts are those at the border of a patch, and those in line with a corner. Bit masks find them.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/voxel_tree.hpp"
#include "voxhood/detail/table/faces.hpp"

namespace voxhood::detail {

/// For each axis, the cells of a brick whose line along that axis passes through a corner of the shape.
struct CellsInLine {
  std::uint64_t along[3] = {};

  /// The point is relative to the brick's lowest corner. On a boundary it counts for both sides.
  VOXHOOD_HD void add(const Vec& point) {
    const std::uint64_t x = slices_at<0>(point[0]);
    const std::uint64_t y = slices_at<1>(point[1]);
    const std::uint64_t z = slices_at<2>(point[2]);
    along[0] |= y & z;
    along[1] |= x & z;
    along[2] |= x & y;
  }

 private:
  template <int Axis>
  VOXHOOD_HD static std::uint64_t slices_at(double coordinate) {
    constexpr double kSlack = 1e-8;
    if (coordinate < -kSlack || coordinate > 4 + kSlack) return 0;
    return cells_between<Axis>(smaller(static_cast<int>(coordinate - kSlack), 3),
                               static_cast<int>(coordinate + kSlack));
  }
};

/// The voxels of a brick that have an open face which is at the border of its patch, or is in line.
VOXHOOD_HD VOXHOOD_NO_INLINE inline std::uint64_t border_voxels(VoxelTree tree, BrickKey key,
                                                                const CellsInLine& in_line) {
  const auto cells_of = [&](BrickKey brick) { return brick.is_in_range() ? tree.node(brick).cells : 0; };
  const std::uint64_t own = cells_of(key);
  std::uint64_t beside[kFaces];
  VOXHOOD_NO_UNROLL
  for (int face = 0; face < kFaces; ++face) beside[face] = cells_of(brick_beyond(key, face));

  std::uint64_t kept = 0;
  VOXHOOD_NO_UNROLL
  for (int face = 0; face < kFaces; ++face) {
    const std::uint64_t open = own & ~cells_next_to(own, beside[face], face);
    std::uint64_t inner = open & ~kept & ~in_line.along[axis_of(face)];
    VOXHOOD_NO_UNROLL
    for (int side = 0; side < kFaces && inner != 0; ++side) {
      if (axis_of(side) == axis_of(face)) continue;
      const bool needs_diagonal = (inner & cells_on(face) & cells_on(side)) != 0;
      const std::uint64_t diagonal =
          needs_diagonal ? cells_of(brick_beyond(brick_beyond(key, side), face)) : 0;
      inner &= cells_next_to(open, beside[side] & ~cells_next_to(beside[side], diagonal, face), side);
    }
    kept |= open & ~inner;
  }
  return kept;
}

}  // namespace voxhood::detail
