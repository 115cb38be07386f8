#include "common/shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "voxhood/grid_space.hpp"

namespace voxhood::test {

io::Mesh box_mesh(const Box& box) {
  io::Mesh mesh;
  for (int corner = 0; corner < 8; ++corner) {
    const auto end = [&](int bit) { return (corner & bit) != 0 ? box.max : box.min; };
    mesh.vertices.emplace_back(end(1).x, end(2).y, end(4).z);
  }
  mesh.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                  2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
  return mesh;
}

io::Mesh torus_mesh(double radius, double thickness, std::uint32_t segments) {
  const double step = 2 * std::numbers::pi / segments;
  const auto index = [&](std::uint32_t ring, std::uint32_t side) {
    return ring % segments * segments + side % segments;
  };
  io::Mesh mesh;
  for (std::uint32_t ring = 0; ring < segments; ++ring) {
    for (std::uint32_t side = 0; side < segments; ++side) {
      const double from_axis = radius + thickness * std::cos(side * step);
      mesh.vertices.emplace_back(from_axis * std::cos(ring * step), from_axis * std::sin(ring * step),
                                 thickness * std::sin(side * step));
      mesh.indices.insert(mesh.indices.end(),
                          {index(ring, side), index(ring + 1, side), index(ring + 1, side + 1),
                           index(ring, side), index(ring + 1, side + 1), index(ring, side + 1)});
    }
  }
  return mesh;
}

io::Mesh dots_mesh(std::span<const Int3> voxels) {
  io::Mesh mesh;
  for (const Int3& voxel : voxels) {
    mesh.indices.insert(mesh.indices.end(), 3, static_cast<std::uint32_t>(mesh.vertices.size()));
    mesh.vertices.push_back(GridSpace{}.center_of(voxel));
  }
  return mesh;
}

io::Mesh loose_triangles_mesh(std::size_t count, double side) {
  std::mt19937 random(static_cast<std::uint32_t>(count));
  std::uniform_real_distribution any(0.0, side);
  io::Mesh mesh;
  for (std::uint32_t corner = 0; corner < 3 * count; ++corner) {
    const Double3 vertex{any(random), any(random), any(random)};
    mesh.vertices.push_back(vertex);
    mesh.indices.push_back(corner);
  }
  return mesh;
}

io::Mesh transformed(io::Mesh mesh, const Transform& transform) {
  for (Double3& vertex : mesh.vertices) {
    const auto along = [&](const double (&row)[4]) {
      return std::fma(row[0], vertex.x, std::fma(row[1], vertex.y, std::fma(row[2], vertex.z, row[3])));
    };
    vertex = {along(transform.rows[0]), along(transform.rows[1]), along(transform.rows[2])};
  }
  return mesh;
}

io::Mesh joined(io::Mesh mesh, const io::Mesh& other) {
  for (const std::uint32_t index : other.indices) {
    mesh.indices.push_back(index + static_cast<std::uint32_t>(mesh.vertices.size()));
  }
  mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
  return mesh;
}

Transform slanted(double angle, double scale, Double3 offset) {
  const double c = std::cos(angle);
  const double s = std::sin(angle);
  return {{{scale * c, -scale * s * c, scale * s * s, offset.x},
           {scale * s, scale * c * c, -scale * c * s, offset.y},
           {0, scale * s, scale * c, offset.z}}};
}

io::Mesh shuffled(io::Mesh mesh, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<std::array<std::uint32_t, 3>> triangles(mesh.indices.size() / 3);
  for (std::size_t index = 0; index < mesh.indices.size(); ++index) {
    triangles[index / 3][index % 3] = mesh.indices[index];
  }
  std::ranges::shuffle(triangles, random);
  mesh.indices.clear();
  for (auto& corners : triangles) {
    std::ranges::shuffle(corners, random);
    mesh.indices.insert(mesh.indices.end(), corners.begin(), corners.end());
  }
  return mesh;
}

}  // namespace voxhood::test
