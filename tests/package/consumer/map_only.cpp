// The map needs its headers and no library.
#include <exception>
#include <iostream>
#include <vector>
#include <voxhood/map.hpp>

int main() try {
  voxhood::Map<voxhood::Int3, float, voxhood::Sum> heat({.capacity = 2});
  heat.insert(std::vector<voxhood::Int3>{{-1, 0, 7}, {2, 2, 2}, {-1, 0, 7}, {0, 0, 0}},
              std::vector<float>{1.5, 4, 1, 9});
  return heat.view().find({-1, 0, 7}).value == 2.5F && heat.status().size == 3 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
