#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "voxhood/io/mesh.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood::bench {

/// As renderers hold their vertices and points.
struct Float3 {
  float x;
  float y;
  float z;

  static Float3 of(const Double3& point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
  }
};

struct Scene {
  std::string name;
  std::int32_t resolution;
  GridSpace space;
  std::vector<Float3> vertices;
  std::vector<std::uint32_t> indices;

  [[nodiscard]] std::string title() const { return name + " at " + std::to_string(resolution); }
  [[nodiscard]] Grid voxelized(Backend backend) const {
    return voxelize({vertices, indices}, {.space = space, .backend = backend});
  }
};

Scene make_scene(std::string name, io::Mesh mesh, std::int32_t resolution);

Scene rescaled(const Scene& scene, std::int32_t resolution);

/// Twelve huge triangles, a million tiny ones, and a needle 100,000 voxels long.
std::vector<Scene> extreme_scenes();

}  // namespace voxhood::bench
