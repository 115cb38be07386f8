#pragma once

#include "voxhood/grid_view.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {

/// A grid used as a shape in overlap queries, without voxelising it again. The two grids may have different
/// spaces, but must be on the same back end. Voxels that only touch do not overlap.
struct PlacedGrid {
  GridView grid;

  /// From the world space of `grid` to that of the queried grid. It must be rigid, mirrored or not, to within
  /// 1e-4; otherwise nothing overlaps.
  Transform transform{};
};

}  // namespace voxhood
