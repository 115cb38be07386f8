// A chain's levels as plain containers, made straight from the finest voxels.
#pragma once

#include <cmath>
#include <glm/glm.hpp>

#include "support/layers.hpp"
#include "voxhood/level_chain.hpp"

namespace voxhood::test {

inline glm::dvec3 linear_light_of(Color color) {
  const auto decoded = [](double byte) {
    return byte / 255 <= 0.04045 ? byte / 255 / 12.92 : std::pow((byte / 255 + 0.055) / 1.055, 2.4);
  };
  return {decoded(color.red), decoded(color.green), decoded(color.blue)};
}

/// For each voxel of a level, the finest voxels within it.
inline std::map<Int3, std::vector<Int3>> finest_within(const Grid& finest, int level) {
  std::map<Int3, std::vector<Int3>> within;
  for (const Int3& voxel : list_voxels(finest)) {
    within[{voxel.x >> level, voxel.y >> level, voxel.z >> level}].push_back(voxel);
  }
  return within;
}

/// Gives a colour of its own to each voxel that has one.
inline void speckle(Grid& grid) {
  std::vector<Color> colors = read_layer<Color>(grid, "colors");
  std::int32_t number = 0;
  for (Color& color : colors) {
    if (color != Color{}) color = value_for<Color>({++number, 1, 2});
  }
  write_layer(grid, "colors", colors);
}

}  // namespace voxhood::test
