// What a solver makes of the contacts.
#include <cmath>
#include <random>

#include "support/solver.hpp"

namespace voxhood::test {
namespace {

/// How far a ball of radius 5 gets in two seconds. contacts_at(centre) gives its contacts.
double distance_rolled(const Point& up, auto contacts_at) {
  Solver solver;
  solver.bodies = {{}, {{up * 5.0}, 1, 1 / (0.4 * 25)}};
  for (int step = 0; step < 240; ++step) {
    solver.add(0, 1, contacts_at(solver.bodies[1].pose.center));
    solver.step();
  }
  return glm::distance(solver.bodies[1].pose.center, up * 5.0);
}

TEST_CASE("A ball rolls down a ramp as on the exact plane", "[contact]") {
  for (const double degrees : {5.0, 10.0, 30.0}) {
    for (const Point& axis : {Point(0, 0, 1), Point(1, 0, 2)}) {
      const Ground ramp({{}, turn_by(degrees, axis)}, 85, 6);
      const Point up = ramp.up();
      const double exact = distance_rolled(up, [&](const Point& center) {
        const double height = glm::dot(center, up);
        const auto floats = [](const glm::vec3& vector) { return Float3{vector.x, vector.y, vector.z}; };
        return std::vector<FieldContact>{
            {floats(center - up * height), static_cast<float>(height - 5), floats(up)}};
      });
      const double rolled = distance_rolled(
          up, [&](const Point& center) { return contacts_of(ramp.field, Sphere{center, 5}, 1); });
      CAPTURE(degrees, axis.x, exact, rolled);
      CHECK(std::abs(exact / (2 * Solver::kGravity * std::sin(glm::radians(degrees)) / 1.4) - 1) < 0.01);
      CHECK(std::abs(rolled / exact - 1) < 0.02);
    }
  }
}

TEST_CASE("A moving surface drags what lies on it", "[contact]") {
  const io::Mesh belt = box_mesh({{-30, -5, -10}, {30, 0, 10}});
  const std::vector<Double3> velocities(belt.vertices.size(), {8, 0, 0});
  const DistanceField field =
      distance_field({belt.vertices, belt.indices, {}, velocities}, unit_field(3, {.velocities = true}));
  Solver solver;
  solver.bodies = {{}, {{{0, 2, 0}}, 1, 0.375}};
  for (int step = 0; step < 60; ++step) {
    const auto [center, turn] = solver.bodies[1].pose;
    solver.add(0, 1,
               contacts_of(field, OrientedBox{center, {2, 2, 2}, {turn.x, turn.y, turn.z, turn.w}}, 0.5));
    solver.step();
  }
  CHECK(glm::distance(solver.bodies[1].velocity, Point(8, 0, 0)) < 0.01);
}

TEST_CASE("Ten stacked voxel bodies stay at rest", "[contact]") {
  const auto voxel_body = [](const Box& box) {
    Grid grid(unit_settings(Mode::solid));
    Editor().add(grid, box);
    DistanceField field(unit_field());
    FieldBuilder().build(field, grid);
    return field;
  };
  std::vector<DistanceField> fields;
  fields.push_back(voxel_body({{-20, -4, -20}, {20, 0, 20}}));
  fields.push_back(voxel_body({{-7, -3, -7}, {7, 3, 7}}));
  const FieldList list(fields);

  std::mt19937 random(1);
  Solver solver;
  solver.bodies.emplace_back();
  std::vector<BodyPair> pairs;
  for (std::uint32_t level = 0; level < 10; ++level) {
    // Some are exactly in line, and the others shifted and turned.
    const Point noise = level % 3 == 0 ? Point() : random_point(random, 1);
    solver.bodies.push_back(
        {{{noise.x, 3 + 6.0 * level, noise.z}, turn_by(45 * noise.y, {0, 1, 0})}, 1, 0.04});
    pairs.push_back({level, level + 1});
  }
  const std::vector<RigidBody> start = solver.bodies;
  std::vector<RigidBody> settled;
  for (int step = 0; step < 1000; ++step) {
    if (step == 300) settled = solver.bodies;
    std::vector<FieldBody> bodies;
    bodies.reserve(solver.bodies.size());
    for (const RigidBody& body : solver.bodies) {
      bodies.push_back({bodies.empty() ? 0U : 1U, body.pose.transform()});
    }
    const FieldContacts found = find_contacts(list, bodies, pairs, 0.25);
    for (std::uint32_t pair = 0; pair < pairs.size(); ++pair) solver.add(pair, pair + 1, found[pair]);
    solver.step();
  }
  for (std::size_t body = 1; body < start.size(); ++body) {
    CAPTURE(body);
    // A field from voxels has rounded edges, so the stack leans a little as it settles.
    CHECK(glm::distance(solver.bodies[body].pose.center, start[body].pose.center) < 0.3);
    CHECK(glm::distance(solver.bodies[body].pose.center, settled[body].pose.center) < 0.005);
    CHECK(glm::length(solver.bodies[body].velocity) < 0.005);
  }
}

}  // namespace
}  // namespace voxhood::test
