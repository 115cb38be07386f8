// Scenes and brute force for contacts with distance fields, whose voxels have size 1.
#pragma once

#include <algorithm>
#include <numbers>
#include <vector>

#include "support/fields.hpp"

namespace voxhood::test {

inline MemoryResource& test_memory() { return default_memory(backend()); }

inline glm::dquat turn_by(double degrees, const Point& axis) {
  return glm::angleAxis(glm::radians(degrees), glm::normalize(axis));
}

inline DistanceField field_of_mesh(const io::Mesh& mesh, const FieldSettings& settings = unit_field()) {
  return distance_field(mesh.view(), settings);
}

/// A thick slab, whose top passes through the pose's centre.
struct Ground {
  ProbePose pose;
  DistanceField field;

  explicit Ground(const ProbePose& top, double half_width = 50, double depth = 60)
      : pose(top),
        field(field_of_mesh(transformed(
            box_mesh({{-half_width, -depth, -half_width}, {half_width, 0, half_width}}), top.transform()))) {}

  [[nodiscard]] Point up() const { return pose.rotation * Point(0, 1, 0); }

  /// A pose, given relative to the ground's, lifted or lowered until the shape has this separation.
  [[nodiscard]] ProbePose under(const Probe& probe, const ProbePose& own, double separation) const {
    const ProbePose turned{pose.center + pose.rotation * Point(own.center.x, 0, own.center.z),
                           pose.rotation * own.rotation};
    return turned.moved(up() * (probe.reach_along(turned, -up()) + separation));
  }
};

/// A ring that is smooth at the voxels' scale, with a saddle inside.
struct Ring {
  static constexpr double kRadius = 30;
  static constexpr double kThickness = 12;

  io::Mesh mesh = transformed(torus_mesh(kRadius, kThickness, 48), Transform::translation({0.3, 0.1, 0.45}));

  /// A pose near the ring's surface, on its outside.
  static ProbePose pose_near(const Probe& probe, std::mt19937& random, double separation) {
    const Point outwards = glm::normalize(random_direction(random) * Point(1, 1, 0));
    Point normal = random_direction(random);
    normal = glm::normalize(outwards * glm::dot(normal, outwards) + Point(0, 0, normal.z));
    const ProbePose pose{outwards * kRadius + normal * kThickness, random_rotation(random)};
    return pose.moved(normal * (probe.reach_along(pose, -normal) + separation));
  }
};

/// The least of a shape's signed distances on a mesh's triangles. For a gap, that is the separation.
inline double least_distance(const io::Mesh& mesh, const Probe& probe, const ProbePose& pose) {
  std::vector<double> at_vertices;
  at_vertices.reserve(mesh.vertices.size());
  for (const auto& vertex : mesh.vertices) at_vertices.push_back(probe.distance_to(pose, point_of(vertex)));
  double least = std::ranges::min(at_vertices);
  for (std::size_t triangle = 0; triangle < mesh.indices.size() / 3; ++triangle) {
    const auto [a, b, c] = corners_of(mesh, triangle);
    const auto at_corner = [&](std::size_t corner) {
      return at_vertices[mesh.indices[3 * triangle + corner]];
    };
    const double longest = std::max({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
    if (std::min({at_corner(0), at_corner(1), at_corner(2)}) - 0.58 * longest > least) continue;
    if (probe.distance_to(pose, (a + b + c) / 3.0) - longest * 2 / 3 > least) continue;
    const auto along_row = [&, a = a, b = b, c = c](double row) {
      const Point from = glm::mix(a, c, row);
      const Point to = glm::mix(b, c, row);
      return least_of([&](double share) { return probe.distance_to(pose, glm::mix(from, to, share)); }, 12);
    };
    least = std::min(least, least_of(along_row, 12));
  }
  return least;
}

inline std::vector<std::uint32_t> features_of(std::span<const FieldContact> contacts) {
  std::vector<std::uint32_t> features;
  for (const FieldContact& contact : contacts) features.push_back(contact.feature);
  std::ranges::sort(features);
  return features;
}

template <class Shape>
std::vector<FieldContact> contacts_of(const DistanceField& field, const Shape& shape, double margin) {
  return find_contacts(field, std::span(&shape, 1), margin).contacts;
}

}  // namespace voxhood::test
