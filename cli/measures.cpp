#include "measures.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <string_view>
#include <utility>
#include <vector>

namespace cli {
namespace {

std::array<glm::dvec3, 3> corners_of(const auto& mesh, std::size_t first) {
  const auto corner = [&](std::size_t number) {
    const voxhood::Double3& at = mesh.vertices[mesh.indices[first + number]];
    return glm::dvec3(at.x, at.y, at.z);
  };
  return {corner(0), corner(1), corner(2)};
}

/// Hashes an edge. The lowest bit is its direction.
std::uint64_t code_of_edge(glm::dvec3 from, glm::dvec3 to) {
  // Adding zero gives -0 the bytes of 0.
  std::array<std::array<double, 3>, 2> ends{
      {{from.x + 0.0, from.y + 0.0, from.z + 0.0}, {to.x + 0.0, to.y + 0.0, to.z + 0.0}}};
  const bool falls = ends[1] < ends[0];
  if (falls) std::swap(ends[0], ends[1]);
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(ends.data()), sizeof ends}) << 1 |
         (falls ? 1 : 0);
}

}  // namespace

double area_of(const voxhood::io::Mesh& mesh) {
  double area = 0;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto [a, b, c] = corners_of(mesh, first);
    area += glm::length(glm::cross(b - a, c - a)) / 2;
  }
  return area;
}

double volume_of(const voxhood::ExtractedMesh& surface) {
  if (surface.indices.empty()) return 0;
  // From the world's origin, a distant surface's volume would be lost in rounding.
  const glm::dvec3 apex = corners_of(surface, 0)[0];
  double volume = 0;
  for (std::size_t first = 0; first < surface.indices.size(); first += 3) {
    const auto [a, b, c] = corners_of(surface, first);
    volume += glm::dot(a - apex, glm::cross(b - a, c - a)) / 6;
  }
  return volume;
}

std::size_t open_edges_of(const voxhood::io::Mesh& mesh) {
  std::vector<std::uint64_t> codes;
  codes.reserve(mesh.indices.size());
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto [a, b, c] = corners_of(mesh, first);
    if (a != b && b != c && c != a) {
      codes.insert(codes.end(), {code_of_edge(a, b), code_of_edge(b, c), code_of_edge(c, a)});
    }
  }
  std::ranges::sort(codes);
  std::size_t open = 0;
  std::ptrdiff_t balance = 0;
  for (std::size_t index = 0; index < codes.size(); ++index) {
    balance += codes[index] % 2 == 0 ? 1 : -1;
    if (index + 1 < codes.size() && codes[index + 1] / 2 == codes[index] / 2) continue;
    if (std::exchange(balance, 0) != 0) ++open;
  }
  return open;
}

}  // namespace cli
