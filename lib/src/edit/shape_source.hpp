// The voxels whose centre a shape holds; see sources.hpp.
#pragma once

#include "edit/sources.hpp"
#include "voxhood/detail/collision/overlap.hpp"

namespace voxhood::detail {

template <class Convex>
struct ShapeSource {
  Convex shape;
  VoxelRange range;  ///< The shape's bounds, in voxels.
  /// How deep inside the shape a brick must lie to count as full. With one voxel, the entire surface gets
  /// attributes.
  double skin;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const { return look_at(key, kAllCells); }

  [[nodiscard]] VOXHOOD_HD std::uint64_t cells_among(BrickKey key, std::uint64_t wanted) const {
    return look_at(key, wanted).cells & wanted;
  }

 private:
  /// It may leave out the cells that are not wanted.
  [[nodiscard]] VOXHOOD_HD Node look_at(BrickKey key, std::uint64_t wanted) const {
    const Aabb box = Cube{key.voxel(0), key.level + 1}.box();
    const Aabb centers{box.low + Vec::all(0.5), box.high - Vec::all(0.5)};
    const bool is_beside =
        largest(corner_of(range.low) - box.high) >= 0 || largest(box.low - corner_of(range.high)) > 0;
    if (range.is_empty || is_beside || !meets(shape, centers)) return {};
    const Aabb with_skin{centers.low - Vec::all(skin), centers.high + Vec::all(skin)};
    bool is_full = true;
    for (int corner = 0; corner < 8 && is_full; ++corner) is_full = holds(with_skin.corner(corner));
    if (is_full) return {kAllCells, true};
    if (key.level > 0) return {range.cells_of(key), false};
    std::uint64_t cells = 0;
    for (int cell = 0; cell < 64; ++cell) {
      if ((wanted >> cell & 1) != 0 && holds(centers.low + corner_of({cell & 3, cell >> 2 & 3, cell >> 4}))) {
        cells |= std::uint64_t{1} << cell;
      }
    }
    return {cells, false};
  }

  [[nodiscard]] VOXHOOD_HD bool holds(const Vec& point) const {
    if constexpr (std::is_same_v<Convex, Round<PointCore>>) {
      // Square roots would be most of a small edit's time.
      const Vec away = point - shape.core.center;
      return dot(away, away) <= shape.radius * shape.radius;
    } else {
      return shape.contains(point);
    }
  }
};

}  // namespace voxhood::detail
