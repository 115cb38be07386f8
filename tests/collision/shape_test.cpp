// Overlaps, sweeps and closest points.
#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {

TEMPLATE_TEST_CASE("A shape overlaps the voxels that it meets", "[collision]", Sphere, Capsule, Box,
                   OrientedBox) {
  Playground ground(GENERATE(Mode::conservative, Mode::solid), GENERATE(0, 1));
  std::vector<TestType> shapes = ground.shapes<TestType>(40, 3);
  std::ranges::copy(ground.shapes<TestType>(4, 14), std::back_inserter(shapes));
  const std::vector<std::uint64_t> counts = count_overlaps(ground.grid, shapes);
  const std::vector<std::uint8_t> any = overlaps(ground.grid, shapes);
  const Grid host = ground.grid.copy_to(default_memory(Backend::cpu));
  CHECK(std::ranges::count(any, 1) > 5);
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    const std::vector<Int3> expected = ground.met_by(shapes[number]);
    std::vector<Int3> visited;
    for_each_overlap(host.view(), shapes[number], [&](Int3 voxel) {
      visited.push_back(voxel);
      return true;
    });
    REQUIRE((sorted(visited) == expected));
    REQUIRE(counts[number] == expected.size());
    REQUIRE(any[number] == (expected.empty() ? 0 : 1));
  }
}

TEMPLATE_TEST_CASE("A sweep stops where the shape first touches", "[collision]", Sphere, Capsule, Box,
                   OrientedBox) {
  constexpr double kSkin = 1.0 / 256;
  Playground ground(GENERATE(Mode::thin, Mode::solid), GENERATE(0, 1));
  const std::vector<TestType> shapes = ground.shapes<TestType>(60, 1.5);
  std::vector<Point> motions(shapes.size());
  for (Point& motion : motions) motion = ground.offset(16);
  const std::vector<Hit> hits = sweep(ground.grid, shapes, motions);
  CHECK(std::ranges::count_if(hits, [](const Hit& hit) { return hit.distance > 0; }) > 2);
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    CAPTURE(number);
    const Hit& hit = hits[number];
    const TestType& shape = shapes[number];
    REQUIRE(hit.started_inside == !ground.met_by(placed(shape, {}, kSkin)).empty());
    if (hit.started_inside) continue;
    const Point way = hit ? glm::normalize(motions[number]) * hit.distance : motions[number];
    for (const Int3& voxel : ground.voxels) {
      const auto roughly = [&](double share) {
        return signed_distance(point_of(voxel) + 0.5 - way * share, shape);
      };
      if (least_of(roughly, 12) > 1) continue;
      REQUIRE(
          least_of([&](double share) { return distance_to(placed(shape, way * share, 1.01 * kSkin), voxel); },
                   20) > 1e-7);
    }
    if (!hit) continue;
    REQUIRE(has(ground.voxels, hit.voxel));
    REQUIRE(distance_to(placed(shape, way), hit.voxel) < 0.05);
    REQUIRE(distance_to(point_of(hit.point), hit.voxel) < 1e-9);
    REQUIRE(std::abs(signed_distance(point_of(hit.point), placed(shape, way))) < 0.1);
    REQUIRE(glm::dot(point_of(hit.normal), motions[number]) < 0);
    REQUIRE(distance_to(placed(shape, way + point_of(hit.normal)), hit.voxel) > 0.99);
  }
}

TEST_CASE("Nothing tunnels through a floor of one voxel, and what rests on it may slide or leave",
          "[collision]") {
  const Grid floor = floor_of(60);
  const auto check = [&](const auto& resting, double tolerance) {
    for (const double speed : {3.0, 1e3, 1e9, 1e300}) {
      const double height = std::min(speed / 2, 1e8);
      const Hit hit =
          sweep(floor, std::vector{placed(resting, {0, 0, height})}, std::vector<Double3>{{0, 0, -speed}})
              .front();
      REQUIRE(hit);
      CHECK(std::abs(hit.distance - height) < tolerance);
      CHECK(hit.normal == Float3{0, 0, 1});
    }
    const std::vector<Double3> motions{{40, 0, 0}, {-33, 21, 0}, {1e9, 0, 1e-3},
                                       {0, 0, 1},  {},           {30, 5, -0.1}};
    const std::vector<Hit> hits =
        sweep(floor, std::vector(motions.size(), placed(resting, {0, 0, tolerance > 1e-3 ? 1.0 / 128 : 0})),
              motions);
    CHECK(std::ranges::count_if(hits, &Hit::is_hit) == 1);
    CHECK(hits.back().distance < 1e-3);
    CHECK(hits.back().normal == Float3{0, 0, 1});
    CHECK_FALSE(hits.back().started_inside);
  };
  check(Sphere{{0.3, 0, 2}, 2}, 1e-6);
  check(Capsule{{0, 0, 0.5}, {4, 3, 0.5}, 0.5}, 1e-6);
  check(Box{{-1, -1, 0}, {2, 3, 1}}, 1e-6);
  check(OrientedBox{{0, 0, 1}, {3, 2, 1}, {0, 0, 0.3, 1}}, 1e-6);
  check(Sphere{{0, 0, 0}, 0}, 0.01);
}

TEST_CASE("A shape that only sweeps never gets stuck", "[collision]") {
  const Grid floor = floor_of(9);
  const Point motion =
      GENERATE(Point(0, 0, -1.0 / 512), Point(0, 0, -1.0 / 1024), Point(0.125, 0, -1.0 / 512));
  Sphere sphere{{0, 0, 0.5}, 0.5};
  for (int step = 0; step < 12; ++step) {
    const Hit hit = sweep(floor, std::vector{sphere}, std::vector{motion}).front();
    REQUIRE_FALSE(hit.started_inside);
    sphere = placed(sphere, hit ? glm::normalize(motion) * hit.distance : motion);
  }
}

TEST_CASE("The closest point is that of the nearest voxel", "[collision]") {
  Playground ground(GENERATE(Mode::thin, Mode::filled), GENERATE(0, 1));
  std::vector<Sphere> spheres = ground.shapes<Sphere>(300, 6);
  for (const double reach : {20.0, 1e3, 1e9}) {
    spheres.push_back({ground.center + ground.offset(reach), HUGE_VAL});
  }
  const std::vector<Hit> hits = closest_points(ground.grid, spheres);
  for (std::size_t number = 0; number < spheres.size(); ++number) {
    const Point center = point_of(spheres[number].center);
    double least = HUGE_VAL;
    for (const Int3& voxel : ground.voxels) least = std::min(least, distance_to(center, voxel));
    const Hit& hit = hits[number];
    REQUIRE(hit.is_hit == (least <= spheres[number].radius));
    if (!hit) continue;
    REQUIRE(std::abs(hit.distance - least) <= 1e-12 * least);
    REQUIRE(hit.started_inside == (least == 0));
    REQUIRE((has(ground.voxels, hit.voxel) && distance_to(point_of(hit.point), hit.voxel) == 0));
    REQUIRE(glm::distance(point_of(hit.point) + point_of(hit.normal) * least, center) <= 1e-6 * least);
  }
}

TEST_CASE("The closest voxel is told from those that floats would take for as near", "[collision]") {
  const std::int32_t distance = GENERATE(1, 7, 1000, 60000, 70000);
  const std::vector<Int3> around{{distance, 0, 0},  {-distance, 0, 0}, {0, distance, 0},
                                 {0, -distance, 0}, {0, 0, distance},  {0, 0, -distance}};
  const Grid grid = grid_of(around, unit_settings());
  for (const Int3& voxel : around) {
    const Point center = Point(0.5) + point_of(voxel) * (1e-9 / distance);
    const double least = distance_to(center, voxel);
    const std::vector<Hit> hits = closest_points(
        grid, std::vector<Sphere>{{center, HUGE_VAL}, {center, least + 1e-10}, {center, least - 1e-10}});
    CHECK((hits[0].voxel == voxel && hits[1].is_hit && hits[1].voxel == voxel && !hits[2].is_hit));
  }
}

TEST_CASE("Enormous shapes meet everything, and faulty ones nothing", "[collision]") {
  const Grid solid = voxelize(box_mesh({{0, 0, 0}, {1024, 1024, 1024}}).view(), unit_settings(Mode::solid));
  using Counts = std::vector<std::uint64_t>;
  constexpr std::uint64_t kAll = 1 << 30;
  const std::vector<Sphere> spheres{{{5, 5, 5}, 1e300}, {{5.5, 5.5, 5.5}, 0},  {{5, 5, 5}, -1},
                                    {{5, NAN, 5}, 1},   {{5, 5, 5}, HUGE_VAL}, {{1e300, 0, 0}, 1}};
  CHECK(count_overlaps(solid, spheres) == Counts{kAll, 1, 0, 0, 0, 0});
  CHECK(count_overlaps(solid, std::vector<Box>{{{-1e300, -1e300, -1e300}, {1e300, 1e300, 63.5}},
                                               {{2, 0, 0}, {1, 9, 9}},
                                               {{0, 0, 0}, {NAN, 9, 9}}}) == Counts{kAll / 16, 0, 0});
  CHECK(count_overlaps(solid, std::vector<OrientedBox>{{{}, {1e300, 1e300, 1e300}, {1, 2, 3, 4}},
                                                       {{}, {1, 1, 1}, {0, 0, 0, 0}}}) == Counts{kAll, 0});
  CHECK(count_overlaps(solid, std::vector<Capsule>{{{-1e9, 0.5, 0.5}, {1e9, 0.5, 0.5}, 0.25},
                                                   {{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}, 0}}) ==
        Counts{1024, 1});
  const std::vector<Hit> hits = sweep(solid, spheres, std::vector<Double3>(spheres.size(), {1, 0, 0}));
  CHECK(std::ranges::count_if(hits, &Hit::started_inside) == 2);
  CHECK(std::ranges::count_if(find_contacts(solid, spheres),
                              [](const auto& contacts) { return contacts.size() == 1; }) == 2);
  CHECK_FALSE(sweep(solid, std::span(spheres).first(1), std::vector<Double3>{{NAN, 0, 0}}).front());
  CHECK_THROWS_WITH(sweep(solid, spheres, std::vector<Double3>(2)), says("2 motions for 6 shapes"));
}

}  // namespace voxhood::test
