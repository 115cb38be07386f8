#include "support/fields.hpp"

namespace voxhood::test {
namespace {

std::vector<Double3> random_points(std::size_t count, double extent, std::uint32_t seed) {
  std::mt19937 random(seed);
  std::vector<Double3> points(count);
  for (Double3& point : points) point = random_point(random, extent);
  return points;
}

/// The first of many small steps at which the interpolated distance is clearly negative.
double first_step_inside(const FieldView& view, const Ray& ray, double length) {
  for (int step = 0; step < length * 20; ++step) {
    if (view.sample(point_of(ray.origin) + point_of(ray.direction) * (step / 20.0)).distance < -0.002) {
      return step / 20.0;
    }
  }
  return kInfinity;
}

}  // namespace

TEST_CASE("Gradients and normals on a tilted plane are within half a degree", "[field]") {
  for (std::uint32_t seed = 0; seed < cases(8); ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Point far = seed % 2 == 0 ? Point(0) : random_point(random, 1e5);
    const Transform pose = slanted(seed == 0 ? 0.002 : seed * 0.7, 1, far);
    const io::Mesh slab = transformed(box_mesh({{-40, -40, -12}, {40, 40, 0}}), pose);
    const Point up = glm::normalize(point_of(transformed({{{0, 0, 1}}, {}}, pose).vertices[0]) - far);
    const DistanceField field = distance_field(slab.view(), unit_field());
    const DistanceField host = on_host(field);
    std::vector<Double3> points = random_points(2000, 30, seed);
    for (Double3& point : points) point.z /= 25;
    points = transformed({points, {}}, pose).vertices;
    const std::vector<FieldSample> samples = sample(field, points);
    for (std::size_t number = 0; number < points.size(); ++number) {
      REQUIRE(samples[number].is_in_band);
      REQUIRE(std::abs(samples[number].distance - glm::dot(point_of(points[number]) - far, up)) < 0.005);
      REQUIRE(glm::length(point_of(samples[number].gradient) - up) < glm::radians(0.5));
      const Point foot = point_of(points[number]) - up * double{samples[number].distance};
      REQUIRE(degrees_between(point_of(host.view().normal(foot)), up) < 0.5);
    }
  }
}

TEST_CASE("Beyond the band a sample has the right sign, is a lower bound, and says so", "[field]") {
  const double size = GENERATE(1.0, 0.03);
  const double band = GENERATE(2.0, 3.0, 6.0);
  const OrientedBox box{{3 * size, 0, -size}, {70 * size, 50 * size, 45 * size}, {0.1, 0.2, 0.3, 0.9}};
  const DistanceField field =
      field_of(box, {.space = {size, {5, -2, 0.1}}, .band = band, .backend = backend()});
  std::vector<Double3> points = random_points(cases(60'000), 110 * size, 1);
  for (const double extent : {1e3, 1e7, 1e15}) {
    std::ranges::copy(random_points(200, extent, 2), std::back_inserter(points));
  }
  const std::vector<FieldSample> samples = sample(field, points);
  double deepest = 0;
  for (std::size_t number = 0; number < points.size(); ++number) {
    const double truth = signed_distance(point_of(points[number]), box) / size;
    const double found = samples[number].distance / size;
    CAPTURE(truth, found);
    if (samples[number].is_in_band) {
      REQUIRE((std::abs(found) < band && std::abs(found - truth) < 0.6));
    } else {
      REQUIRE((found * truth >= 0 && std::abs(found) <= std::abs(truth) * 1.00001 + 0.001));
      REQUIRE((std::abs(truth) > band - 1.74 && std::abs(found) > std::min(std::abs(truth), band) - 1));
      REQUIRE((truth < 1000 || found > 0.8 * truth));
    }
    deepest = std::min(deepest, found);
  }
  CHECK(deepest < -band - 5);
}

TEST_CASE("Queries that are not finite find nothing", "[field]") {
  const DistanceField field = field_of(Sphere{{}, 9});
  const std::vector<Double3> points{{NAN, 0, 0}, {0, kInfinity, 0}};
  for (const FieldSample& found : sample(field, points)) {
    CHECK((std::isnan(found.distance) && !found.is_in_band));
  }
  for (const FieldHit& hit : closest_points(field, points)) CHECK_FALSE(hit);
  const std::vector<Ray> rays{
      {points[0], {1, 0, 0}},   {points[1], {0, -1, 0}},       {{-20, 0, 0}, points[0]},
      {{0, -20, 0}, points[1]}, {{-20, 0, 0}, {1, 0, 0}, NAN}, {{-20, 0, 0}, {1, 0, 0}, -1},
      {{-20, 0, 0}, {}}};
  for (const FieldHit& hit : cast_rays(field, rays)) CHECK_FALSE(hit);
}

TEST_CASE("Closest points lie on the surface, in the normal's direction", "[field]") {
  const Capsule capsule{{-9, 1, 0}, {8, -3, 5}, 11};
  const double band = GENERATE(3.0, 8.0);
  const DistanceField field = field_of(capsule, unit_field(band));
  const std::vector<Double3> points = random_points(cases(20'000), 25, 3);
  const std::vector<FieldHit> hits = closest_points(field, points);
  for (std::size_t number = 0; number < points.size(); ++number) {
    const FieldHit& hit = hits[number];
    const Point point = point_of(points[number]);
    const double truth = signed_distance(point, capsule);
    CAPTURE(truth, hit.distance);
    if (std::abs(truth) > 0.1) REQUIRE(hit.started_inside == (truth < 0));
    if (!hit) {
      REQUIRE((std::abs(truth) > band - 0.6 && std::abs(hit.distance) <= std::abs(truth) + 0.001));
      continue;
    }
    REQUIRE(std::abs(signed_distance(point_of(hit.point), capsule)) < 0.04);
    REQUIRE(std::abs(hit.distance - truth) < 0.08);
    REQUIRE(glm::length(point_of(hit.point) + point_of(hit.normal) * double{hit.distance} - point) <
            0.05 + (std::abs(truth) < band - 1 ? 0.1 : 0.2) * std::abs(truth));
    REQUIRE(hit.index != kNoIndex);
  }
}

TEST_CASE("Closest points are found from ridges, and on a sheet without thickness", "[field]") {
  const Box box{{0.2, 0.2, 0.2}, {10.2, 10.2, 10.2}};
  std::vector<Double3> points = random_points(cases(3000), 4, 4);
  for (Double3& point : points) point = {point.x + 5.2, point.y + 5.2, point.x + 5.2};
  const std::vector<FieldHit> inside = closest_points(field_of(box, unit_field(8)), points);
  FieldSettings settings = unit_field(12);
  settings.sheet_thickness = 0;
  const std::vector<FieldHit> above = closest_points(
      distance_field(panel_mesh({-20, -20, 0}, {50, 0, 0}, {0, 50, 0}).view(), settings), points);
  for (std::size_t number = 0; number < points.size(); ++number) {
    const Point point = point_of(points[number]);
    REQUIRE(std::abs(inside[number].distance - signed_distance(point, box)) < 0.5);
    REQUIRE(glm::length(point_of(above[number].point) - Point(point.x, point.y, 0)) < 0.01);
  }
}

TEST_CASE("A ray ends where the interpolated distance first turns negative", "[field]") {
  std::mt19937 random(5);
  const io::Mesh mesh = joined(transformed(torus_mesh(16, 5, 12), slanted(2)),
                               panel_mesh({-30, -30, 22}, {50, 0, 3}, {0, 40, -2}));
  FieldSettings settings = unit_field(GENERATE(2.0, 3.0));
  settings.sheet_thickness = 1.2;
  const DistanceField field = distance_field(mesh.view(), settings);
  const DistanceField host = on_host(field);
  const FieldView view = host.view();

  std::vector<Ray> rays(cases(600));
  for (std::size_t number = 0; number < rays.size(); ++number) {
    Point origin = random_point(random, 45);
    Point direction = random_point(random, 20) - origin;
    if (number % 3 == 0) origin = glm::round(origin) * 0.5;
    if (number % 3 == 0) {
      direction = glm::round(random_point(random, 1.4)) + Point(number % 2 == 0 ? 0 : 1e-9, 0, 0);
    }
    rays[number] = {origin, glm::length(direction) > 0 ? glm::normalize(direction) : Point(0, 0, 1),
                    number % 4 == 0 ? 30 : kInfinity};
  }
  const std::vector<FieldHit> hits = cast_rays(field, rays);
  for (std::size_t number = 0; number < rays.size(); ++number) {
    const FieldHit& hit = hits[number];
    const Ray& ray = rays[number];
    CAPTURE(number, hit.distance);
    const double inside = first_step_inside(view, ray, std::min(ray.max_distance, 140.0));
    REQUIRE((hit ? hit.distance <= std::min(inside + 0.001, ray.max_distance) : inside == kInfinity));
    REQUIRE(hit.started_inside == (view.sample(ray.origin).distance < 0));
    if (!hit || hit.started_inside) continue;
    REQUIRE(std::abs(view.sample(point_of(hit.point)).distance) < 0.002);
    REQUIRE(glm::length(point_of(ray.origin) + point_of(ray.direction) * double{hit.distance} -
                        point_of(hit.point)) < 0.002);
  }
  CHECK(std::ranges::count(hits, true, &FieldHit::is_hit) > std::ssize(hits) / 4);
}

TEST_CASE("Rays cross a wide empty space, and find a sphere's smooth normal", "[field]") {
  const Sphere target{{1.5e6, -1e6, 3e5}, 20};
  const DistanceField field = built(FieldUnion{target, Sphere{{-2e6, 2e6, -2e6}, 3}});
  std::mt19937 random(7);
  for (const double range : {30.0, 2e4}) {
    std::vector<Ray> rays(cases(300));
    for (Ray& ray : rays) {
      const Point origin = point_of(target.center) + random_direction(random) * range;
      ray = {origin, (point_of(target.center) + random_point(random, 8) - origin) * 1e-3};
    }
    const std::vector<FieldHit> hits = cast_rays(field, rays);
    for (std::size_t number = 0; number < rays.size(); ++number) {
      const Point point = point_of(rays[number].origin) +
                          glm::normalize(point_of(rays[number].direction)) * double{hits[number].distance};
      REQUIRE(std::abs(signed_distance(point, target)) < 0.03);
      REQUIRE(degrees_between(point_of(hits[number].normal), point - point_of(target.center)) < 0.3);
    }
  }
}

TEST_CASE("A batch takes floats as it takes doubles, and gives the CPU's bits", "[field]") {
  const DistanceField field = field_of(Sphere{{}, 9});
  std::vector<Float3> points;
  for (const Int3& voxel : random_voxels(5000, 50, 1)) {
    points.push_back({static_cast<float>(voxel.x) * 0.3F, static_cast<float>(voxel.y) * 0.3F,
                      static_cast<float>(voxel.z) * 0.3F});
  }
  const std::vector<FieldSample> expected =
      sample(on_host(field), std::vector<Double3>(points.begin(), points.end()));
  CHECK(std::ranges::equal(sample(field, points), expected, [](const FieldSample& a, const FieldSample& b) {
    return a.distance == b.distance && a.gradient == b.gradient && a.is_in_band == b.is_in_band;
  }));
  Buffer<FieldSample> too_few(1, field.memory());
  CHECK_THROWS_WITH(sample_async(field, Buffer<Float3>(points, field.memory()), too_few),
                    says("room for only 1"));
}

}  // namespace voxhood::test
