// Random triangles whose corners need no snapping.
#pragma once

#include <random>
#include <span>

#include "support/reference.hpp"
#include "voxhood/grid_space.hpp"
#include "voxhood/io/mesh.hpp"

namespace voxhood::test {

inline constexpr std::int64_t kRangeEnd = kCoordinateLimit * kUnits;

class Dice {
 public:
  explicit Dice(std::uint32_t seed) : random_(seed) {}

  std::int64_t between(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution(low, high)(random_);
  }

  /// Up to `steps` steps from `center` along each axis.
  LatticePoint near(LatticePoint center, std::int64_t steps, std::int64_t step = 1) {
    for (std::int64_t& coordinate : center) coordinate += between(-steps, steps) * step;
    return center;
  }

  LatticeTriangle triangle_near(const LatticePoint& center, std::int64_t steps, std::int64_t step = 1) {
    return {near(center, steps, step), near(center, steps, step), near(center, steps, step)};
  }

  /// A random voxel corner, far enough from the range's ends for a triangle of this extent.
  LatticePoint place(std::int64_t extent) { return near({}, (kRangeEnd - extent) / kUnits - 1, kUnits); }

 private:
  std::mt19937_64 random_;
};

/// In voxels of size 1. No vertex is shared.
inline io::Mesh mesh_of(std::span<const LatticeTriangle> triangles) {
  io::Mesh mesh;
  for (const LatticeTriangle& triangle : triangles) {
    for (const LatticePoint& corner : triangle) {
      const auto along = [&](std::size_t axis) { return static_cast<double>(corner[axis]) / kUnits; };
      mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
      mesh.vertices.emplace_back(along(0), along(1), along(2));
    }
  }
  return mesh;
}

/// Closed, but overlapping, and some inside out or flat.
inline std::vector<LatticeTriangle> tetrahedra(Dice& dice, int count, const LatticePoint& center,
                                               std::int64_t steps, std::int64_t step) {
  std::vector<LatticeTriangle> faces;
  for (; count > 0; --count) {
    const auto [a, b, c] = dice.triangle_near(center, steps, step);
    const LatticePoint d = dice.near(center, steps, step);
    faces.insert(faces.end(), {{a, b, c}, {b, a, d}, {c, b, d}, {a, c, d}});
  }
  return faces;
}

}  // namespace voxhood::test
