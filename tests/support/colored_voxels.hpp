// Between a grid and a plain list of its voxels with their colours.
#pragma once

#include <map>

#include "support/grids.hpp"

namespace voxhood::test {

using ColoredVoxels = std::map<Int3, Color>;

inline Grid colored_grid_of(const ColoredVoxels& colored) {
  std::vector<Int3> voxels;
  for (const auto& [voxel, color] : colored) voxels.push_back(voxel);
  io::Mesh dots = dots_mesh(voxels);
  for (const auto& [voxel, color] : colored) dots.colors.push_back(color);
  return voxelize(dots.view(), unit_settings(Mode::conservative, {.colors = true}));
}

/// The grid must keep a colour for each of its voxels.
inline ColoredVoxels colored_voxels_of(const Grid& grid) {
  const Grid host = grid.copy_to(default_memory(Backend::cpu));
  const LayerView colors = host.layer<Color>("colors");
  ColoredVoxels colored;
  for (const Int3& voxel : list_voxels(host)) colored[voxel] = colors.at_voxel(voxel);
  return colored;
}

}  // namespace voxhood::test
