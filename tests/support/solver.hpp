// A minimal rigid-body solver, by sequential impulses, which starts each step from the last one's impulses.
#pragma once

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "support/contacts.hpp"

namespace voxhood::test {

/// Its inertia is the same about all axes. It does not move if both inverses are zero.
struct RigidBody {
  ProbePose pose{};
  double inverse_mass = 0;
  double inverse_inertia = 0;
  Point velocity{};
  Point spin{};
};

class Solver {
 public:
  static constexpr double kStep = 1.0 / 120;
  static constexpr double kGravity = 100;

  std::vector<RigidBody> bodies;
  double friction = 0.8;

  /// The normals point from the first body to the second.
  void add(std::uint32_t first, std::uint32_t second, std::span<const FieldContact> contacts) {
    for (const FieldContact& contact : contacts) {
      rows_.push_back({first,
                       second,
                       contact,
                       last_[{first, second, contact.feature}],
                       {point_of(contact.point) - bodies[first].pose.center,
                        point_of(contact.point) - bodies[second].pose.center}});
    }
  }

  void step() {
    for (int substep = 0; substep < kSubsteps; ++substep) {
      for (RigidBody& body : bodies) body.velocity.y -= body.inverse_mass > 0 ? kGravity * kSubstep : 0;
      for (const Row& row : rows_) push(row, row.impulse);
      for (Row& row : rows_) solve(row, /*is_spring=*/true);
      move();
      for (Row& row : rows_) solve(row, /*is_spring=*/false);
    }
    last_.clear();
    for (const Row& row : rows_) last_[{row.first, row.second, row.contact.feature}] = row.impulse;
    rows_.clear();
  }

 private:
  /// A tall stack sways under longer steps, even with exact contacts.
  static constexpr int kSubsteps = 8;
  static constexpr double kSubstep = kStep / kSubsteps;

  struct Row {
    std::uint32_t first;
    std::uint32_t second;
    FieldContact contact;
    Point impulse;
    Point arms[2];
  };

  static Point arm_of(const Row& row, std::uint32_t body) { return row.arms[body == row.first ? 0 : 1]; }

  void push(const Row& row, const Point& impulse) {
    for (const auto& [number, own] : {std::pair(row.first, -impulse), std::pair(row.second, impulse)}) {
      bodies[number].velocity += own * bodies[number].inverse_mass;
      bodies[number].spin += glm::cross(arm_of(row, number), own) * bodies[number].inverse_inertia;
    }
  }

  [[nodiscard]] Point slip_of(const Row& row) const {
    const auto at = [&](std::uint32_t body) {
      return bodies[body].velocity + glm::cross(bodies[body].spin, arm_of(row, body));
    };
    return at(row.second) - at(row.first) - point_of(row.contact.velocity);
  }

  [[nodiscard]] double mass_along(const Row& row, const Point& direction) const {
    double inverse = 0;
    for (const std::uint32_t body : {row.first, row.second}) {
      const Point lever = glm::cross(arm_of(row, body), direction);
      inverse += bodies[body].inverse_mass + glm::dot(lever, lever) * bodies[body].inverse_inertia;
    }
    return 1 / inverse;
  }

  void move() {
    for (Row& row : rows_) {
      row.contact.separation +=
          static_cast<float>(glm::dot(slip_of(row), point_of(row.contact.normal)) * kSubstep);
    }
    for (RigidBody& body : bodies) {
      body.pose.center += body.velocity * kSubstep;
      glm::dquat& turn = body.pose.rotation;
      turn = glm::normalize(turn + glm::dquat(0, body.spin) * turn * (kSubstep / 2));
    }
  }

  /// A penetration acts as a damped spring while the bodies move, and is rigid afterwards (Catto's soft
  /// step).
  void solve(Row& row, bool is_spring) {
    constexpr double kFrequency = 0.8 / kSubstep;
    constexpr double kDamping = 20 + kSubstep * kFrequency;
    const Point normal = point_of(row.contact.normal);
    const double gap = row.contact.separation;
    const double recovery = is_spring ? kFrequency / kDamping : 0;
    const double give = is_spring && gap < 0 ? 1 / (1 + kSubstep * kFrequency * kDamping) : 0;
    const double closing = -glm::dot(slip_of(row), normal) - gap * (gap > 0 ? 1 / kSubstep : recovery);
    const double before = glm::dot(row.impulse, normal);
    const double load = std::max((1 - give) * (before + closing * mass_along(row, normal)), 0.0);
    push(row, normal * (load - before));

    const Point held = row.impulse - normal * before;
    const Point slip = slip_of(row) - normal * glm::dot(slip_of(row), normal);
    Point grip = glm::length(slip) > 0 ? held - slip * mass_along(row, glm::normalize(slip)) : held;
    if (glm::length(grip) > friction * load) grip *= friction * load / glm::length(grip);
    push(row, grip - held);
    row.impulse = normal * load + grip;
  }

  std::vector<Row> rows_;
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, Point> last_;
};

}  // namespace voxhood::test
