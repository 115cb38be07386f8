#include "voxhood/grid_space.hpp"

#include <algorithm>
#include <string>

#include "raster/snapping_unit.hpp"
#include "voxhood/error.hpp"

namespace voxhood {

GridSpace GridSpace::fit(const Box& box, std::int32_t resolution) {
  if (resolution < 1 || resolution > kCoordinateLimit) {
    throw Error("the resolution is " + std::to_string(resolution) + "; it must be from 1 to " +
                std::to_string(kCoordinateLimit));
  }
  double longest = 0;
  for (const double side : {box.max.x - box.min.x, box.max.y - box.min.y, box.max.z - box.min.z}) {
    if (!(side >= 0) || !std::isfinite(side)) {
      throw Error("cannot fit a grid to a box that is inverted or not finite");
    }
    longest = std::max(longest, side);
  }
  if (longest == 0) throw Error("cannot fit a resolution to a single point; give a voxel size");
  // Voxels are half-open, so the far end has to snap to the last unit inside the last voxel.
  return {longest / (resolution - 1.0 / detail::kUnitsPerVoxel), box.min};
}

}  // namespace voxhood
