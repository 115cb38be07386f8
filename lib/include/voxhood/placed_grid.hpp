#pragma once

#include "voxhood/grid_view.hpp"
#include "voxhood/transform.hpp"

namespace voxhood {

/// A grid's voxels as a shape for the overlap queries, without voxelising anew. The two grids may differ in
/// their spaces, but must be on one back end. Voxels that only touch do not overlap.
struct PlacedGrid {
  GridView grid;

  /// Moves its world. If that is not a rigid motion or a mirroring, to within 1e-4, it meets nothing.
  Transform transform{};
};

}  // namespace voxhood
