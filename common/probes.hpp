// Shapes of every kind that a distance field takes, described alike, for the tests and the benchmark.
#pragma once

#include <array>
#include <cstdint>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <random>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "voxhood/field_collision_batches.hpp"
#include "voxhood/transform.hpp"

namespace voxhood::test {

enum class ProbeKind : std::uint8_t { point, sphere, capsule, box, cylinder, hull, triangle };

inline constexpr std::array kProbeKinds{ProbeKind::point,   ProbeKind::sphere,   ProbeKind::capsule,
                                        ProbeKind::box,     ProbeKind::cylinder, ProbeKind::hull,
                                        ProbeKind::triangle};

struct ProbePose {
  glm::dvec3 center{};
  glm::dquat rotation{1, 0, 0, 0};

  [[nodiscard]] ProbePose moved(const glm::dvec3& offset) const { return {center + offset, rotation}; }

  [[nodiscard]] Transform transform() const {
    glm::dmat4 matrix = glm::mat4_cast(rotation);
    matrix[3] = glm::dvec4(center, 1);
    return Transform::from_columns(matrix);
  }
};

glm::dquat random_rotation(std::mt19937& random);

/// A shape that reaches `size` from its centre along its own y axis, and less along the others.
class Probe {
 public:
  using Shapes =
      std::variant<std::vector<Double3>, std::vector<Sphere>, std::vector<Capsule>, std::vector<OrientedBox>,
                   std::vector<Cylinder>, std::vector<PlacedHull>, std::vector<Triangle>>;

  Probe(ProbeKind kind, double size, MemoryResource& memory);

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] Shapes placed(std::span<const ProbePose> poses) const;

  /// The shape's signed distance, in doubles and without the library.
  [[nodiscard]] double distance_to(const ProbePose& pose, const glm::dvec3& point) const;

  /// How far the shape reaches from its centre in a direction of unit length.
  [[nodiscard]] double reach_along(const ProbePose& pose, const glm::dvec3& direction) const;

 private:
  ProbeKind kind_;
  double size_;
  ConvexHull hull_;
};

FieldShapeSpan span_of(const Probe::Shapes& shapes);

/// The least of the distances to the three edges and, if the point's foot lies within them, to the plane.
double distance_to_triangle(const glm::dvec3& point, const std::array<glm::dvec3, 3>& corners);

}  // namespace voxhood::test
