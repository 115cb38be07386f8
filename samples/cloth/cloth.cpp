#include "cloth.hpp"

#include <algorithm>
#include <cmath>

#include "voxhood/field_collision_batches.hpp"

namespace {

constexpr int kSubsteps = 20;
constexpr double kThickness = 0.25;  // In spacings of the particles.
constexpr double kAirDrag = 1;       // Per second.

glm::dvec3 to_glm(const voxhood::Float3& vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

Cloth::Cloth(const ClothSettings& settings)
    : settings_(settings), spacing_(settings.side / (settings.particles_per_side - 1)) {
  const std::uint32_t count = settings.particles_per_side;
  const glm::dvec3 corner = settings.center - glm::dvec3(settings.side, 0, settings.side) / 2.0;
  for (std::uint32_t row = 0; row < count; ++row) {
    for (std::uint32_t column = 0; column < count; ++column) {
      positions_.push_back(corner + glm::dvec3(column, 0, row) * spacing_);
    }
  }
  previous_ = positions_;

  // Woven cloth shears and bends far more easily than it stretches.
  link_all(1, 1, 0.02);
  link_all(2, 0, 0.01);
  link_all(1, 0, 1);

  if (settings.collides_with_itself) {
    self_collision_.emplace(mesh().indices, kThickness * spacing_, settings.backend);
  }
}

/// Links each particle to the one at an offset, and does the same a quarter turn on.
void Cloth::link_all(std::uint32_t across, std::uint32_t down, double stiffness) {
  const std::uint32_t count = settings_.particles_per_side;
  const double length = std::hypot(across, down) * spacing_;
  const auto at = [&](std::uint32_t column, std::uint32_t row) { return row * count + column; };
  for (std::uint32_t v = 0; v + down < count; ++v) {
    for (std::uint32_t u = 0; u + across < count; ++u) {
      links_.push_back({at(u, v), at(u + across, v + down), length, stiffness});
      links_.push_back({at(v + down, u), at(v, u + across), length, stiffness});
    }
  }
}

void Cloth::step(const voxhood::DistanceField& field, double seconds) {
  const double substep = seconds / kSubsteps;
  if (self_collision_) self_collision_->begin_step(positions_);
  for (int done = 1; done <= kSubsteps; ++done) {
    move_freely(substep);
    solve_links();
    if (self_collision_) self_collision_->repel(positions_);
    collide(field, done * substep, substep);
  }
  if (self_collision_) resolve_impacts(*self_collision_);
}

void Cloth::resolve_impacts(SelfCollision& self_collision) {
  const std::vector<glm::dvec3> wanted = positions_;
  self_collision.end_step(positions_);
  // A correction belongs to the whole step, so the last substep's motion gets only its share.
  for (std::size_t particle = 0; particle < positions_.size(); ++particle) {
    previous_[particle] += (positions_[particle] - wanted[particle]) * (1 - 1.0 / kSubsteps);
  }
}

void Cloth::move_freely(double seconds) {
  const glm::dvec3 fall(0, -settings_.gravity * seconds * seconds, 0);
  for (std::size_t particle = 0; particle < positions_.size(); ++particle) {
    const glm::dvec3 motion = positions_[particle] - previous_[particle];
    previous_[particle] = positions_[particle];
    positions_[particle] += motion * (1 - kAirDrag * seconds) + fall;
  }
}

void Cloth::solve_links() {
  for (const Link& link : links_) {
    const glm::dvec3 span = positions_[link.b] - positions_[link.a];
    const double length = glm::length(span);
    if (length == 0) continue;
    const glm::dvec3 pull = span * (link.stiffness * (length - link.length) / (2 * length));
    positions_[link.a] += pull;
    positions_[link.b] -= pull;
  }
}

void Cloth::collide(const voxhood::DistanceField& field, double field_age, double seconds) {
  const std::vector<voxhood::FieldContact> contacts =
      voxhood::deepest_contacts(field, positions_, search_radius());
  for (std::size_t particle = 0; particle < positions_.size(); ++particle) {
    const voxhood::FieldContact& contact = contacts[particle];
    if (!contact) continue;
    const glm::dvec3 normal = to_glm(contact.normal);
    const glm::dvec3 surface_velocity = to_glm(contact.velocity);

    // The surface has moved on since the field was built.
    const double depth = radius() - contact.separation + glm::dot(surface_velocity, normal) * field_age;
    if (depth <= 0) continue;
    positions_[particle] += normal * depth;

    // Coulomb friction undoes the slip over the surface, by at most `friction` times the push.
    glm::dvec3 slip = positions_[particle] - previous_[particle] - surface_velocity * seconds;
    slip -= normal * glm::dot(slip, normal);
    const double length = glm::length(slip);
    if (length > 0) positions_[particle] -= slip * std::min(1.0, settings_.friction * depth / length);
  }
}

voxhood::ExtractedMesh Cloth::mesh() const {
  voxhood::ExtractedMesh mesh;
  mesh.vertices.assign(positions_.begin(), positions_.end());
  const std::uint32_t count = settings_.particles_per_side;
  for (std::uint32_t row = 0; row + 1 < count; ++row) {
    for (std::uint32_t column = 0; column + 1 < count; ++column) {
      const std::uint32_t first = row * count + column;
      const std::uint32_t below = first + count;
      mesh.indices.insert(mesh.indices.end(), {first, below, below + 1, first, below + 1, first + 1});
    }
  }
  return mesh;
}
