// Pieces by a plain flood fill, mass properties by plain sums, and grids that are hard for both.
#pragma once

#include <cmath>
#include <span>
#include <utility>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

inline std::pair<Int3, Int3> box_around(std::span<const Int3> voxels) {
  Int3 low = voxels.empty() ? Int3{} : voxels.front();
  Int3 high = low;
  for (const Int3& voxel : voxels) {
    low = {std::min(low.x, voxel.x), std::min(low.y, voxel.y), std::min(low.z, voxel.z)};
    high = {std::max(high.x, voxel.x), std::max(high.y, voxel.y), std::max(high.z, voxel.z)};
  }
  return {low, high};
}

/// Each piece's voxels in ascending order, and the pieces in the library's. It fills a dense array.
inline std::vector<std::vector<Int3>> flood_fill(const std::vector<Int3>& voxels, Adjacency adjacency) {
  const std::pair<Int3, Int3> box = box_around(voxels);
  const Int3 low{box.first.x - 1, box.first.y - 1, box.first.z - 1};
  const Int3 size{box.second.x - low.x + 2, box.second.y - low.y + 2, box.second.z - low.z + 2};
  const auto place_of = [&](Int3 at) {
    return static_cast<std::size_t>(((at.x - low.x) * size.y + at.y - low.y) * size.z + at.z - low.z);
  };
  std::vector<std::uint8_t> is_left(static_cast<std::size_t>(size.x * size.y * size.z));
  for (const Int3& voxel : voxels) is_left[place_of(voxel)] = 1;
  std::vector<Int3> steps = voxels_between({-1, -1, -1}, {1, 1, 1});
  std::erase_if(steps, [&](Int3 by) {
    return adjacency == Adjacency::faces && std::abs(by.x) + std::abs(by.y) + std::abs(by.z) != 1;
  });
  std::vector<std::vector<Int3>> pieces;
  for (const Int3& seed : voxels) {
    if (std::exchange(is_left[place_of(seed)], 0) == 0) continue;
    std::vector<Int3> piece{seed};
    for (std::size_t next = 0; next < piece.size(); ++next) {
      for (const Int3& by : steps) {
        const Int3 beside{piece[next].x + by.x, piece[next].y + by.y, piece[next].z + by.z};
        if (std::exchange(is_left[place_of(beside)], 0) != 0) piece.push_back(beside);
      }
    }
    pieces.push_back(sorted(std::move(piece)));
  }
  std::ranges::sort(pieces, [](const auto& a, const auto& b) {
    return a.size() != b.size() ? a.size() > b.size() : a.front() < b.front();
  });
  return pieces;
}

/// Sums over the voxels one by one, about a centre that a first pass finds.
inline MassProperties plain_mass(std::span<const Int3> voxels, const GridSpace& space) {
  if (voxels.empty()) return {};
  using Triple = std::array<long double, 3>;
  const auto from_first = [&](Int3 at) {
    return Triple{1.0L * (at.x - voxels[0].x), 1.0L * (at.y - voxels[0].y), 1.0L * (at.z - voxels[0].z)};
  };
  const auto count = static_cast<long double>(voxels.size());
  Triple mean{};
  for (const Int3& voxel : voxels) {
    for (std::size_t axis = 0; axis < 3; ++axis) mean[axis] += from_first(voxel)[axis] / count;
  }
  std::array<Triple, 3> products{};
  for (const Int3& voxel : voxels) {
    const Triple at = from_first(voxel);
    for (std::size_t term = 0; term < 9; ++term) {
      products[term / 3][term % 3] += (at[term / 3] - mean[term / 3]) * (at[term % 3] - mean[term % 3]);
    }
  }
  const double side = space.voxel_size;
  const Double3 first = space.center_of(voxels[0]);
  const auto along = [&](std::size_t axis) { return side * static_cast<double>(mean[axis]); };
  MassProperties mass{static_cast<double>(count) * std::pow(side, 3),
                      {first.x + along(0), first.y + along(1), first.z + along(2)}};
  const long double diagonal = products[0][0] + products[1][1] + products[2][2] + count / 6;
  for (std::size_t term = 0; term < 9; ++term) {
    mass.inertia[term / 3][term % 3] =
        static_cast<double>((term % 4 == 0 ? diagonal : 0) - products[term / 3][term % 3]) *
        std::pow(side, 5);
  }
  return mass;
}

inline bool are_close(const MassProperties& found, const MassProperties& expected) {
  const auto is_near = [](double a, double b, double scale) { return std::abs(a - b) <= 1e-13 * scale; };
  const auto [x, y, z] = expected.center_of_mass;
  const double reach = std::abs(x) + std::abs(y) + std::abs(z) + 100 * std::cbrt(expected.volume);
  bool holds = is_near(found.volume, expected.volume, expected.volume) &&
               is_near(found.center_of_mass.x, x, reach) && is_near(found.center_of_mass.y, y, reach) &&
               is_near(found.center_of_mass.z, z, reach);
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 3; ++column) {
      holds = holds && is_near(found.inertia[row][column], expected.inertia[row][column],
                               std::sqrt(expected.inertia[row][row] * expected.inertia[column][column]));
    }
  }
  return holds;
}

/// Cubes of 16, 4 and 1 voxels, added and carved in place on their own lattices. So full cells of two levels
/// and voxels meet at faces, edges and corners, and the table has vacant slots. It is 48 voxels wide.
inline Grid rubble(std::uint32_t seed, Int3 low, const GridSettings& settings) {
  std::mt19937 random(seed);
  Grid grid(settings);
  Editor editor;
  for (const auto& [side, count] : {std::pair(16, 3), std::pair(4, 150), std::pair(1, 2500)}) {
    const auto coordinate = [&, cube = side](std::int32_t first) {
      return first + cube * static_cast<std::int32_t>(random() % static_cast<std::uint32_t>(48 / cube));
    };
    std::array<std::vector<Int3>, 2> brushes;
    for (int number = 0; number < count; ++number) {
      const Int3 at{coordinate(low.x), coordinate(low.y), coordinate(low.z)};
      const std::vector<Int3> cube = voxels_between(at, {at.x + side - 1, at.y + side - 1, at.z + side - 1});
      // Few are carved, so that some large cells stay full.
      std::vector<Int3>& brush = brushes[side < 16 && number % (side == 4 ? 30 : 250) == 0 ? 1 : 0];
      brush.insert(brush.end(), cube.begin(), cube.end());
    }
    editor.add(grid, brushes[0], {.instance_id = static_cast<std::uint32_t>(side)});
    editor.carve(grid, brushes[1]);
  }
  const Double3 center = settings.space.center_of({low.x + 9, low.y + 9, low.z + 9});
  editor.carve(grid, Sphere{center, 7 * settings.space.voxel_size});
  return grid;
}

}  // namespace voxhood::test
