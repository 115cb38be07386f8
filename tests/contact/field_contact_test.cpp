// The contacts of shapes with distance fields, against planes and brute force.
#include <cmath>
#include <random>

#include "support/contacts.hpp"

namespace voxhood::test {
namespace {

constexpr double kSizes[] = {0.6, 2, 5, 14};

/// Each shape's contacts come deepest first, within the margin, and with features of their own.
void check_form(const FieldContacts& found, double margin) {
  for (std::size_t shape = 0; shape < found.size(); ++shape) {
    const std::vector<std::uint32_t> features = features_of(found[shape]);
    REQUIRE(std::ranges::adjacent_find(features) == features.end());
    REQUIRE(std::ranges::is_sorted(found[shape], {}, &FieldContact::separation));
  }
  REQUIRE(std::ranges::all_of(found.contacts, [&](const FieldContact& contact) {
    return contact.separation <= margin && std::abs(glm::length(point_of(contact.normal)) - 1) < 1e-4;
  }));
}

void check_on_plane(std::span<const FieldContact> contacts, ProbeKind kind, const Ground& ground,
                    double expected) {
  CHECK(std::abs(contacts.front().separation - expected) < 0.05);
  CHECK(contacts.size() <= (kind <= ProbeKind::sphere ? 1U : 5U));
  if (kind == ProbeKind::capsule) CHECK(contacts.size() <= 2);
  if (kind == ProbeKind::box) CHECK(contacts.size() <= 4);
  CHECK(degrees_between(point_of(contacts.front().normal), ground.up()) < 1);
  for (const FieldContact& contact : contacts) {
    CHECK(std::abs(glm::dot(point_of(contact.point) - ground.pose.center, ground.up())) < 0.1);
  }
}

void check_heights(const Ground& ground, ProbeKind kind, double size, std::mt19937& random) {
  const Probe probe(kind, size, test_memory());
  std::vector<ProbePose> poses;
  std::vector<double> separations;
  for (std::size_t round = 0; round < cases(2); ++round) {
    for (const double separation : {-9.0, -1.7, -0.3, 0.0, 0.4, 3.7, 4.5}) {
      const ProbePose own =
          round == 0 ? ProbePose{} : ProbePose{random_point(random, 10), random_rotation(random)};
      poses.push_back(ground.under(probe, own, separations.emplace_back(separation)));
    }
  }
  constexpr double kMargin = 4;
  const Probe::Shapes shapes = probe.placed(poses);
  const FieldContacts found = find_contacts(ground.field, span_of(shapes), kMargin);
  const std::vector<FieldContact> deepest = deepest_contacts(ground.field, span_of(shapes), kMargin);
  const std::vector<std::uint8_t> overlapping = overlaps(ground.field, span_of(shapes));
  check_form(found, kMargin);
  for (std::size_t shape = 0; shape < poses.size(); ++shape) {
    const double expected = separations[shape];
    CAPTURE(probe.name(), size, shape, expected, ground.up().x);
    if (expected != 0) CHECK((overlapping[shape] == 1) == (expected < 0));
    CHECK(static_cast<bool>(deepest[shape]) == (expected < kMargin));
    CHECK(found[shape].empty() == (expected > kMargin));
    if (found[shape].empty()) continue;
    CHECK(std::abs(deepest[shape].separation - expected) < 0.05);
    check_on_plane(found[shape], kind, ground, expected);
  }
}

TEST_CASE("On a plane every shape has its exact separation, near, far and deep", "[contact][property]") {
  std::mt19937 random(1);
  for (const ProbePose& top : {ProbePose{}, ProbePose{{0.3, 0.7, 0.1}, turn_by(23, {1, 0.3, 2})}}) {
    const Ground ground(top, 70, 90);
    for (const ProbeKind kind : kProbeKinds) {
      for (const double size : kSizes) check_heights(ground, kind, size, random);
    }
  }
}

void check_on_mesh(std::span<const FieldContact> contacts, const io::Mesh& mesh, const Probe& probe,
                   double size, const ProbePose& pose, double margin) {
  const double least = least_distance(mesh, probe, pose);
  CAPTURE(least, contacts.size());
  if (least > margin - 0.1) return;
  REQUIRE_FALSE(contacts.empty());
  const FieldContact& first = contacts.front();
  CAPTURE(first.separation);
  if (first.separation > 0) {
    CHECK(std::abs(first.separation - least) < 0.1);
  } else {
    // Moving by the depth leaves no gap, and frees a shape that is too small to meet the mesh twice.
    const double left =
        least_distance(mesh, probe, pose.moved(point_of(first.normal) * -double{first.separation}));
    CHECK(left < 0.1);
    if (size <= 2) CHECK(left > -0.15);
  }
  for (const FieldContact& contact : contacts) {
    // Only a shallow first contact must lie at the nearest points.
    const double tolerance = &contact == &first && first.separation > -1 ? 0.15 : 0.5;
    const Point on_shape = point_of(contact.point) + point_of(contact.normal) * double{contact.separation};
    CHECK(std::abs(probe.distance_to(pose, on_shape)) < tolerance);
    CHECK(distance_to_mesh(point_of(contact.point), mesh) < tolerance);
  }
}

TEST_CASE("Separations from a curved mesh agree with brute force", "[contact][property]") {
  const Ring ring;
  const DistanceField field = field_of_mesh(ring.mesh);
  std::mt19937 random(2);
  std::uniform_real_distribution<double> gap(-2, 2.5);
  for (const ProbeKind kind : kProbeKinds) {
    for (const double size : kSizes) {
      const Probe probe(kind, size, test_memory());
      std::vector<ProbePose> poses(cases(3));
      for (ProbePose& pose : poses) pose = Ring::pose_near(probe, random, gap(random));
      constexpr double kMargin = 3;
      const FieldContacts found = find_contacts(field, span_of(probe.placed(poses)), kMargin);
      check_form(found, kMargin);
      for (std::size_t shape = 0; shape < poses.size(); ++shape) {
        CAPTURE(probe.name(), size, shape);
        check_on_mesh(found[shape], ring.mesh, probe, size, poses[shape], kMargin);
      }
    }
  }
}

TEST_CASE("The deepest separation changes no faster than the shape moves", "[contact][property]") {
  const DistanceField field = field_of_mesh(Ring().mesh);
  std::mt19937 random(3);
  constexpr double kStride = 0.4;
  for (std::size_t round = 0; round < cases(1); ++round) {
    for (const ProbeKind kind : kProbeKinds) {
      const Probe probe(kind, 4, test_memory());
      std::vector<ProbePose> poses{Ring::pose_near(probe, random, 1)};
      const Point core = glm::normalize(poses[0].center * Point(1, 1, 0)) * Ring::kRadius;
      const Point inwards = glm::normalize(core - poses[0].center + random_point(random, 3));
      while (poses.size() < 40) poses.push_back(poses.back().moved(inwards * kStride));
      const std::vector<FieldContact> deepest = deepest_contacts(field, span_of(probe.placed(poses)), 10);
      for (std::size_t step = 1; step < poses.size(); ++step) {
        CAPTURE(round, probe.name(), step, deepest[step].separation);
        CHECK(std::abs(deepest[step].separation - deepest[step - 1].separation) < kStride + 0.3);
      }
    }
  }
}

TEST_CASE("A resting shape keeps its contacts' features as it slides", "[contact]") {
  const Ground ground({{0.3, 0.7, 0.1}, turn_by(11, {1, 0.3, 2})});
  const glm::dquat lying = turn_by(90, {1, 0, 0});
  const std::tuple<ProbeKind, glm::dquat, std::size_t> rests[] = {{ProbeKind::sphere, lying, 1},
                                                                  {ProbeKind::capsule, lying, 2},
                                                                  {ProbeKind::box, lying, 4},
                                                                  {ProbeKind::cylinder, lying, 2},
                                                                  {ProbeKind::cylinder, {1, 0, 0, 0}, 4},
                                                                  {ProbeKind::triangle, lying, 3}};
  std::mt19937 random(4);
  for (const auto& [kind, rotation, count] : rests) {
    for (const double size : {1.0, 12.0}) {
      const Probe probe(kind, size, test_memory());
      std::vector<ProbePose> poses(8);
      for (ProbePose& pose : poses) {
        pose = ground.under(
            probe, {random_point(random, 10), turn_by(0.01, random_direction(random)) * rotation}, -0.02);
      }
      const FieldContacts found = find_contacts(ground.field, span_of(probe.placed(poses)), 0.25);
      for (std::size_t step = 0; step < poses.size(); ++step) {
        CAPTURE(probe.name(), size, step);
        CHECK(found[step].size() == count);
        CHECK(features_of(found[step]) == features_of(found[0]));
      }
    }
  }
}

TEST_CASE("A box that overhangs a table, or lies on a smaller one, is held across their overlap",
          "[contact]") {
  const DistanceField table = field_of_mesh(box_mesh({{-10, -8, -10}, {10, 0, 10}}));
  for (const Box& box : {Box{{2, -0.05, -6}, {40, 5, 5}}, Box{{-300, -0.05, -200}, {100, 30, 300}}}) {
    const std::vector<FieldContact> contacts = contacts_of(table, box, 0.25);
    REQUIRE(contacts.size() == 4);
    for (const double x : {std::max(box.min.x, -10.0), std::min(box.max.x, 10.0)}) {
      for (const double z : {std::max(box.min.z, -10.0), std::min(box.max.z, 10.0)}) {
        CAPTURE(x, z);
        CHECK(std::ranges::any_of(contacts, [&](const FieldContact& contact) {
          return glm::distance(point_of(contact.point), Point(x, 0, z)) < 2.5 &&
                 std::abs(contact.separation + 0.05) < 0.01 && contact.normal.y > 0.9999F;
        }));
      }
    }
  }
}

TEST_CASE("A shape in a corner has a patch for each wall", "[contact]") {
  const DistanceField room =
      built(FieldDifference{Box{{-20, -20, -20}, {20, 20, 20}}, Box{{-9.7, -9.7, -9.7}, {40, 40, 40}}});
  for (const double size : {1.0, 2.0, 8.0}) {
    const Point center(size - 9.75);
    CAPTURE(size);
    const std::vector<FieldContact> of_sphere = contacts_of(room, Sphere{center, size}, 0.1);
    if (size > 1) CHECK(of_sphere.size() == 3);
    for (const std::vector<FieldContact>& contacts :
         {of_sphere, contacts_of(room, Box{center - size, center + size + 3.0}, 0.1)}) {
      for (const Point& wall : {Point(1, 0, 0), Point(0, 1, 0), Point(0, 0, 1)}) {
        CHECK(std::ranges::any_of(contacts, [&](const FieldContact& contact) {
          return degrees_between(point_of(contact.normal), wall) < 3 &&
                 std::abs(contact.separation + 0.05) < 0.05;
        }));
      }
    }
  }
}

TEST_CASE("A sphere in a corner is as deep as in its nearest wall", "[contact][property]") {
  const DistanceField room =
      built(FieldDifference{Box{{-20, -20, -20}, {20, 20, 20}}, Box{{-9.7, -9.7, -9.7}, {40, 40, 40}}},
            unit_field(5));
  std::mt19937 random(3);
  for (std::size_t round = 0; round < cases(200); ++round) {
    const Point heights = Point(2.5) + random_point(random, 1).x + random_point(random, 0.3);
    CAPTURE(heights.x, heights.y, heights.z);
    const double nearest = std::min({heights.x, heights.y, heights.z});
    const std::vector<FieldContact> contacts = contacts_of(room, Sphere{heights - 9.7, nearest + 0.1}, 0);
    REQUIRE(!contacts.empty());
    CHECK(std::abs(contacts[0].separation + 0.1) < 0.15);
  }
}

TEST_CASE("A sphere on a thin wall does not feel its far side", "[contact][property]") {
  std::mt19937 random(4);
  std::uniform_real_distribution<double> radius(2, 10);
  for (const double thickness : {2.0, 3.0}) {
    const Ground wall({{}, turn_by(40, {1, 0.3, 0.5})}, 25, thickness);
    for (std::size_t round = 0; round < cases(60); ++round) {
      const Point place = random_point(random, 1) * Point(9, 0.4, 9);
      const double size = radius(random);
      const Sphere sphere{wall.pose.rotation * (place + Point(0, size, 0)), size};
      const std::vector<FieldContact> contacts = contacts_of(wall.field, sphere, 0.5);
      CAPTURE(thickness, round);
      REQUIRE(contacts.size() == 1);
      CHECK(degrees_between(point_of(contacts[0].normal), wall.up()) < 10);
      CHECK(std::abs(contacts[0].separation - place.y) < 0.1);
    }
  }
}

TEST_CASE("A spike is found under the middle of a large face, and a rod across an edge", "[contact]") {
  std::mt19937 random(5);
  for (std::size_t round = 0; round < cases(6); ++round) {
    const Point tip = random_point(random, 1);
    const DistanceField spike = field_of(Capsule{tip - Point(0, 30, 0), tip - Point(0, 1.5, 0), 1.5});
    for (const double separation : {0.5, -0.5, -6.0}) {
      CAPTURE(round, separation);
      const double height = tip.y + separation;
      const std::vector<FieldContact> contacts =
          contacts_of(spike, Box{{-90, height, -80}, {70, height + 40, 60}}, 1);
      REQUIRE(contacts.size() == 1);
      CHECK(std::abs(contacts[0].separation - separation) < 0.1);
      CHECK(contacts[0].normal.y > 0.999F);
    }
    const Point side = tip + Point(1.2, -10, 0);
    const std::vector<FieldContact> crossing =
        contacts_of(spike, Capsule{side - Point(0, 9, 50), side + Point(0, 9, 50), 0}, 0);
    REQUIRE_FALSE(crossing.empty());
    CHECK(std::abs(crossing[0].separation + 0.3) < 0.15);
    CHECK(crossing[0].normal.x > 0.9F);
  }
}

TEST_CASE("A shape that is sunk in a wall leaves it by the nearer side", "[contact][property]") {
  std::mt19937 random(6);
  for (const double thickness : {4.0, 40.0}) {
    const Ground wall({{0.2, 0.4, 0}, turn_by(17, {1, 0, 1})}, 60, thickness);
    for (const ProbeKind kind : kProbeKinds) {
      const Probe probe(kind, 6, test_memory());
      for (std::size_t round = 0; round < cases(2); ++round) {
        const double side = round % 2 == 0 ? 1 : -1;
        const Point middle = wall.pose.center - wall.up() * thickness / 2.0;
        const std::vector<ProbePose> poses{
            {middle + wall.up() * side * thickness * 0.3, random_rotation(random)}};
        const FieldContacts found = find_contacts(wall.field, span_of(probe.placed(poses)));
        CAPTURE(thickness, probe.name(), round);
        REQUIRE_FALSE(found.contacts.empty());
        CHECK(found.contacts[0].separation < -0.2 * thickness + 0.1);
        CHECK(glm::dot(point_of(found.contacts[0].normal), wall.up()) * side > 0.7);
        for (const FieldContact& contact : found.contacts) {
          CHECK(glm::dot(point_of(contact.normal), wall.up()) * side > -0.5);
        }
      }
    }
  }
}

TEST_CASE("A contact has its surface's instance and velocity, in world units", "[contact]") {
  const io::Mesh cube = box_mesh({{-1, -1, -1}, {1, 0, 1}});
  std::vector<Double3> velocities;
  velocities.reserve(cube.vertices.size());
  for (const Double3& vertex : cube.vertices) velocities.emplace_back(vertex.z, 0, -vertex.x);
  const std::vector<MeshView> meshes{{cube.vertices, cube.indices, {}, velocities}};
  const Double3 far{4000, 0, -3000};
  const std::vector<Instance> instances{{.id = 7}, {.transform = Transform::translation(far), .id = 9}};
  DistanceField field({.space = {0.05, {1, 2, 3}},
                       .channels = {.instance_ids = true, .velocities = true},
                       .backend = backend()});
  FieldBuilder().build(field, Scene(meshes, instances, field.memory()));

  const std::vector<Sphere> balls{{{0.5, 0.29, 0.25}, 0.3}, {{far.x + 0.5, 0.29, far.z + 0.25}, 0.3}};
  const std::vector<FieldContact> contacts = deepest_contacts(field, balls);
  CHECK(contacts[0].instance_id == 7);
  CHECK(contacts[1].instance_id == 9);
  for (const FieldContact& contact : contacts) {
    CHECK(std::abs(contact.separation + 0.01) < 2e-4);
    CHECK(glm::distance(point_of(contact.velocity), Point(0.25, 0, -0.5)) < 0.05);
  }
  CHECK(contacts_of(field_of(Sphere{{}, 3}), Sphere{{0, 4, 0}, 2}, 0).at(0).instance_id == kNoId);
}

TEST_CASE("Batches of any size give the bytes of a view on the CPU, and short rows keep the deepest",
          "[contact]") {
  const DistanceField field = field_of_mesh(Ring().mesh);
  const DistanceField host = on_host(field);
  std::mt19937 random(7);
  // A GPU divides a large batch in other ways than a small one.
  const std::size_t count = backend() == Backend::cpu ? 60 : 70'000;
  std::vector<Sphere> spheres;
  std::vector<OrientedBox> boxes;
  const Probe probe(ProbeKind::sphere, 1, test_memory());
  for (std::size_t index = 0; index < count; ++index) {
    const auto [center, turn] = Ring::pose_near(probe, random, 0);
    const double size = index % 29 == 0 ? 13 : 1.25 + 0.25 * static_cast<double>(index % 3);
    spheres.push_back({center, size});
    boxes.push_back({center, Point(size), {turn.x, turn.y, turn.z, turn.w}});
  }
  const auto check = [&]<class Shape>(const std::vector<Shape>& shapes) {
    const FieldContacts found = find_contacts(field, shapes, 0.5);
    const Buffer<Shape> local(shapes, field.memory());
    Buffer<std::uint32_t> counts(count, field.memory());
    Buffer<FieldContact> rows(count, field.memory());
    find_contacts_async(field, local, 0.5, counts, rows);
    const std::vector<std::uint32_t> totals = counts.download();
    const std::vector<FieldContact> firsts = rows.download();
    for (std::size_t index = 0; index < count; index += 1 + index / 100) {
      FieldContact expected[kMaxContacts];
      const std::uint32_t total = find_contacts(host.view(), shapes[index], 0.5, expected, kMaxContacts);
      CAPTURE(index);
      REQUIRE(total > 0);
      REQUIRE(found[index].size() == total);
      CHECK(totals[index] == total);
      CHECK(std::ranges::equal(std::as_bytes(found[index]), std::as_bytes(std::span(expected, total))));
      CHECK(firsts[index].feature == expected[0].feature);
    }
    const std::vector<Point> motions(count, {1, -2, 3});
    const std::vector<FieldHit> hits = sweep(field, shapes, motions);
    for (std::size_t index = 0; index < count; index += 1 + index / 10) {
      const FieldHit expected = sweep(host.view(), shapes[index], motions[index]);
      CHECK(std::ranges::equal(std::as_bytes(std::span(&hits[index], 1)),
                               std::as_bytes(std::span(&expected, 1))));
    }
    // The fewer the shapes, the more warps share each.
    for (std::size_t few = 100; few < count / 16; few *= 2) {
      const FieldContacts first = find_contacts(field, std::span(shapes).first(few), 0.5);
      CHECK(std::ranges::equal(std::as_bytes(std::span(first.contacts)),
                               std::as_bytes(std::span(found.contacts).first(found.starts[few]))));
    }
  };
  check(spheres);
  check(boxes);
}

TEST_CASE("Faulty shapes find nothing, and faulty calls say why", "[contact]") {
  const DistanceField field = field_of(Sphere{{}, 6});
  const double nan = std::nan("");
  const auto finds_nothing = [&](const auto& shapes) {
    const std::vector<Double3> motions(shapes.size(), {0, -1, 0});
    CHECK(find_contacts(field, shapes, 1).contacts.empty());
    CHECK(std::ranges::count(sweep(field, shapes, motions), true, &FieldHit::is_hit) == 0);
  };
  finds_nothing(std::vector<Double3>{{nan, 0, 0}, {kInfinity, 0, 0}, {1e300, 0, 0}});
  finds_nothing(std::vector<Sphere>{{{}, -1}, {{}, nan}, {{}, kInfinity}, {{}, 1e9}});
  finds_nothing(std::vector<Capsule>{{{}, {nan, 0, 0}, 1}, {{}, {}, -1}, {{-1e300, 0, 0}, {1e300, 0, 0}, 1}});
  finds_nothing(std::vector<Box>{{{1, 1, 1}, {}}, {{}, {nan, 1, 1}}});
  finds_nothing(std::vector<OrientedBox>{{{}, {1, 1, 1}, {0, 0, 0, 0}}, {{}, {1, -1, 1}}});
  finds_nothing(std::vector<Cylinder>{{{}, -1, 1}, {{}, 1, nan}});
  finds_nothing(std::vector<Triangle>{{{}, {}, {0, nan, 0}}, {{}, {}, {}, -1}});

  const std::vector<Sphere> one{{{0, 6, 0}, 1}};
  CHECK(find_contacts(DistanceField(unit_field()), one, 100).contacts.empty());
  CHECK(find_contacts(field, std::vector<Sphere>{}).size() == 0);
  CHECK_THROWS_WITH(find_contacts(field, one, -1), says("margin"));
  CHECK_THROWS_WITH(deepest_contacts(field, one, nan), says("margin"));
  CHECK_THROWS_WITH(sweep(field, one, {}), says("0 motions for 1 shapes"));
  CHECK_THROWS_WITH(overlaps(field, std::vector<PlacedHull>(1)), says("shape 0 has no hull"));
  const Buffer<Sphere> local(one, field.memory());
  Buffer<std::uint32_t> counts(1, field.memory());
  Buffer<FieldContact> rows(kMaxContacts + 1, field.memory());
  CHECK_THROWS_WITH(find_contacts_async(field, local, 0, counts, rows), says("past the limit of 32"));
  CHECK_THROWS_WITH(deepest_contacts_async(field, local, 0, {}), says("room for only 0"));
}

TEST_CASE("Shapes without a volume, and margins of any width, give the same separation", "[contact]") {
  const DistanceField field = field_of(Sphere{{}, 20});
  for (const double separation : {-12.0, -0.5, 0.5, 300.0}) {
    const Point at = glm::normalize(Point(1, 2, 3)) * (20 + separation);
    const auto check = [&](const auto& shape) {
      const std::vector<FieldContact> contacts = contacts_of(field, shape, 1e30);
      CAPTURE(separation, contacts.size());
      REQUIRE_FALSE(contacts.empty());
      CHECK(std::abs(contacts[0].separation - separation) < 0.1);
      CHECK(degrees_between(point_of(contacts[0].normal), at) < 5);
    };
    check(Sphere{at, 0});
    check(Capsule{at, at, 0});
    check(Box{at, at});
    check(Cylinder{at, 0, 0});
    check(Triangle{at, at, at});
  }
}

}  // namespace
}  // namespace voxhood::test
