// Position-based cloth, with one pass over the constraints in each of many substeps (Macklin et al. 2019,
// "Small steps in physics simulation").
#pragma once

#include <cstdint>
#include <glm/glm.hpp>
#include <optional>
#include <vector>

#include "self_collision.hpp"
#include "voxhood/distance_field.hpp"
#include "voxhood/mesh_extractor.hpp"

/// Lengths are in world units, and y is up.
struct ClothSettings {
  glm::dvec3 center{};  ///< The cloth starts here, as a level square at rest.
  double side = 1;
  std::uint32_t particles_per_side = 32;
  double friction = 0;
  double gravity = 9.81;
  bool collides_with_itself = true;
  voxhood::Backend backend = voxhood::Backend::automatic;  ///< For self-collision.
};

class Cloth {
 public:
  explicit Cloth(const ClothSettings& settings);

  /// `field` has the obstacle's surface and velocities as they are at the start of the step.
  void step(const voxhood::DistanceField& field, double seconds);

  /// Particles are balls that nearly close the gaps between them, so that no thin part slips through.
  [[nodiscard]] double radius() const { return 0.6 * spacing_; }

  /// How far from a particle's centre a step looks for the surface.
  [[nodiscard]] double search_radius() const { return 1.25 * radius(); }

  [[nodiscard]] const std::vector<glm::dvec3>& positions() const { return positions_; }
  [[nodiscard]] voxhood::ExtractedMesh mesh() const;

 private:
  struct Link {
    std::uint32_t a;
    std::uint32_t b;
    double length;
    double stiffness;  ///< The share of its error that one pass removes.
  };

  void link_all(std::uint32_t across, std::uint32_t down, double stiffness);
  void resolve_impacts(SelfCollision& self_collision);
  void move_freely(double seconds);
  void solve_links();
  void collide(const voxhood::DistanceField& field, double field_age, double seconds);

  ClothSettings settings_;
  double spacing_;
  std::vector<glm::dvec3> positions_;
  std::vector<glm::dvec3> previous_;  ///< The positions one substep ago, which stand for the velocities.
  std::vector<Link> links_;
  std::optional<SelfCollision> self_collision_;
};
