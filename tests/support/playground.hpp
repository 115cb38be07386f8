// Small grids with a list of their voxels, and random shapes among them.
#pragma once

#include <random>

#include "support/distances.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

class Playground {
 public:
  /// A block with full cells and a ring through it: across the origin for place 0, else near the range's
  /// ends.
  Playground(Mode mode, int place, Channels channels = {})
      : center(place == 0 ? Point(0) : Point(kCoordinateLimit - 24, 24 - kCoordinateLimit, 640)),
        grid(voxelize(mesh().view(), unit_settings(mode, channels), Transform::translation(center))),
        voxels(voxels_of(grid)),
        random_(static_cast<std::uint32_t>(place) + 7 * static_cast<std::uint32_t>(mode)) {}

  static io::Mesh mesh() {
    return joined(box_mesh({{-9, -4.5, -4}, {0.3, 5, 4.7}}),
                  transformed(torus_mesh(9, 2.5, 9), slanted(0.8)));
  }

  Point center;
  Grid grid;
  std::vector<Int3> voxels;

  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  Point offset(double extent) {
    return Point{between(-extent, extent), between(-extent, extent), between(-extent, extent)};
  }

  template <class Shape>
  std::vector<Shape> shapes(std::size_t count, double size) {
    std::vector<Shape> made(count);
    for (Shape& shape : made) {
      const Point at = center + offset(12);
      const Point half = glm::abs(offset(size)) + 0.05;
      if constexpr (std::is_same_v<Shape, Sphere>) shape = {at, half.x};
      if constexpr (std::is_same_v<Shape, Capsule>) shape = {at, at + offset(2 * size), half.x / 2};
      if constexpr (std::is_same_v<Shape, Box>) shape = {at - half, at + half};
      if constexpr (std::is_same_v<Shape, OrientedBox>) {
        shape = {at, half, {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)}};
      }
    }
    return made;
  }

  /// The voxels that a shape meets.
  template <class Shape>
  [[nodiscard]] std::vector<Int3> met_by(const Shape& shape) const {
    std::vector<Int3> met;
    for (const Int3& voxel : voxels) {
      const double rough = signed_distance(point_of(voxel) + 0.5, shape);
      if (rough < 0.5 || (rough < 0.87 && distance_to(shape, voxel) < 1e-8)) met.push_back(voxel);
    }
    return met;
  }

 private:
  std::mt19937_64 random_;
};

/// Where a ray first meets any voxel once that is grown by `slack` all round.
inline double first_entry(const std::vector<Int3>& voxels, const Ray& ray, double slack) {
  const Point direction = glm::normalize(point_of(ray.direction));
  double first = HUGE_VAL;
  for (const Int3& voxel : voxels) {
    const Point a = (point_of(voxel) - point_of(ray.origin) - slack) / direction;
    const Point b = (point_of(voxel) - point_of(ray.origin) + (1 + slack)) / direction;
    const Point enters = glm::min(a, b);
    const Point leaves = glm::max(a, b);
    const double entry = std::max({enters.x, enters.y, enters.z, 0.0});
    if (entry <= std::min({leaves.x, leaves.y, leaves.z, ray.max_distance})) first = std::min(first, entry);
  }
  return first;
}

/// One voxel thick, with its top at z = 0, from -extent to extent.
inline Grid floor_of(double extent) {
  return voxelize(io::Mesh{{{-extent, -extent, -0.5},
                            {extent, -extent, -0.5},
                            {extent, extent, -0.5},
                            {-extent, extent, -0.5}},
                           {0, 1, 2, 0, 2, 3}}
                      .view(),
                  unit_settings());
}

}  // namespace voxhood::test
