#include <set>

#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {
namespace {

std::set<std::uint64_t> features_of(const std::vector<Contact>& contacts) {
  std::set<std::uint64_t> features;
  for (const Contact& contact : contacts) features.insert(contact.feature);
  return features;
}

template <class Shape>
std::vector<Contact> contacts_of(const Grid& grid, const Shape& shape, double margin = 0) {
  return find_contacts(grid, std::vector{shape}, margin).front();
}

template <class IsSet>
Grid grid_where(IsSet is_set) {
  std::vector<Int3> voxels = voxels_between({-14, -14, -14}, {14, 14, 14});
  std::erase_if(voxels, [&](Int3 voxel) { return !is_set(voxel.x, voxel.y, voxel.z); });
  return grid_of(voxels);
}

Rotation about_y(double angle) { return {0, std::sin(angle / 2), 0, std::cos(angle / 2)}; }

std::ptrdiff_t count_along(const std::vector<Contact>& contacts, Float3 normal) {
  return std::ranges::count(contacts, normal, &Contact::normal);
}

}  // namespace

TEMPLATE_TEST_CASE("Contacts lie on open voxels, and a shape that overlaps has one", "[collision]", Sphere,
                   Capsule, Box, OrientedBox) {
  constexpr double kMargin = 0.4;
  Playground ground(GENERATE(Mode::conservative, Mode::solid), GENERATE(0, 1));
  const std::vector<TestType> shapes = ground.shapes<TestType>(150, 2);
  const std::vector<std::vector<Contact>> all = find_contacts(ground.grid, shapes, kMargin);
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    CAPTURE(number);
    const std::vector<Contact>& contacts = all[number];
    REQUIRE((!contacts.empty() && contacts[0].separation < 0) == !ground.met_by(shapes[number]).empty());
    REQUIRE(std::ranges::is_sorted(contacts, {}, &Contact::separation));
    REQUIRE(features_of(contacts).size() == contacts.size());
    for (const Contact& contact : contacts) {
      const Point normal = point_of(contact.normal);
      REQUIRE(has(ground.voxels, contact.voxel));
      REQUIRE(distance_to(point_of(contact.point), contact.voxel) < 1e-8);
      REQUIRE(std::abs(glm::length(normal) - 1) < 1e-6);
      REQUIRE(contact.separation <= kMargin);
      const Point within = glm::mix(point_of(contact.point), point_of(contact.voxel) + 0.5, 1e-7);
      REQUIRE_FALSE(has(ground.voxels, GridSpace{}.voxel_at(within + normal * 0.1)));
    }
  }
}

TEST_CASE("A sphere between two layers of voxels keeps its contacts", "[collision]") {
  const Grid corner = grid_where([](int x, int y, int /*z*/) { return x >= 0 || y >= 0; });
  CHECK(contacts_of(corner, Sphere{{0, 0, 0.5}, 1}).size() == 2);

  // A wide margin takes the search through the levels, in place of the eight bricks.
  const Grid rubble =
      grid_where([](int x, int y, int z) { return (x * x + 3 * y * z + 5 * y + x * z) % 4 == 0; });
  for (const Int3& halves : voxels_between({-4, -4, -4}, {4, 4, 4})) {
    const Sphere sphere{{halves.x / 2.0, halves.y / 2.0, halves.z / 2.0}, 0.8};
    std::vector<Contact> wide = contacts_of(rubble, sphere, 6);
    std::erase_if(wide, [](const Contact& contact) { return contact.separation > 0; });
    CAPTURE(halves);
    REQUIRE(features_of(contacts_of(rubble, sphere)) == features_of(wide));
  }
}

TEST_CASE("A sphere's contacts are the local minima of its distance", "[collision]") {
  Playground ground(GENERATE(Mode::thin, Mode::filled), GENERATE(0, 1));
  std::vector<Sphere> spheres = ground.shapes<Sphere>(300, 4);
  std::erase_if(
      spheres, [&](const Sphere& sphere) { return has(ground.voxels, GridSpace{}.voxel_at(sphere.center)); });
  const std::vector<std::vector<Contact>> all = find_contacts(ground.grid, spheres, 0.5);
  for (std::size_t number = 0; number < spheres.size(); ++number) {
    const Point center = point_of(spheres[number].center);
    std::vector<double> expected;
    for (const Int3& voxel : ground.voxels) {
      const double distance = distance_to(center, voxel);
      if (distance > spheres[number].radius + 0.5) continue;
      const Point nearest = glm::clamp(center, point_of(voxel), point_of(voxel) + 1.0);
      const auto is_nearer_there = [&](Int3 other) {
        return distance_to(nearest, other) == 0 && distance_to(center, other) < distance;
      };
      if (std::ranges::none_of(ground.voxels, is_nearer_there)) {
        expected.push_back(distance - spheres[number].radius);
      }
    }
    std::ranges::sort(expected);
    expected.resize(std::min<std::size_t>(expected.size(), kMaxContacts));
    REQUIRE(std::ranges::equal(all[number], expected, [](const Contact& found, double gap) {
      return std::abs(found.separation - gap) < 1e-9;
    }));
  }
}

TEST_CASE("A shape that swallows a grid gets its deepest contact, and not all the others", "[collision]") {
  const Grid ring = voxelize(transformed(torus_mesh(150, 50, 40), slanted(0.8)).view(), unit_settings());
  const Sphere sphere{{400.3, -90.7, 33.1}, 1e4};
  const std::vector<Contact> contacts = contacts_of(ring, sphere);
  REQUIRE(contacts.size() == kMaxContacts);
  double nearest = HUGE_VAL;
  for (const Int3& voxel : voxels_of(ring)) {
    nearest = std::min(nearest, distance_to(point_of(sphere.center), voxel));
  }
  CHECK(std::abs(contacts.front().separation - (nearest - sphere.radius)) < 1e-6);
  CHECK(contacts_of(ring, Capsule{sphere.center, {0, 900, 0}, 1e4}).front().separation < -9000);
  CHECK(contacts_of(ring, OrientedBox{sphere.center, {1e4, 1e4, 1e4}, about_y(1)}).front().separation <
        -9000);
}

TEST_CASE("A shape that slides over a flat floor sees only its normal, and the same features",
          "[collision]") {
  const Grid floor = floor_of(70);
  const double depth = GENERATE(0.2, -0.05);
  const auto check = [&](const auto& resting, std::size_t count) {
    std::vector<std::remove_cvref_t<decltype(resting)>> steps;
    steps.reserve(1000);
    for (int step = 0; step < 1000; ++step) {
      steps.push_back(placed(resting, {step / 8.0 - 62, step * 0.037 - 20, -depth}));
    }
    const std::vector<std::vector<Contact>> all = find_contacts(floor, steps, 0.1);
    for (const std::vector<Contact>& contacts : all) {
      REQUIRE(contacts.size() == count);
      REQUIRE(std::ranges::all_of(contacts, [](const Contact& contact) {
        return contact.normal == Float3{0, 0, 1} && contact.point.z == 0;
      }));
      REQUIRE(std::abs(contacts[0].separation + depth) < 1e-9);
      REQUIRE(features_of(contacts) == features_of(all[0]));
    }
  };
  check(Sphere{{0, 0, 2}, 2}, 1);
  check(Capsule{{0, 0, 1}, {0, 0, 4}, 1}, 1);
  check(Capsule{{0, 0, 1}, {5, 3, 1}, 1}, 2);
  check(Capsule{{0, 0, 1}, {5, 3, 1.03}, 1}, 2);
  check(Box{{-2, -1, 0}, {2, 3, 1}}, 4);
  check(OrientedBox{{0, 0, 1}, {3, 2, 1}, {0, 0, 0.3, 1}}, 4);
}

TEST_CASE("A box and a capsule rest on a pillar, and on a ledge that they overhang", "[collision]") {
  const Grid pillar = grid_of(voxels_between({0, 0, -9}, {5, 5, -1}));
  const auto check = [&](const auto& shape, std::size_t count, double low_x, double high_x) {
    const std::vector<Contact> contacts = contacts_of(pillar, shape);
    REQUIRE(contacts.size() == count);
    for (const Contact& contact : contacts) {
      CHECK(contact.normal == Float3{0, 0, 1});
      CHECK(std::abs(contact.separation + 0.125) < 1e-9);
    }
    const auto [first, last] =
        std::ranges::minmax(contacts, {}, [](const Contact& contact) { return contact.point.x; });
    CHECK(std::abs(first.point.x - low_x) < 1e-6);
    CHECK(std::abs(last.point.x - high_x) < 1e-6);
  };
  check(Box{{-4, -4, -0.125}, {12, 12, 2}}, 4, 0, 6);
  check(Box{{2.5, 1.5, -0.125}, {20, 4.5, 2}}, 4, 2.5, 6);
  check(Capsule{{-5, 2.5, 0.875}, {14, 2.5, 0.875}, 1}, 2, 0, 6);
}

TEMPLATE_TEST_CASE("A shape that is pushed in a little has only shallow contacts", "[collision]", Capsule,
                   OrientedBox) {
  const int scene = GENERATE(0, 1, 2, 3);
  const Grid grid = grid_where([&](int x, int y, int z) {
    const std::array is_set{z == -1 || (x == -1 && z >= -1), z < 0 && x < 0, 2 * z < -x,
                            std::abs(z + 0.3 * x + 0.2 * y) < 0.76};
    return is_set[static_cast<std::size_t>(scene)];
  });
  Playground dice(Mode::thin, 0);
  std::vector<TestType> shapes = dice.shapes<TestType>(400, 2.5);
  for (TestType& shape : shapes) shape = placed(shape, {6, 0, 18}, -0.4);
  const Point motion{-10, 0, -30};
  const std::vector<Hit> hits = sweep(grid, shapes, std::vector(shapes.size(), motion));
  std::vector<TestType> landed;
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    const Hit& hit = hits[number];
    if (hit.distance > 0) {
      landed.push_back(
          placed(shapes[number], glm::normalize(motion) * hit.distance - point_of(hit.normal) * 0.02));
    }
  }
  REQUIRE(landed.size() > 100);
  const auto is_shallow = [](const std::vector<Contact>& contacts) {
    return !contacts.empty() && contacts[0].separation < 0 && contacts[0].separation > -0.3;
  };
  CAPTURE(scene);
  CHECK(std::ranges::count_if(find_contacts(grid, landed), is_shallow) == std::ssize(landed));
}

TEST_CASE("A box in a crease is held by each plane, and by no far side", "[collision]") {
  const std::vector<Contact> at_wall =
      contacts_of(grid_where([](int x, int, int z) { return z == -1 || (x == -1 && z >= -1); }),
                  Box{{0, 0.5, 0}, {4, 4.5, 4}});
  CHECK(count_along(at_wall, {0, 0, 1}) == 4);
  CHECK(count_along(at_wall, {1, 0, 0}) == 4);
  CHECK(at_wall.size() == 8);
  const Grid slot = grid_where([](int x, int, int z) { return z < 0 || x < 0 || x >= 4; });
  CHECK(count_along(contacts_of(slot, Box{{-0.001, 0.5, -0.3}, {4.001, 4.5, 4}}), {0, 0, 1}) == 4);
  const Grid step = grid_where([](int x, int, int z) { return z < 0 || (x < 0 && z < 1); });
  CHECK(count_along(contacts_of(step, OrientedBox{{1.98, 0.5, 1.98}, {2, 2, 2}, about_y(0.005)}),
                    {1, 0, 0}) >= 2);
  CHECK(contacts_of(floor_of(9), Box{{0.5, 0.5, 0}, {4.5, 4.5, 0}}, 0.1).size() == 4);
}

TEST_CASE("A box on a ledge keeps its contacts while it trembles", "[collision]") {
  const Grid ledge = grid_where([](int x, int, int z) { return z < 0 && x < 0; });
  const auto at_angle = [&](double angle) {
    return contacts_of(ledge, OrientedBox{{-1, 0.3, 0.99}, {3.2, 4, 1}, about_y(angle)}, 0.05);
  };
  for (const double angle : {-1e-3, -1e-5, 1e-7, 1e-5, 1e-3}) {
    CHECK(count_along(at_angle(angle), {0, 0, 1}) == 4);
    CHECK(features_of(at_angle(angle)) == features_of(at_angle(0)));
  }
}

TEST_CASE("A shape deep in a solid is told the way out", "[collision]") {
  const Grid solid = voxelize(box_mesh({{-300, -200, -100}, {300, 77, 500}}).view(),
                              unit_settings(GENERATE(Mode::solid, Mode::filled)));
  const double top = statistics(solid).max_voxel.y + 1;
  const auto check = [&](const auto& shape, double lowest) {
    const std::vector<Contact> contacts = contacts_of(solid, shape);
    REQUIRE(contacts.size() == 1);
    CHECK(contacts[0].normal == Float3{0, 1, 0});
    CHECK(contacts[0].separation == lowest - top);
    CHECK(contacts[0].point == Double3{10, top, 200});
  };
  check(Sphere{{10, 0, 200}, 3}, -3);
  check(Capsule{{5, -4, 200}, {15, 4, 200}, 1}, -5);
  check(Box{{0, -7, 190}, {20, 7, 210}}, -7);
}

TEST_CASE("A short row takes the deepest contacts, and the count says how many there were", "[collision]") {
  const Grid corner = voxelize(box_mesh({{-0.5, -0.5, -0.5}, {20, 20, 20}}).view(), unit_settings());
  const Buffer<Sphere> spheres(std::vector<Sphere>{{{1.5, 1.25, 1.75}, 2}, {{9, 9, 9}, 2}}, corner.memory());
  Buffer<std::uint32_t> counts(2, corner.memory());
  Buffer<Contact> rows(std::vector<Contact>(4), corner.memory());
  find_contacts_async(corner, spheres, 0, counts, rows);
  CHECK(counts.download() == std::vector{3U, 0U});
  const std::vector<Contact> contacts = rows.download();
  CHECK(contacts[0].separation == -0.75);
  CHECK(contacts[1].normal == Float3{1, 0, 0});
  CHECK(contacts[2].normal == Float3{});
  CHECK_THROWS_WITH(find_contacts_async(corner, spheres, -1, counts, rows), says("margin"));
  CHECK_THROWS_WITH(find_contacts_async(corner, spheres, 0, counts, std::span(rows).first(3)),
                    says("equal rows"));
}

}  // namespace voxhood::test
