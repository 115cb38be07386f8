// Random input that aims at the degenerate: whole and half coordinates, offsets and slopes near zero, and
// shapes that are thin or long.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <numbers>
#include <random>

#include "support/distances.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

class Awkward {
 public:
  explicit Awkward(int seed) : random_(static_cast<std::uint64_t>(seed)) {}

  int below(int count) { return std::uniform_int_distribution(0, count - 1)(random_); }
  double between(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }

  /// Zero half of the time, and otherwise of a size from 1e-15 to 1e-3.
  double speck() { return below(2) == 0 ? 0 : (below(2) * 2 - 1) * std::pow(10, between(-15, -3)); }

  double coordinate(double extent) {
    const double any = between(-extent, extent);
    const int kind = below(4);
    return kind == 0 ? any : (kind == 1 ? std::floor(any) + 0.5 : std::round(any)) + speck();
  }

  Point point(double extent) { return Point{coordinate(extent), coordinate(extent), coordinate(extent)}; }

  /// Of unit length, and mostly close to an axis or a diagonal.
  Point direction() {
    while (true) {
      const bool is_free = below(4) == 0;
      const auto component = [&] {
        const std::array wholes{-1, 0, 0, 0, 1};
        return is_free ? between(-1, 1) : wholes[static_cast<std::size_t>(below(5))] + speck();
      };
      const Point any{component(), component(), component()};
      if (glm::length(any) > 0.1) return glm::normalize(any);
    }
  }

  double size() {
    const std::array sizes{between(0.02, 0.2), 0.5, 1.0, between(0.2, 2.5), between(0.2, 2.5)};
    return sizes[static_cast<std::size_t>(below(5))] + speck();
  }

  template <class Shape>
  Shape shape(double extent) {
    const Point center = point(extent);
    Point half{size(), size(), size()};
    if (below(4) == 0) half[below(3)] = 4 + std::abs(coordinate(16));
    if constexpr (std::is_same_v<Shape, Sphere>) return {center, size()};
    if constexpr (std::is_same_v<Shape, Box>) return {center - half, center + half};
    if constexpr (std::is_same_v<Shape, OrientedBox>) return {center, half, rotation()};
    if constexpr (std::is_same_v<Shape, Capsule>) {
      const Point run = direction() * half.x;
      return {center - run, center + run, size()};
    }
  }

 private:
  Rotation rotation() {
    const double angle = below(3) == 0 ? between(-3, 3) : below(8) * std::numbers::pi / 4 + speck();
    const glm::dquat turn = glm::angleAxis(angle, direction());
    return {turn.x, turn.y, turn.z, turn.w};
  }

  std::mt19937_64 random_;
};

/// A grid with a list of its voxels. The kinds have planes, creases, steps, slots, thin walls, loose voxels
/// and full cells around the origin.
struct Terrain {
  static constexpr int kKinds = 7;

  explicit Terrain(int kind) : voxels(voxels_of_kind(kind)), grid(unit_settings(Mode::solid)) {
    Editor().add(grid, voxels);
  }

  /// The least distance to a voxel, if that is below a tenth of a voxel.
  template <class Shape>
  [[nodiscard]] double gap_to(const Shape& shape) const {
    std::vector<Int3> near;
    for (const Int3& voxel : voxels) {
      const double rough = signed_distance(point_of(voxel) + 0.5, shape);
      if (rough < 0.5) return 0;
      if (rough < 1) near.push_back(voxel);
    }
    double least = HUGE_VAL;
    for (const Int3& voxel : near) least = least > 0 ? std::min(least, distance_to(shape, voxel)) : 0;
    return least;
  }

  std::vector<Int3> voxels;
  Grid grid;

 private:
  static std::vector<Int3> voxels_of_kind(int kind) {
    std::vector<Int3> all = voxels_between({-8, -8, -4}, {7, 7, 3});
    std::erase_if(all, [&](Int3 voxel) {
      const auto [x, y, z] = voxel;
      const std::array<bool, kKinds> is_set{z < 0 || (x < 0 && z < 1),
                                            z == -1 || x == -1,
                                            2 * z < -x - y,
                                            (x * x + 3 * y * z + 5 * y + x * z) % 4 == 0,
                                            (x * x * 7 + y * z * 3 + y * 11 + x * z + z) % 41 == 0,
                                            z < -2 || x < -1 || x > 0,
                                            (x * y + 2 * z * z + y) % 9 != 0};
      return !is_set[static_cast<std::size_t>(kind)];
    });
    return all;
  }
};

}  // namespace voxhood::test
