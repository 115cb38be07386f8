#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/table/brick.hpp"
#include "voxhood/detail/triple.hpp"

namespace voxhood::detail {

struct NearestCell {
  float squared_distance;  ///< Infinite if there is none.
  std::uint32_t cell;
};

/// The nearest of a mask's cells, which are `side` wide. `corner` is the mask's lowest, and `point` is
/// measured from the same place. `scales` stretches the distance along each axis. It takes the same steps for
/// any mask, so the lanes of a warp stay together.
VOXHOOD_HD inline NearestCell nearest_cell(std::uint64_t cells, const Floats& corner, float side,
                                           const Floats& point, const Floats& scales = Floats::all(1)) {
  float squared_gaps[3][4];
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    VOXHOOD_UNROLL
    for (int slice = 0; slice < 4; ++slice) {
      const float low = corner[axis] + side * static_cast<float>(slice);
      const float gap = (point[axis] - lower_of(upper_of(point[axis], low), low + side)) * scales[axis];
      squared_gaps[axis][slice] = gap * gap;
    }
  }
  const auto least_in_row = [&](std::uint32_t row) {
    float least = HUGE_VALF;
    VOXHOOD_UNROLL
    for (std::uint32_t x = 0; x < 4; ++x) {
      if ((row >> x & 1) != 0) least = lower_of(least, squared_gaps[0][x]);
    }
    return least;
  };
  NearestCell nearest{HUGE_VALF, 0};
  VOXHOOD_UNROLL
  for (std::uint32_t z = 0; z < 4; ++z) {
    VOXHOOD_UNROLL
    for (std::uint32_t y = 0; y < 4; ++y) {
      const std::uint32_t first = cell_index(0, y, z);
      const float squared = least_in_row(static_cast<std::uint32_t>(cells >> first)) +
                            (squared_gaps[1][y] + squared_gaps[2][z]);
      if (squared < nearest.squared_distance) nearest = {squared, first};
    }
  }
  const std::uint32_t row = cells_from(cells, nearest.cell);
  const float least = least_in_row(row);
  std::uint32_t column = 0;
  VOXHOOD_UNROLL
  for (std::uint32_t x = 1; x < 4; ++x) {
    if ((row >> x & 1) != 0 && squared_gaps[0][x] == least) column = x;
  }
  return {nearest.squared_distance, nearest.cell + column};
}

}  // namespace voxhood::detail
