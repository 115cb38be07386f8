// Inputs for the triangle index.
#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <string>
#include <vector>

#include "voxhood/io/mesh.hpp"

namespace voxhood::bench {

/// A mesh, and the precision in which the index gets its vertices and queries.
struct TriangleInput {
  /// Without `in_doubles`, it rounds the vertices to floats.
  TriangleInput(io::Mesh triangles, bool in_doubles);

  [[nodiscard]] std::size_t size() const { return mesh.indices.size() / 3; }
  [[nodiscard]] double longest_side() const;

  /// Each lies within `distance` of a random point on a random triangle.
  [[nodiscard]] std::vector<Double3> points_near(std::size_t count, double distance,
                                                 std::mt19937_64& random) const;
  [[nodiscard]] std::vector<Double3> points_in_bounds(std::size_t count, std::mt19937_64& random) const;

  /// The vertices, turned about the bounds' upright axis: not at the bottom, and most at the top. None moves
  /// further than `distance`.
  [[nodiscard]] std::vector<Double3> twisted(double distance) const;

  io::Mesh mesh;
  bool has_doubles;

  /// The median of the triangles' shortest sides, without those of length zero. It scales margins and steps.
  double edge = 0;

 private:
  [[nodiscard]] Double3 stored(const Double3& point) const;
};

/// A kind of input that could slow a spatial hash down.
struct HardTriangles {
  std::string name;
  std::function<io::Mesh(std::size_t triangles)> make;  ///< The count is a rough one.
  bool needs_doubles = false;
};

/// The first is plain cloth, to compare the others with.
std::vector<HardTriangles> hard_triangles();

}  // namespace voxhood::bench
