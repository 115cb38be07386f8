// Short ways for a test to make a grid and look into it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "common/shapes.hpp"
#include "support/environment.hpp"
#include "voxhood/voxhood.hpp"

namespace voxhood::test {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline std::vector<Int3> sorted(std::vector<Int3> voxels) {
  std::sort(voxels.begin(), voxels.end());
  return voxels;
}

inline std::vector<Int3> voxels_of(const Grid& grid) { return sorted(list_voxels(grid)); }

inline std::uint64_t digest_of(const Grid& grid) { return statistics(grid).digest; }

/// The digest that the CPU back end, which is the others' oracle, gets with these settings.
inline std::uint64_t cpu_digest(const MeshView& mesh, GridSettings settings = {},
                                const Transform& transform = {}) {
  settings.backend = Backend::cpu;
  return digest_of(voxelize(mesh, settings, transform));
}

inline Grid grid_of(std::span<const Int3> voxels, const GridSettings& settings = unit_settings()) {
  return voxelize(dots_mesh(voxels).view(), settings);
}

/// Every voxel between two corners, both included, in ascending order.
inline std::vector<Int3> voxels_between(Int3 low, Int3 high) {
  std::vector<Int3> voxels;
  for (std::int32_t x = low.x; x <= high.x; ++x) {
    for (std::int32_t y = low.y; y <= high.y; ++y) {
      for (std::int32_t z = low.z; z <= high.z; ++z) voxels.emplace_back(x, y, z);
    }
  }
  return voxels;
}

inline std::array<Int3, 6> face_neighbors(Int3 voxel) {
  const auto [x, y, z] = voxel;
  return {{{x - 1, y, z}, {x + 1, y, z}, {x, y - 1, z}, {x, y + 1, z}, {x, y, z - 1}, {x, y, z + 1}}};
}

inline bool has(const std::vector<Int3>& ascending, Int3 voxel) {
  return std::binary_search(ascending.begin(), ascending.end(), voxel);
}

/// Up to `count` different voxels with coordinates in [-extent, extent), in ascending order.
inline std::vector<Int3> random_voxels(std::size_t count, std::int32_t extent, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::uniform_int_distribution<std::int32_t> coordinate(-extent, extent - 1);
  std::vector<Int3> voxels(count);
  for (Int3& voxel : voxels) voxel = {coordinate(random), coordinate(random), coordinate(random)};
  std::sort(voxels.begin(), voxels.end());
  voxels.erase(std::unique(voxels.begin(), voxels.end()), voxels.end());
  return voxels;
}

}  // namespace voxhood::test
