#include "pour.hpp"

#include "voxhood/collision_batches.hpp"

namespace voxhood::view {
namespace {

constexpr double kBallsASecond = 150;
constexpr double kLifetime = 5;
constexpr double kGravity = 1.6;

glm::dvec3 vector_of(const auto& xyz) { return {xyz.x, xyz.y, xyz.z}; }

void bounce(glm::dvec3& velocity, const glm::dvec3& normal) {
  velocity -= 1.1 * std::min(glm::dot(velocity, normal), 0.0) * normal;
}

}  // namespace

void Pour::add(double seconds, const Bounds& bounds) {
  std::uniform_real_distribution<float> share(0.3F, 0.7F);
  for (due_ += seconds * kBallsASecond; due_ >= 1; --due_) {
    glm::vec3 start = glm::mix(bounds.low, bounds.high, glm::vec3(share(random_), 1, share(random_)));
    start.y += 0.15F + share(random_) / 4;
    balls_.push_back({start, {0, -0.3, 0}, 0});
  }
}

void Pour::step(const Grid& grid, double seconds, bool pours, Moment& moment) {
  std::erase_if(balls_, [](const Ball& ball) { return ball.age > kLifetime; });
  if (pours) add(seconds, moment.bounds);
  moment.spheres.clear();
  moment.contacts.clear();
  if (balls_.empty()) return;

  const double voxel = grid.space().voxel_size;
  const double radius = std::clamp(0.011, voxel, 12 * voxel);
  std::vector<Sphere> shapes;
  shapes.reserve(balls_.size());
  for (const Ball& ball : balls_) shapes.push_back({ball.center, radius});
  const std::vector<std::vector<Contact>> contacts = find_contacts(grid, shapes, radius / 3);

  // Contacts push a ball out, and a sweep of its core keeps it from jumping through a wall.
  std::vector<Double3> motions;
  for (std::size_t index = 0; index < balls_.size(); ++index) {
    Ball& ball = balls_[index];
    ball.velocity.y -= kGravity * seconds;
    glm::dvec3 push{};
    for (const Contact& contact : contacts[index]) {
      const glm::dvec3 normal = vector_of(contact.normal);
      push += normal * std::max(-contact.separation - glm::dot(push, normal), 0.0);
      if (contact.separation < radius / 16) bounce(ball.velocity, normal);
      moment.contacts.emplace_back(vector_of(contact.point), radius / 2.5);
    }
    if (!contacts[index].empty()) ball.velocity *= std::exp(-2 * seconds);
    ball.center += push;
    shapes[index] = {ball.center, radius / 2};
    motions.emplace_back(ball.velocity * seconds);
  }
  const std::vector<Hit> hits = sweep(grid, shapes, motions);
  for (std::size_t index = 0; index < balls_.size(); ++index) {
    Ball& ball = balls_[index];
    const Hit& hit = hits[index];
    ball.center +=
        hit.distance > 0 ? glm::normalize(ball.velocity) * hit.distance : ball.velocity * (hit ? 0 : seconds);
    ball.age += seconds;
    if (ball.center.y < radius) {
      ball.center.y = radius;
      bounce(ball.velocity, {0, 1, 0});
    }
    moment.spheres.emplace_back(ball.center, radius * std::clamp(2 * (kLifetime - ball.age), 0.0, 1.0));
  }
}

}  // namespace voxhood::view
