// Stands in for a skinned character: any source of vertices and their velocities will do.
#pragma once

#include <cmath>
#include <glm/glm.hpp>
#include <numbers>
#include <utility>
#include <vector>

#include "voxhood/io/mesh.hpp"

/// Twists to and fro about the vertical through its middle. Its foot stays still, and its top turns most.
class TwistingMesh {
 public:
  explicit TwistingMesh(voxhood::io::Mesh mesh) : rest_(std::move(mesh)), box_(rest_.bounds()) { pose(0); }

  void pose(double seconds) {
    constexpr double kWidestTurn = std::numbers::pi / 3;
    constexpr double kRate = 2 * std::numbers::pi / 4;  // There and back in four seconds.
    top_turn_ = kWidestTurn * (1 - std::cos(kRate * seconds)) / 2;
    const double top_spin = kWidestTurn * kRate * std::sin(kRate * seconds) / 2;

    const glm::dvec3 axis((box_.min.x + box_.max.x) / 2, 0, (box_.min.z + box_.max.z) / 2);
    const double height = box_.max.y - box_.min.y;
    vertices_.clear();
    velocities_.clear();
    for (const voxhood::Double3& vertex : rest_.vertices) {
      const double share = height > 0 ? (vertex.y - box_.min.y) / height : 1;
      const double cosine = std::cos(share * top_turn_);
      const double sine = std::sin(share * top_turn_);
      const glm::dvec3 arm = glm::dvec3(vertex.x, vertex.y, vertex.z) - axis;
      const glm::dvec3 turned(cosine * arm.x + sine * arm.z, arm.y, cosine * arm.z - sine * arm.x);
      vertices_.push_back(axis + turned);
      velocities_.push_back(glm::cross(glm::dvec3(0, share * top_spin, 0), turned));
    }
  }

  /// In radians.
  [[nodiscard]] double top_turn() const { return top_turn_; }

  [[nodiscard]] const voxhood::Box& rest_bounds() const { return box_; }

  [[nodiscard]] voxhood::MeshView view() const {
    return {.vertices = vertices_, .indices = rest_.indices, .velocities = velocities_};
  }

 private:
  voxhood::io::Mesh rest_;
  voxhood::Box box_;
  double top_turn_ = 0;
  std::vector<glm::dvec3> vertices_;
  std::vector<glm::dvec3> velocities_;
};
