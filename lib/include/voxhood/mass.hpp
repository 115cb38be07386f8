// The volume, centre of mass and inertia of voxels. PieceFinder gives the same for each piece of a grid.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/pieces/wide.hpp"
#include "voxhood/grid.hpp"

namespace voxhood {

/// In world units, for voxels that are solid cubes of density 1. For another density, multiply the volume by
/// it to get the mass, and multiply the inertia by it too. Without voxels, all is zero.
struct MassProperties {
  double volume = 0;
  Double3 center_of_mass;

  /// The tensor about the centre of mass, in the world's axes, such that the angular momentum is inertia
  /// times the angular velocity. So [0][0] is the integral of y^2 + z^2, and [0][1] that of MINUS x * y.
  double inertia[3][3] = {};

  friend bool operator==(const MassProperties&, const MassProperties&) = default;
};

/// The exact integer sums from which mass properties follow. The _async calls write these, and `properties`
/// converts them on the host or in a kernel. The sum of two is that of both sets of voxels together.
struct Moments {
  /// Over the voxels' centres, in half voxels from the origin: 1, x, y, z, xx, yy, zz, xy, yz and zx.
  detail::Wide sums[10] = {};

  VOXHOOD_HD friend Moments operator+(Moments a, const Moments& b) {
    VOXHOOD_UNROLL
    for (int term = 0; term < 10; ++term) a.sums[term] = a.sums[term] + b.sums[term];
    return a;
  }

  friend bool operator==(const Moments&, const Moments&) = default;

  [[nodiscard]] VOXHOOD_HD MassProperties properties(const GridSpace& space) const {
    const double count = sums[0].to_double();
    if (count == 0) return {};
    // The sums first move, exactly, to a whole point next to the centre. Doubles then have nothing to cancel.
    std::int32_t pivot[3];
    detail::Wide moved[3];
    double offset[3];
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      pivot[axis] = static_cast<std::int32_t>(std::rint(sums[1 + axis].to_double() / count));
      moved[axis] = sums[1 + axis] - sums[0] * pivot[axis];
      offset[axis] = moved[axis].to_double() / count;
    }
    const auto about_center = [&, this](int term, int a, int b) {
      const detail::Wide about_pivot = sums[term] - sums[1 + b] * pivot[a] - moved[a] * pivot[b];
      return std::fma(-offset[a], moved[b].to_double(), about_pivot.to_double());
    };
    const double half = space.voxel_size / 2;
    const double cube = space.voxel_size * space.voxel_size * space.voxel_size;
    const double scale = cube * half * half;
    const double own_cubes = 2 * count / 3;
    MassProperties result;
    result.volume = count * cube;
    result.center_of_mass = {std::fma(half, pivot[0] + offset[0], space.origin.x),
                             std::fma(half, pivot[1] + offset[1], space.origin.y),
                             std::fma(half, pivot[2] + offset[2], space.origin.z)};
    VOXHOOD_UNROLL
    for (int a = 0; a < 3; ++a) {
      const int b = (a + 1) % 3;
      const int c = (a + 2) % 3;
      result.inertia[a][a] = (about_center(4 + b, b, b) + about_center(4 + c, c, c) + own_cubes) * scale;
      result.inertia[a][b] = result.inertia[b][a] = (0 - about_center(7 + a, a, b)) * scale;
    }
    return result;
  }
};

/// Of all of a grid's voxels. The time follows the number of bricks. queries.hpp explains the plain and the
/// _async form.
MassProperties mass_properties(const Grid& grid, Stream stream = nullptr);
void sum_moments_async(const Grid& grid, Moments* moments, Stream stream = nullptr);

}  // namespace voxhood
