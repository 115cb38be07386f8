// Contacts between two distance fields.
#include <cmath>
#include <random>

#include "support/contacts.hpp"

namespace voxhood::test {
namespace {

std::vector<FieldContact> contacts_between(const DistanceField& first, const ProbePose& first_pose,
                                           const DistanceField& second, const ProbePose& second_pose,
                                           double margin) {
  const std::vector<const DistanceField*> fields{&first, &second};
  const std::vector<FieldBody> bodies{{0, first_pose.transform()}, {1, second_pose.transform()}};
  const std::vector<BodyPair> pairs{{0, 1}};
  return find_contacts(FieldList(fields), bodies, pairs, margin).contacts;
}

TEST_CASE("Two bodies have the separation of their shapes, whatever their voxels' sizes",
          "[contact][property]") {
  const Ring ring;
  const DistanceField field = field_of_mesh(ring.mesh);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> gap(-1, 1);
  for (const double voxel_size : {1.0, 0.4, 1.5}) {
    const Probe probe(ProbeKind::capsule, 20, test_memory());
    const DistanceField body = field_of(Capsule{{0, -12, 0}, {0, 12, 0}, 8},
                                        {.space = {voxel_size, {0.1, 5, -3}}, .backend = backend()});
    for (std::size_t round = 0; round < cases(6); ++round) {
      const ProbePose pose = Ring::pose_near(probe, random, gap(random));
      const double least = least_distance(ring.mesh, probe, pose);
      // Both move together, and so do the contacts.
      const ProbePose world{random_point(random, 500), random_rotation(random)};
      const ProbePose moved{world.center + world.rotation * pose.center, world.rotation * pose.rotation};
      const std::vector<FieldContact> contacts = contacts_between(field, world, body, moved, 1);
      const std::vector<FieldContact> swapped = contacts_between(body, moved, field, world, 1);
      CAPTURE(voxel_size, round, least);
      if (least > 0.9 || least < -1.5) continue;
      REQUIRE_FALSE(contacts.empty());
      REQUIRE_FALSE(swapped.empty());
      CHECK(std::abs(contacts[0].separation - least) < 0.1);
      CHECK(std::abs(swapped[0].separation - least) < 0.1);
      for (const FieldContact& contact : contacts) {
        const Point on_body = point_of(contact.point) + point_of(contact.normal) * double{contact.separation};
        CHECK(std::abs(probe.distance_to(moved, on_body)) < 0.15);
        CHECK(distance_to_mesh(glm::conjugate(world.rotation) * (point_of(contact.point) - world.center),
                               ring.mesh) < 0.15);
      }
      for (const FieldContact& contact : swapped) {
        const Point point = point_of(contact.point);
        CHECK(std::abs(probe.distance_to(moved, point)) < 0.15);
        CHECK(probe.distance_to(moved, point + point_of(contact.normal)) > 0.8);
      }
    }
  }
}

TEST_CASE("Equal cubes rest on four contacts whose normals ignore the common edges", "[contact]") {
  const DistanceField cube = field_of_mesh(box_mesh({{-8, -8, -8}, {8, 8, 8}}));
  std::mt19937 random(2);
  std::vector<std::uint32_t> features;
  for (std::size_t round = 0; round < cases(8); ++round) {
    const ProbePose upper{Point(0, 15.97, 0) + random_point(random, 0.01),
                          turn_by(0.03, random_direction(random))};
    const std::vector<FieldContact> contacts = contacts_between(cube, {}, cube, upper, 0.3);
    CAPTURE(round);
    CHECK(contacts.size() == 4);
    if (round == 0) features = features_of(contacts);
    CHECK(features_of(contacts) == features);
    for (const FieldContact& contact : contacts) {
      CHECK(degrees_between(point_of(contact.normal), {0, 1, 0}) < 1);
      CHECK(std::min(std::abs(contact.point.x), std::abs(contact.point.z)) > 5);
    }
  }
}

TEST_CASE("A body that is deep inside another is told the way out", "[contact]") {
  const Ground ground({}, 50, 80);
  const DistanceField ball = field_of(Sphere{{}, 6});
  for (const double height : {4.0, 1.0, -4.0, -20.0}) {
    const ProbePose pose{{3, height, 2}, turn_by(40, {1, 2, 3})};
    const std::vector<FieldContact> contacts = contacts_between(ground.field, {}, ball, pose, 0);
    const std::vector<FieldContact> swapped = contacts_between(ball, pose, ground.field, {}, 0);
    CAPTURE(height);
    REQUIRE_FALSE(contacts.empty());
    REQUIRE_FALSE(swapped.empty());
    CHECK(contacts[0].normal.y > 0.9F);
    CHECK(swapped[0].normal.y < -0.9F);
    for (const float separation : {contacts[0].separation, swapped[0].separation}) {
      CHECK(separation > height - 6.1);
      CHECK(separation < std::min(height + 6, -1.9));
    }
  }
}

TEST_CASE("Equal cubes that nearly coincide are pushed apart", "[contact][property]") {
  const DistanceField cube = field_of_mesh(box_mesh({Point(-8), Point(8)}));
  std::mt19937 random(5);
  std::vector<Point> offsets{{}, {0.5, 0, 0}, {0, -1, 0}, {2, 0, 0}};
  for (std::size_t round = 0; round < cases(4); ++round) offsets.push_back(random_direction(random) * 2.0);
  for (Point offset : offsets) {
    CAPTURE(offset.x, offset.y, offset.z);
    for (int step = 0; step < 12; ++step) {
      const std::vector<FieldContact> contacts = contacts_between(cube, {}, cube, {offset}, 0);
      if (contacts.empty()) break;
      offset -= point_of(contacts[0].normal) * double{contacts[0].separation};
    }
    CHECK(std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)}) > 15.5);
  }
}

TEST_CASE("A batch of pairs gives the bytes of single queries on the CPU", "[contact]") {
  std::vector<DistanceField> fields;
  fields.push_back(field_of_mesh(torus_mesh(9, 4, 24)));
  fields.push_back(field_of(Box{{-5, -9, -3}, {5, 9, 3}}));
  fields.emplace_back(unit_field());
  const DistanceField hosts[] = {on_host(fields[0]), on_host(fields[1]), on_host(fields[2])};
  std::mt19937 random(3);
  std::vector<FieldBody> bodies;
  std::vector<BodyPair> pairs;
  for (std::uint32_t body = 0; body < 9; ++body) {
    bodies.push_back(
        {body == 0 ? 2 : body % 2, ProbePose{random_point(random, 12), random_rotation(random)}.transform()});
    for (std::uint32_t other = 0; other < body; ++other) pairs.push_back({other, body});
  }
  const FieldContacts found = find_contacts(FieldList(fields), bodies, pairs, 0.5);
  CHECK(found.contacts.size() > 10);
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const auto placed = [&](std::uint32_t body) {
      return PlacedField{hosts[bodies[body].field].view(), bodies[body].transform};
    };
    FieldContact expected[kMaxContacts];
    const std::uint32_t count =
        find_contacts(placed(pairs[index].first), placed(pairs[index].second), 0.5, expected, kMaxContacts);
    CAPTURE(index);
    CHECK(std::ranges::equal(std::as_bytes(found[index]), std::as_bytes(std::span(expected, count))));
  }
}

TEST_CASE("Faulty pairs of bodies are named, or have no contacts in an _async call", "[contact]") {
  const DistanceField ball = field_of(Sphere{{}, 6});
  FieldList fields({&ball, 1});
  const std::vector<FieldBody> bodies{{}, {1}, {0, slanted(1, 2)}, {0, Transform::translation({11, 0, 0})}};
  const std::vector<BodyPair> pairs{{0, 4}, {1, 0}, {0, 2}, {0, 3}};
  const auto only = [&](std::size_t pair) { return find_contacts(fields, bodies, {&pairs[pair], 1}); };
  CHECK_THROWS_WITH(only(0), says("has body 4, but the number of bodies is 4"));
  CHECK_THROWS_WITH(only(1), says("whose field is 1"));
  CHECK_THROWS_WITH(only(2), says("not rigid"));
  const std::vector<FieldBody> lost{{}, {0, Transform::translation({NAN, 0, 0})}};
  CHECK_THROWS_WITH(find_contacts(fields, lost, {&pairs[1], 1}), says("not finite"));
  Buffer<std::uint32_t> counts(pairs.size(), ball.memory());
  find_contacts_async(fields, Buffer<FieldBody>(bodies, ball.memory()),
                      Buffer<BodyPair>(pairs, ball.memory()), 0, counts, {});
  CHECK(counts.download() == std::vector<std::uint32_t>{0, 0, 0, 1});

  CHECK_THROWS_WITH(FieldList(std::span<const DistanceField>()), says("at least one field"));
  const FieldList taken = std::move(fields);
  CHECK_THROWS_WITH(only(3), says("moved from"));
}

}  // namespace
}  // namespace voxhood::test
