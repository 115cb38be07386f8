#include "point_clouds.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <tuple>

namespace voxhood::bench {
namespace {

constexpr double kUsualNeighbors = 35;

/// The side of a cube in which each of the points has this many others within the radius.
float side_for(std::size_t count, double neighbors) {
  return static_cast<float>(std::cbrt(static_cast<double>(count) * 4 / 3 * std::numbers::pi / neighbors));
}

std::vector<Float3> points_in_cube(std::size_t count, float side, std::uint32_t seed = 1, float lowest = 0) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<float> any(lowest, lowest + side);
  std::vector<Float3> points(count);
  for (Float3& point : points) point = {any(random), any(random), any(random)};
  return points;
}

PointCloud sorted_cloud(std::size_t count) {
  std::vector<Float3> points = uniform_cloud(count).points;
  std::ranges::sort(points, {}, [](const Float3& point) {
    return std::tuple(static_cast<int>(point.z), static_cast<int>(point.y), point.x);
  });
  return {"sorted by cell", points};
}

/// Six of a point's 33 neighbours lie at exactly the radius.
PointCloud lattice_cloud(std::size_t count) {
  const auto side = static_cast<std::size_t>(std::ceil(std::cbrt(count)));
  const auto along = [&](std::size_t index) { return static_cast<float>(index % side) / 2; };
  std::vector<Float3> points(count);
  for (std::size_t index = 0; index < count; ++index) {
    points[index] = {along(index), along(index / side), along(index / side / side)};
  }
  std::ranges::shuffle(points, std::mt19937(1));
  return {"on a lattice of half the radius", points};
}

PointCloud surface_cloud(std::size_t count) {
  const auto radius = static_cast<float>(std::sqrt(static_cast<double>(count) / 4 / kUsualNeighbors));
  std::mt19937 random(1);
  std::normal_distribution<float> any;
  std::vector<Float3> points(count);
  for (Float3& point : points) {
    const Float3 way{any(random), any(random), any(random)};
    const float scale = radius / std::hypot(way.x, way.y, way.z);
    point = {scale * way.x, scale * way.y, scale * way.z};
  }
  return {"on a sphere", points};
}

/// Half of the points are in Gaussian clusters of 8,192, with spreads from one to four radii.
PointCloud clustered_cloud(std::size_t count) {
  constexpr std::size_t kClusterSize = 8192;
  std::vector<Float3> points = points_in_cube(count, side_for(count, 2));
  std::mt19937 random(2);
  for (std::size_t first = 0; first < count / 2; first += kClusterSize) {
    const Float3 center = points[first];
    std::normal_distribution<float> any(0, static_cast<float>(1 + first / kClusterSize % 4));
    for (std::size_t index = first; index < std::min(first + kClusterSize, count / 2); ++index) {
      points[index] = {center.x + any(random), center.y + any(random), center.z + any(random)};
    }
  }
  std::ranges::shuffle(points, random);
  return {"clustered", points};
}

PointCloud grouped_cloud(std::size_t count) {
  constexpr std::size_t kGroupSize = 1024;
  std::vector<std::uint32_t> groups(count);
  for (std::size_t index = 0; index < count; ++index) {
    groups[index] = static_cast<std::uint32_t>(index / kGroupSize);
  }
  return {"in groups of 1,024 that overlap",
          points_in_cube(count, side_for(kGroupSize, kUsualNeighbors)),
          {},
          groups};
}

}  // namespace

PointCloud uniform_cloud(std::size_t count, std::uint32_t seed) {
  return {"uniform", points_in_cube(count, side_for(count, kUsualNeighbors), seed)};
}

std::vector<PointCloud> other_clouds(std::size_t count) {
  const float side = side_for(count, kUsualNeighbors);
  // A crowd's pairs grow with the square of its size.
  const std::size_t crowd = count / 16;
  return {sorted_cloud(count),
          {"100,000 radii from the origin", points_in_cube(count, side, 1, 1e5F)},
          lattice_cloud(count),
          surface_cloud(count),
          clustered_cloud(count),
          {"sparse", points_in_cube(count, side_for(count, 0.1))},
          {"scattered over a million radii", points_in_cube(count, 1e6F)},
          {"all in one cell", points_in_cube(std::min<std::size_t>(crowd, 1 << 16), 1)},
          {"periodic", uniform_cloud(count).points, {side, side, side}},
          grouped_cloud(count)};
}

}  // namespace voxhood::bench
