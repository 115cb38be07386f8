// A shared object with voxhood linked into it.
#include "plugin.hpp"

#include <vector>
#include <voxhood/voxhood.hpp>

std::size_t voxels_of_square() {
  const std::vector<voxhood::Double3> corners{{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}};
  const std::vector<int> indices{0, 1, 2, 0, 2, 3};
  voxhood::Grid square = voxhood::voxelize({corners, indices}, {.space = {.voxel_size = 0.5}});
  voxhood::Editor().carve(square, std::vector<voxhood::Int3>{{0, 0, 0}});
  return voxhood::list_voxels(square).size();
}
