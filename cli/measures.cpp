#include "measures.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "voxhood/layer_queries.hpp"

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

/// Calls measure(distances) on the host. They may take gigabytes, so only a GPU's are copied.
template <class Measure>
auto measure_distances(const voxhood::DistanceField& field, Measure measure) {
  if (field.backend() == voxhood::Backend::cpu) {
    return measure(voxhood::layer_range<std::int16_t>(field.bricks(), "distances"));
  }
  return measure(voxhood::read_layer<std::int16_t>(field.bricks(), "distances"));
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

bool has_surface(const voxhood::DistanceField& field) {
  return measure_distances(field, [](std::span<const std::int16_t> distances) {
    return std::ranges::any_of(distances, [](std::int16_t distance) { return distance < 0; });
  });
}

std::uint64_t digest_with_distances(std::uint64_t digest, const voxhood::DistanceField& field) {
  return measure_distances(field, [&](std::span<const std::int16_t> distances) {
    constexpr std::uint64_t kPrime = 0x100000001b3;
    for (const std::int16_t distance : distances) {
      digest = (digest ^ static_cast<std::uint16_t>(distance)) * kPrime;
    }
    return digest;
  });
}

}  // namespace cli
