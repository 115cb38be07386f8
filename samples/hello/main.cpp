// Voxelises a mesh and casts a ray against it, on the GPU if there is one.
#include <iostream>
#include <vector>
#include <voxhood/voxhood.hpp>

int main() try {
  // A pyramid, 2 wide and 1 high.
  const std::vector<voxhood::Float3> vertices{{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 1, 0}};
  const std::vector<int> indices{0, 4, 1, 1, 4, 2, 2, 4, 3, 3, 4, 0};
  const voxhood::Grid grid = voxhood::voxelize({vertices, indices}, {.space = {.voxel_size = 0.01}});

  const std::vector<voxhood::Ray> rays{{.origin = {0.505, 5, 0}, .direction = {0, -1, 0}}};
  const voxhood::Hit hit = voxhood::cast_rays(grid, rays).front();
  if (hit) std::cout << "the ray lands at a height of " << hit.point.y << '\n';
  return hit ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
