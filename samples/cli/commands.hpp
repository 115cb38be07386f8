// What the command-line tool does, apart from how it is asked.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "voxhood/grid.hpp"

namespace cli {

struct CommonOptions {
  double voxel_size = 0;
  std::array<double, 3> origin{};
  voxhood::Mode mode = voxhood::GridSettings{}.mode;
  double load_factor = voxhood::GridSettings{}.load_factor;
  voxhood::Backend backend = voxhood::Backend::automatic;
  bool json = false;
};

struct VoxelizeOptions : CommonOptions {
  std::string mesh;
  std::optional<std::int32_t> resolution;  ///< Takes the place of the voxel size and the origin.
  std::optional<std::string> output;
};

struct CollideOptions : CommonOptions {
  std::string mesh_a;
  std::string mesh_b;
  std::array<double, 3> offset{};
};

void voxelize(const VoxelizeOptions& options);
void collide(const CollideOptions& options);

}  // namespace cli
