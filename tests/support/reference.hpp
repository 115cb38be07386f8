// An exact voxeliser that shares no method with the library's. It asks whether the inequalities "in the
// triangle" and "in the half-open box" have a common solution, by Fourier-Motzkin elimination.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/vector.hpp"

namespace voxhood::test {

inline constexpr std::int64_t kUnits = 256;

/// In 256ths of a voxel.
using LatticePoint = std::array<std::int64_t, 3>;
using LatticeTriangle = std::array<LatticePoint, 3>;

/// Whether the triangle meets the cube of `side` voxels that starts at `lowest`.
bool meets(const LatticeTriangle& triangle, Int3 lowest, std::int32_t side = 1);

/// In ascending order. Tries every voxel of each bounding box.
std::vector<Int3> brute_force_voxels(std::span<const LatticeTriangle> triangles);

/// The same for long triangles: it descends an octree through the cubes that they meet.
std::vector<Int3> octree_voxels(std::span<const LatticeTriangle> triangles);

/// The winding number at a voxel's centre, moved by (e, e^2, e^3): the signed crossings of a slanted ray.
int winding_number(std::span<const LatticeTriangle> triangles, Int3 voxel);

}  // namespace voxhood::test
