#pragma once

#include <array>
#include <vector>

#include "io/brick_walk.hpp"
#include "io/progress.hpp"
#include "io/shown_colors.hpp"

namespace voxhood::detail {

/// One face of each voxel in a box that is one voxel thick.
struct FaceRectangle {
  std::array<std::int32_t, 3> low;
  std::array<std::int32_t, 3> end;  ///< Past the last voxel.
  int face;
  Color color;

  static FaceRectangle of_voxel(Int3 voxel, int face, Color color) {
    return {{voxel.x, voxel.y, voxel.z}, {voxel.x + 1, voxel.y + 1, voxel.z + 1}, face, color};
  }
};

/// Appends rectangles that cover that face of each of the bricks' voxels once.
void merge_faces(std::vector<Brick> bricks, int face, ShownColors& colors, Progress& progress,
                 std::vector<FaceRectangle>& rectangles);

}  // namespace voxhood::detail
