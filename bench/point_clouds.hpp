// Inputs for the neighbour search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "voxhood/vector.hpp"

namespace voxhood::bench {

struct PointCloud {
  static constexpr float kRadius = 1;

  std::string name;
  std::vector<Float3> points;
  Double3 period{};
  std::vector<std::uint32_t> groups{};
};

/// In a cube, shuffled, with 35 neighbours each.
PointCloud uniform_cloud(std::size_t count, std::uint32_t seed = 1);

/// Sorted, far, on a lattice, on a surface, clustered, sparse, crowded, periodic and in groups.
std::vector<PointCloud> other_clouds(std::size_t count);

}  // namespace voxhood::bench
