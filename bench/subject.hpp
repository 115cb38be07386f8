#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "voxhood/field_builder.hpp"
#include "voxhood/io.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood::bench {

/// Rounds to single precision, in which renderers hold vertices and points.
inline Float3 rounded(const Double3& point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

/// A mesh at a resolution.
struct Subject {
  std::string name;
  std::int32_t resolution;
  GridSpace space;
  std::vector<Float3> vertices;
  std::vector<std::uint32_t> indices;

  [[nodiscard]] std::string title() const { return name + " at " + std::to_string(resolution); }
  [[nodiscard]] Grid voxelized(Backend backend) const {
    return voxelize({vertices, indices}, {.space = space, .backend = backend});
  }
  [[nodiscard]] DistanceField field(Backend backend) const {
    return distance_field({vertices, indices}, {.space = space, .backend = backend});
  }
};

Subject make_subject(std::string name, io::Mesh mesh, std::int32_t resolution);

Subject rescaled(const Subject& subject, std::int32_t resolution);

/// Each triangle becomes four. Neighbours share their midpoint, so the mesh stays as closed as it was.
Subject split_in_four(Subject subject);

/// Twelve huge triangles, five million tiny ones, and a needle 100,000 voxels long.
std::vector<Subject> extreme_subjects();

}  // namespace voxhood::bench
