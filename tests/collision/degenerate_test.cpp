// The rules that queries keep on any input, against brute force, and cases that once broke them.
#include "support/awkward.hpp"
#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {
namespace {

constexpr double kTouch = 1e-6;

double depth_of(const std::vector<Contact>& contacts) {
  return contacts.empty() ? 0 : std::max(-contacts[0].separation, 0.0);
}

template <class Shape>
double depth_in(const Grid& grid, const Shape& shape, double margin = 0) {
  return depth_of(find_contacts(grid, std::vector{shape}, margin).front());
}

/// Where a ray enters a voxel that is thinner all round by `inset`. Infinite if it does not.
double entry_into(Int3 voxel, const Ray& ray, double inset) {
  double enters = 0;
  double leaves = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    const double ahead = point_of(voxel)[axis] - point_of(ray.origin)[axis];
    const double to_low = (ahead + inset) / point_of(ray.direction)[axis];
    const double to_high = (ahead + 1 - inset) / point_of(ray.direction)[axis];
    enters = std::max(enters, std::min(to_low, to_high));
    leaves = std::min(leaves, std::max(to_low, to_high));
  }
  return enters <= leaves ? enters : HUGE_VAL;
}

}  // namespace

TEST_CASE("A ray's hit lies on the ray, and no voxel comes before it", "[collision][property]") {
  constexpr double kTolerance = 1.0 / 128;
  const int kind = GENERATE(range(0, Terrain::kKinds));
  const Terrain terrain(kind);
  Awkward draw(kind);
  std::vector<Ray> rays(cases(600));
  for (Ray& ray : rays) {
    const Point direction = draw.direction();
    ray = {draw.point(8) - direction * (draw.below(2) * std::abs(draw.coordinate(300))), direction};
  }
  const std::vector<Hit> hits = cast_rays(terrain.grid, rays);
  for (std::size_t number = 0; number < rays.size(); ++number) {
    CAPTURE(kind, number);
    const Ray& ray = rays[number];
    const Hit& hit = hits[number];
    double first = HUGE_VAL;
    for (const Int3& voxel : terrain.voxels) first = std::min(first, entry_into(voxel, ray, kTolerance));
    REQUIRE((hit ? hit.distance : HUGE_VAL) <= first + kTolerance);
    if (!hit) continue;
    REQUIRE(has(terrain.voxels, hit.voxel));
    REQUIRE(distance_to(point_of(hit.point), hit.voxel) == 0);
    REQUIRE(glm::distance(point_of(ray.origin) + point_of(ray.direction) * hit.distance,
                          point_of(hit.point)) < 2 * kTolerance);
  }
}

TEMPLATE_TEST_CASE(
    "An overlap has a penetrating contact, which no margin removes, and whose depth changes no "
    "faster than the shape moves",
    "[collision][property]", Sphere, Capsule, Box, OrientedBox) {
  const int kind = GENERATE(range(0, Terrain::kKinds));
  const Terrain terrain(kind);
  Awkward draw(kind);
  std::vector<TestType> shapes;
  std::vector<TestType> moved;
  std::vector<double> moves;
  while (shapes.size() < cases(120)) {
    shapes.push_back(draw.shape<TestType>(5));
    moves.push_back(std::pow(10, draw.between(draw.below(2) == 0 ? -12 : -2, 0)));
    moved.push_back(placed(shapes.back(), draw.direction() * moves.back()));
  }
  const double margin = std::array{1e-9, 0.1, 0.5, 1.1, 3.0}[static_cast<std::size_t>(kind) % 5];
  const std::vector<std::vector<Contact>> plain = find_contacts(terrain.grid, shapes);
  const std::vector<std::vector<Contact>> wide = find_contacts(terrain.grid, shapes, margin);
  const std::vector<std::vector<Contact>> later = find_contacts(terrain.grid, moved, margin);
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    const TestType& shape = shapes[number];
    const double depth = depth_of(plain[number]);
    CAPTURE(kind, number, depth);
    REQUIRE(std::abs(depth_of(later[number]) - depth) <= moves[number] + kTouch);
    for (const Contact& contact : plain[number]) {
      REQUIRE(has(terrain.voxels, contact.voxel));
      REQUIRE(distance_to(point_of(contact.point), contact.voxel) < kTouch);
      REQUIRE(std::abs(glm::length(point_of(contact.normal)) - 1) < 1e-5);
      REQUIRE((contact.separation >= 0 || std::ranges::any_of(wide[number], [&](const Contact& other) {
                 return other.feature == contact.feature && other.separation == contact.separation;
               })));
    }
    if (depth == 0) {
      REQUIRE(terrain.gap_to(placed(shape, {}, kTouch)) > 1e-9);
      continue;
    }
    // No shorter move frees the shape.
    for (const Point& way : {point_of(plain[number][0].normal), draw.direction()}) {
      REQUIRE(terrain.gap_to(placed(shape, way * depth * 0.99)) < kTouch);
    }
  }
}

TEMPLATE_TEST_CASE("A sweep stops less than a voxel before the shape touches, and never late",
                   "[collision][property]", Sphere, Capsule, Box, OrientedBox) {
  constexpr double kSkin = 1.0 / 256;
  const int kind = GENERATE(0, 1, 4);
  const Terrain terrain(kind);
  Awkward draw(kind);
  std::vector<TestType> shapes(cases(60));
  std::vector<Point> motions;
  for (TestType& shape : shapes) {
    motions.push_back(draw.direction() * (30 + std::abs(draw.coordinate(2000))));
    // Half of them pass with only their skin over the voxels.
    shape = placed(draw.shape<TestType>(5), motions.back() * -0.5, draw.below(2) * (draw.speck() - kSkin));
  }
  const std::vector<Hit> hits = sweep(terrain.grid, shapes, motions);
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    const Hit& hit = hits[number];
    const Point direction = glm::normalize(motions[number]);
    const double stop = hit ? hit.distance : glm::length(motions[number]);
    CAPTURE(kind, number, stop);
    const auto gap_at = [&](double distance, double inset) {
      return terrain.gap_to(placed(shapes[number], direction * distance, inset));
    };
    if (hit) {
      REQUIRE(least_of(
                  [&](double more) {
                    return distance_to(placed(shapes[number], direction * (stop + more)), hit.voxel);
                  },
                  30) < 1e-4);
    }
    if (hit.started_inside) continue;
    for (const double before : {0.0, 0.4, 3.0, std::max(stop - glm::length(motions[number]) / 2, 0.0)}) {
      REQUIRE(gap_at(std::max(stop - before, 0.0), 1.01 * kSkin) > 1e-9);
    }
  }
}

TEST_CASE("A ray along a voxel boundary, and a grazing sweep, report the distance to their voxel",
          "[collision]") {
  const std::vector<Ray> ray{{{500, 5.5, 100}, {std::cos(1.5 * std::numbers::pi), 0, -1}}};
  const Hit hit = cast_rays(grid_of(std::vector<Int3>{{499, 5, 0}, {510, 9, 0}}), ray).front();
  CHECK((!hit || std::abs(hit.distance - 99) < 0.01));

  const std::vector<Sphere> flying{{{-1000, 0.5, 2 - 1.0 / 256 + 1000.5e-6}, 1}};
  const Hit graze =
      sweep(grid_of(std::vector<Int3>{{0, 0, 0}}), flying, std::vector<Double3>{{2000, 0, -2000e-6}}).front();
  CHECK((!graze || std::abs(graze.distance - 1000) <= 1));
}

TEST_CASE("Shapes on edges and corners have their true depth", "[collision]") {
  const Capsule level{{2 - 1e-3, -2, 1.5}, {-2 - 1e-3, 2, 1.5}, 1};
  CHECK(std::abs(depth_in(grid_of(std::vector<Int3>{{0, 0, 0}}), level) - 0.5) < 0.01);
  const Grid crease = grid_of(std::vector<Int3>{{0, 0, 1}, {0, 1, 0}, {0, 1, 1}});
  CHECK(std::abs(depth_in(crease, Sphere{{0.5, 1, 1}, 0.5}, 0.1) - 0.5) < 0.01);

  const Grid platform = grid_of(voxels_between({2, 6, 1}, {3, 6, 2}));
  const OrientedBox turned{{2.946547, 7.233589, 2.394363},
                           {0.059809, 0.253587, 1.144938},
                           {-0.660286, 0.389351, 0.172651, 0.179389}};
  CHECK(depth_in(platform, turned, 1.1) == depth_in(platform, turned));
}

TEST_CASE("Thin and long shapes in a floor have their true depth", "[collision]") {
  Grid floor(unit_settings(Mode::solid));
  Editor().add(floor, Box{{-256, -64, -256}, {256, 0, 256}});
  constexpr double kTilt = 0.3;
  const double lowest = 20 * std::sin(kTilt) + 0.5 * std::cos(kTilt);
  const OrientedBox plank{
      {0.5, lowest - 3, 0.5}, {20, 0.5, 10}, {0, 0, std::sin(kTilt / 2), std::cos(kTilt / 2)}};
  CHECK(std::abs(depth_in(floor, plank) - 3) < 1e-9);

  Editor().add(floor, Box{{-256, 0, -256}, {0, 1, 256}});
  const Contact across =
      find_contacts(floor, std::vector<Capsule>{{{-39, 0.99, 0.5}, {41, 0.99, 0.5}, 1}}).front().at(0);
  CHECK(std::abs(across.separation + 1.01) < 1e-9);
  CHECK(across.normal == Float3{0, 1, 0});
}

}  // namespace voxhood::test
