// The triangles of marching cubes (Lorensen and Cline 1987), derived from one rule for the faces.
#pragma once

#include <cstdint>
#include <vector>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// One of a cube's 12 edges: four for each axis.
struct CubeEdge {
  std::uint32_t number;

  [[nodiscard]] VOXHOOD_HD constexpr int axis() const { return static_cast<int>(number / 4); }

  /// The corner at its lower end.
  [[nodiscard]] VOXHOOD_HD constexpr std::uint32_t start() const {
    const std::uint32_t others = number % 4 << (number / 4 + 1);
    return (others | others >> 3) & 7;
  }
};

/// Up to five triangles, with an edge in each four bits and their count in the highest.
struct CubeCase {
  std::uint64_t packed;

  [[nodiscard]] VOXHOOD_HD std::uint32_t triangles() const {
    return static_cast<std::uint32_t>(packed >> 60);
  }
  [[nodiscard]] VOXHOOD_HD CubeEdge edge(std::uint32_t corner) const {
    return {static_cast<std::uint32_t>(packed >> 4 * corner) & 15};
  }
};

/// A case for each set of corners that are inside.
std::vector<CubeCase> make_cube_cases();

}  // namespace voxhood::detail
