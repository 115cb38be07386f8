// Sets of voxels derived from a grid, which walk_cubes can traverse in its place.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/voxel_tree.hpp"

namespace voxhood::detail {

/// A grid's bounds, and one voxel more on each side where the coordinate range allows.
VOXHOOD_HD inline Aabb surroundings_of(const VoxelTree& tree) {
  const Aabb range{Vec::all(-kCoordinateLimit), Vec::all(kCoordinateLimit)};
  const Aabb wider = tree.bounds().widened(1);
  return {range.nearest_to(wider.low), range.nearest_to(wider.high)};
}

/// The voxels of a region that are not set.
struct EmptyVoxels {
  const VoxelTree* tree;
  Aabb region;

  [[nodiscard]] VOXHOOD_HD bool is_empty() const { return tree->is_empty(); }
  [[nodiscard]] VOXHOOD_HD Aabb bounds() const { return region; }
  [[nodiscard]] VOXHOOD_HD Node child(BrickKey key) const { return node(key); }

  [[nodiscard]] VOXHOOD_HD Node node(BrickKey key) const {
    const Node set = tree->node(key);
    return {key.level == 0 || set.is_full ? ~set.cells : kAllCells, set.cells == 0};
  }
};

/// Omits each voxel that has a set neighbour towards a point, since the neighbour is nearer to it. Only
/// neighbours in the same brick are considered.
template <class Tree>
struct VoxelsFacing {
  const Tree* tree;
  Int3 target;  ///< The point's voxel, or the nearest within the bounds.

  [[nodiscard]] VOXHOOD_HD bool is_empty() const { return tree->is_empty(); }
  [[nodiscard]] VOXHOOD_HD Aabb bounds() const { return tree->bounds(); }
  [[nodiscard]] VOXHOOD_HD Node child(BrickKey key) const { return thinned(key, tree->child(key)); }
  [[nodiscard]] VOXHOOD_HD Node node(BrickKey key) const { return thinned(key, tree->node(key)); }

 private:
  template <int Axis>
  VOXHOOD_HD static std::uint64_t hidden(std::uint64_t cells, std::int32_t slice) {
    const std::uint64_t below = slice > 0 ? cells_between<Axis>(0, smaller(slice - 1, 2)) : 0;
    const std::uint64_t above = slice < 3 ? cells_between<Axis>(larger(slice + 1, 1), 3) : 0;
    return (below & cells >> kStride<Axis>) | (above & cells << kStride<Axis>);
  }

  [[nodiscard]] VOXHOOD_HD Node thinned(BrickKey key, Node node) const {
    if (key.level > 0 || node.is_full) return node;
    const Int3 corner = key.voxel(0);
    return {node.cells &
                ~(hidden<0>(node.cells, target.x - corner.x) | hidden<1>(node.cells, target.y - corner.y) |
                  hidden<2>(node.cells, target.z - corner.z)),
            false};
  }
};

template <class Tree>
VOXHOOD_HD VoxelsFacing<Tree> facing(const Tree& tree, const Vec& point) {
  return {&tree, tree.bounds().voxel_near(point)};
}

}  // namespace voxhood::detail
