#pragma once

#include "voxhood/grid.hpp"
#include "voxhood/io/mesh.hpp"

namespace cli {

/// The voxels that hold a point. With Coloring::mean, each takes the mean of its points' colours.
voxhood::Grid grid_of_points(const voxhood::io::Mesh& cloud, voxhood::GridSettings settings);

}  // namespace cli
