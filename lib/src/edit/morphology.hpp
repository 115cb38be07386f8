// The sources that look at a brick's neighbours; see sources.hpp.
#pragma once

#include "edit/sources.hpp"

namespace voxhood::detail {

/// cells_at(0), (1) and (2) are those of the bricks before, at and after this one.
template <int Axis, class CellsAt>
VOXHOOD_HD std::uint64_t spread_along(CellsAt cells_at) {
  constexpr int kStep = kStride<Axis>;
  const std::uint64_t bottom = cells_between<Axis>(0, 0);
  const std::uint64_t top = cells_between<Axis>(3, 3);
  std::uint64_t spread = 0;
  VOXHOOD_NO_UNROLL
  for (std::uint32_t place = 0; place < 3; ++place) {
    const std::uint64_t cells = cells_at(place);
    if (place == 0) spread |= (cells & top) >> 3 * kStep;
    if (place == 1) spread |= cells | (cells & ~top) << kStep | (cells & ~bottom) >> kStep;
    if (place == 2) spread |= (cells & bottom) << 3 * kStep;
  }
  return spread;
}

/// The cells that are, or touch, one of cells_at(x, y, z), where (1, 1, 1) is the brick itself.
template <class CellsAt>
VOXHOOD_HD std::uint64_t spread_over_corners(CellsAt cells_at) {
  return spread_along<2>([&](std::uint32_t z) {
    return spread_along<1>(
        [&](std::uint32_t y) { return spread_along<0>([&](std::uint32_t x) { return cells_at(x, y, z); }); });
  });
}

/// Dilates or erodes. Erosion is the dilation of what is empty.
struct NeighborhoodSource {
  GridSource a;
  bool erodes;
  bool takes_corners;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    const Node own = a.look(key);
    if (erodes ? own.cells == 0 : own.is_full) return own;
    if (erodes && key.level > 0 && !own.is_full) return own;
    bool are_all_full = true;
    const std::uint64_t spread = spread_from([&](std::uint32_t x, std::uint32_t y, std::uint32_t z) {
      const bool is_own = x == 1 && y == 1 && z == 1;
      const Node node = is_own ? own : a.look({key.x + x - 1, key.y + y - 1, key.z + z - 1, key.level});
      are_all_full = are_all_full && node.is_full;
      return erodes ? ~node.cells : node.cells;
    });
    if (!erodes) return {spread, false};
    return {key.level == 0 ? ~spread : own.cells, are_all_full};
  }

  /// The voxel itself if it is set, or else a neighbour: across a face, an edge or a corner, in that order.
  [[nodiscard]] VOXHOOD_HD Origin origin(Int3 voxel) const {
    const int farthest = takes_corners ? 3 : 1;
    Origin found = a.origin(voxel);
    for (int step = 27; !erodes && found.index == kNoIndex && step < 27 * (farthest + 1); ++step) {
      const Int3 by{step % 3 - 1, step / 3 % 3 - 1, step / 9 % 3 - 1};
      if (by.x * by.x + by.y * by.y + by.z * by.z == step / 27) {
        found = a.origin({voxel.x + by.x, voxel.y + by.y, voxel.z + by.z});
      }
    }
    return found;
  }

 private:
  template <class CellsAt>
  [[nodiscard]] VOXHOOD_HD std::uint64_t spread_from(CellsAt cells_at) const {
    if (!takes_corners) {
      return spread_along<0>([&](std::uint32_t x) { return cells_at(x, 1, 1); }) |
             spread_along<1>([&](std::uint32_t y) { return cells_at(1, y, 1); }) |
             spread_along<2>([&](std::uint32_t z) { return cells_at(1, 1, z); });
    }
    return spread_over_corners(cells_at);
  }
};

/// Each octant of a coarsened brick comes from one brick of the grid, at the same level.
struct CoarsenedSource {
  GridSource a;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    if (key.is_root()) return {kAllCells, false};
    const std::uint32_t middle = kCoordinateLimit >> 2 * (key.level + 1);
    Node node{0, true};
    VOXHOOD_NO_UNROLL
    for (std::uint32_t octant = 0; octant < 8; ++octant) {
      const std::uint32_t x = octant & 1;
      const std::uint32_t y = octant >> 1 & 1;
      const std::uint32_t z = octant >> 2;
      const Node part =
          a.look({2 * key.x + x - middle, 2 * key.y + y - middle, 2 * key.z + z - middle, key.level});
      node = {node.cells | halved(part.cells) << cell_index(2 * x, 2 * y, 2 * z),
              node.is_full && part.is_full};
    }
    return node;
  }

  [[nodiscard]] VOXHOOD_HD Origin origin(Int3 voxel) const {
    Origin found;
    for (int part = 0; part < 8 && found.index == kNoIndex; ++part) {
      found = a.origin({2 * voxel.x + (part & 1), 2 * voxel.y + (part >> 1 & 1), 2 * voxel.z + (part >> 2)});
    }
    return found;
  }

 private:
  /// Downsamples a mask into the lowest octant.
  VOXHOOD_HD static std::uint64_t halved(std::uint64_t cells) {
    constexpr std::uint64_t kOctant = 0x0033'0033;
    std::uint64_t half = 0;
    for_each_cell(kOctant, [&](std::uint32_t cell) {
      half |= (cells >> 2 * cell & kOctant) != 0 ? std::uint64_t{1} << cell : 0;
    });
    return half;
  }
};

}  // namespace voxhood::detail
