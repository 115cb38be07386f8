// Brute force for distance fields with voxels of size 1, and checks of the meshes that come out of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "common/probes.hpp"
#include "support/catch.hpp"
#include "support/damage.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

using DistanceFunction = std::function<double(const Point&)>;

inline FieldSettings unit_field(double band = 3, FieldChannels channels = {}) {
  return {.band = band, .channels = channels, .backend = backend()};
}

inline constexpr FieldChannels kAllFieldChannels{true, true, true};

inline Point center_of(Int3 voxel) { return point_of(voxel) + 0.5; }

inline Point random_point(std::mt19937& random, double extent) {
  std::uniform_real_distribution<double> coordinate(-extent, extent);
  return {coordinate(random), coordinate(random), coordinate(random)};
}

inline Point random_direction(std::mt19937& random) { return glm::normalize(random_point(random, 1)); }

inline double degrees_between(const Point& a, const Point& b) {
  return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

inline Corners corners_of(const io::Mesh& mesh, std::size_t triangle) {
  const auto corner = [&](std::size_t number) {
    return point_of(mesh.vertices[mesh.indices[3 * triangle + number]]);
  };
  return {corner(0), corner(1), corner(2)};
}

inline double distance_to_mesh(const Point& point, const io::Mesh& mesh) {
  double least = kInfinity;
  for (std::size_t triangle = 0; triangle < mesh.indices.size() / 3; ++triangle) {
    least = std::min(least, distance_to_triangle(point, corners_of(mesh, triangle)));
  }
  return least;
}

inline DistanceField on_host(const DistanceField& field) {
  return field.copy_to(default_memory(Backend::cpu));
}

/// The table's digest and the bytes of the distances.
inline std::pair<std::uint64_t, std::vector<std::int16_t>> contents_of(const DistanceField& field) {
  return {digest_of(field.bricks()), read_layer<std::int16_t>(field.bricks(), "distances")};
}

/// The greatest difference from a function that is clamped to the band.
inline double worst_error(const DistanceField& field, const std::vector<Int3>& voxels,
                          const DistanceFunction& truth) {
  const DistanceField host = on_host(field);
  const FieldView view = host.view();
  double worst = 0;
  for (const Int3& voxel : voxels) {
    const double expected = std::clamp(truth(center_of(voxel)), -field.band(), field.band());
    worst = std::max(worst, std::abs(view.distance_at_voxel(voxel) - expected));
  }
  return worst;
}

inline std::vector<Int3> voxels_within(std::int32_t extent) {
  return voxels_between({-extent, -extent, -extent}, {extent, extent, extent});
}

inline DistanceField built(const FieldOperation& operation, const FieldSettings& settings = unit_field()) {
  DistanceField field(settings);
  FieldBuilder().build(field, operation);
  return field;
}

inline DistanceField field_of(const FieldOperand& shape, const FieldSettings& settings = unit_field()) {
  return built(FieldUnion{shape, shape}, settings);
}

/// Whether each edge is used once in each direction, and the triangles around each vertex form one fan.
inline bool is_closed_manifold(const ExtractedMesh& mesh) {
  std::vector<std::map<std::uint32_t, std::uint32_t>> fans(mesh.vertices.size());
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const auto vertex = [&](std::size_t ahead) {
      return mesh.indices[corner - corner % 3 + (corner + ahead) % 3];
    };
    if (vertex(0) == vertex(1) || !fans.at(vertex(0)).emplace(vertex(1), vertex(2)).second) return false;
  }
  return std::ranges::all_of(fans, [](const auto& fan) {
    if (fan.size() < 3) return false;
    std::uint32_t at = fan.begin()->first;
    for (std::size_t steps = 1; steps <= fan.size(); ++steps) {
      if (!fan.contains(at)) return false;
      at = fan.at(at);
      if (at == fan.begin()->first) return steps == fan.size();
    }
    return false;
  });
}

inline double volume_of(const auto& mesh) {
  double volume = 0;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto corner = [&](std::size_t number) {
      return point_of(mesh.vertices[mesh.indices[first + number]]) - point_of(mesh.vertices[0]);
    };
    volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
  }
  return volume;
}

/// Of a closed mesh: 2 for each shell, less 2 for each handle.
inline std::ptrdiff_t euler_number_of(const ExtractedMesh& mesh) {
  return std::ssize(mesh.vertices) - std::ssize(mesh.indices) / 6;
}

}  // namespace voxhood::test
