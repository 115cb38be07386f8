#include "pour.hpp"

#include "voxhood/collision_batches.hpp"
#include "voxhood/field_collision_batches.hpp"

namespace voxhood::view {
namespace {

constexpr double kBallsASecond = 150;
constexpr double kLifetime = 5;
constexpr double kGravity = 1.6;

glm::dvec3 vector_of(const auto& xyz) { return {xyz.x, xyz.y, xyz.z}; }

}  // namespace

/// A bounce, and as much friction as that allows towards rolling without slip.
void Pour::Ball::meet(const glm::dvec3& normal) {
  constexpr double kFriction = 0.6;
  const double load = -1.1 * std::min(glm::dot(velocity, normal), 0.0);
  const glm::dvec3 slip = velocity - glm::dot(velocity, normal) * normal - glm::cross(spin, normal);
  const glm::dvec3 grip = -slip * std::min(2.0 / 7, kFriction * load / std::max(glm::length(slip), 1e-12));
  velocity += load * normal + grip;
  spin += 2.5 * glm::cross(grip, normal);
}

void Pour::add(double seconds, const Bounds& bounds) {
  std::uniform_real_distribution<float> share(0.3F, 0.7F);
  for (due_ += seconds * kBallsASecond; due_ >= 1; --due_) {
    glm::vec3 start = glm::mix(bounds.low, bounds.high, glm::vec3(share(random_), 1, share(random_)));
    start.y += 0.15F + share(random_) / 4;
    balls_.push_back({start, {0, -0.3, 0}, 0});
  }
}

void Pour::step(double seconds, bool pours, Moment& moment) {
  std::erase_if(balls_, [](const Ball& ball) { return ball.age > kLifetime; });
  if (pours) add(seconds, moment.bounds);
  moment.spheres.clear();
  moment.contacts.clear();
  if (balls_.empty()) return;
  if (moment.field) {
    move_over(moment.field->field(), seconds, moment);
  } else {
    move_over(moment.grid.grid(), seconds, moment);
  }
}

template <class Obstacle>
void Pour::move_over(const Obstacle& obstacle, double seconds, Moment& moment) {
  // The balls are in the scene, and the queries in the obstacle's world.
  const Placement& placement = moment.placement;
  const double scale = placement.scale();
  const double voxel = 1.0 / placement.resolution;
  const double radius = std::clamp(0.011, voxel, 12 * voxel);
  std::vector<Sphere> shapes;
  shapes.reserve(balls_.size());
  for (const Ball& ball : balls_) shapes.push_back({placement.to_world(ball.center), radius * scale});
  const auto contacts = find_contacts(obstacle, shapes, radius * scale / 3);

  // Contacts push a ball out, and a sweep of its core keeps it from jumping through a wall.
  std::vector<Double3> motions;
  for (std::size_t index = 0; index < balls_.size(); ++index) {
    Ball& ball = balls_[index];
    ball.velocity.y -= kGravity * seconds;
    glm::dvec3 push{};
    for (const auto& contact : contacts[index]) {
      const glm::dvec3 normal = vector_of(contact.normal);
      const double separation = contact.separation / scale;
      push += normal * std::max(-separation - glm::dot(push, normal), 0.0);
      if (separation < radius / 16) ball.meet(normal);
      moment.contacts.emplace_back(placement.to_scene(contact.point), radius / 2.5);
    }
    ball.center += push;
    shapes[index] = {placement.to_world(ball.center), radius * scale / 2};
    motions.emplace_back(ball.velocity * (seconds * scale));
  }
  const auto hits = sweep(obstacle, shapes, motions);
  for (std::size_t index = 0; index < balls_.size(); ++index) {
    Ball& ball = balls_[index];
    const double way = hits[index].distance / scale;
    ball.center +=
        way > 0 ? glm::normalize(ball.velocity) * way : ball.velocity * (hits[index] ? 0 : seconds);
    ball.age += seconds;
    if (ball.center.y < radius) {
      ball.center.y = radius;
      ball.meet({0, 1, 0});
      ball.spin *= std::exp(-6 * seconds);
    }
    moment.spheres.emplace_back(ball.center, radius * std::clamp(2 * (kLifetime - ball.age), 0.0, 1.0));
  }
}

}  // namespace voxhood::view
