// Damages a closed mesh in the ways that people's files are damaged.
#pragma once

#include <array>
#include <random>
#include <vector>

#include "common/shapes.hpp"
#include "support/distances.hpp"

namespace voxhood::test {

using Corners = std::array<Point, 3>;

/// The share of the faces that suffer each.
struct Damage {
  double dropped = 0;
  double copied = 0;
  double twinned = 0;
  double turned = 0;
  double split = 0;  ///< At the middle of an edge, which leaves a T-junction.
  double overshot = 0;
};

inline void add_face(io::Mesh& mesh, const Corners& corners) {
  for (const Point& corner : corners) {
    mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
    mesh.vertices.emplace_back(corner.x, corner.y, corner.z);
  }
}

/// A rectangle from a corner and two sides.
inline io::Mesh panel_mesh(const Point& corner, const Point& one, const Point& other) {
  io::Mesh mesh;
  add_face(mesh, {corner, corner + one, corner + one + other});
  add_face(mesh, {corner, corner + one + other, corner + other});
  return mesh;
}

inline io::Mesh turned_over(io::Mesh mesh) {
  std::ranges::reverse(mesh.indices);
  return mesh;
}

inline io::Mesh damaged(const io::Mesh& mesh, const Damage& damage, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto any = [&] { return std::uniform_real_distribution<double>()(random); };
  io::Mesh result;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corner = [&](std::size_t number) {
      return point_of(mesh.vertices[mesh.indices[first + number]]);
    };
    Corners face{corner(0), corner(1), corner(2)};
    std::ranges::rotate(face, face.begin() + random() % 3);
    if (any() < damage.dropped) continue;
    if (any() < damage.turned) std::swap(face[0], face[1]);
    if (any() < damage.overshot) {
      const Point middle = (face[0] + face[1] + face[2]) / 3.0;
      const double scale = 1.02 + 0.4 * any();
      for (Point& point : face) point = middle + (point - middle) * scale;
    }
    std::vector<Corners> pieces{face};
    if (any() < damage.split) {
      const Point middle = (face[0] + face[1]) / 2.0;
      pieces = {{face[0], middle, face[2]}, {middle, face[1], face[2]}};
    }
    for (const Corners& piece : pieces) {
      add_face(result, piece);
      if (any() < damage.copied) add_face(result, piece);
      if (any() < damage.twinned) add_face(result, {piece[2], piece[1], piece[0]});
    }
  }
  return result;
}

}  // namespace voxhood::test
