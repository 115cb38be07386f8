#include <exception>
#include <iostream>
#include <vector>
#include <voxhood/voxhood.hpp>

int main() try {
  const std::vector<voxhood::Double3> corners{{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}};
  const std::vector<int> indices{0, 1, 2, 0, 2, 3};
  const voxhood::Grid square = voxhood::voxelize({corners, indices}, {.space = {.voxel_size = 0.5}});
  return voxhood::list_voxels(square).size() == 81 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
