// Rays and closest points where they are exact: on edges, at ties and at limits.
#include "support/catch.hpp"
#include "triangles/triangle_model.hpp"

namespace voxhood::test {
namespace {

TriangleHit first_hit_of(const TriangleIndex& index, const Ray& ray) {
  const TriangleHit hit = cast_rays(index, std::vector{ray}).front();
  CHECK(rays_hit(index, std::vector{ray}).front() == (hit ? 1 : 0));
  return hit;
}

TriangleHit closest_to(const TriangleIndex& index, Double3 point, double radius = HUGE_VAL) {
  return closest_points(index, std::vector{point}, radius).front();
}

/// At each vertex and the middle of each edge.
std::vector<Ray> rays_at_seams(const io::Mesh& mesh, const Point& origin) {
  std::vector<Ray> rays;
  rays.reserve(mesh.vertices.size() + mesh.indices.size());
  for (const Double3& vertex : mesh.vertices) rays.push_back({origin, point_of(vertex) - origin});
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const Point from = point_of(mesh.vertices[mesh.indices[corner]]);
    const Point to = point_of(mesh.vertices[mesh.indices[corner / 3 * 3 + (corner + 1) % 3]]);
    rays.push_back({origin, (from + to) / 2.0 - origin});
  }
  return rays;
}

Point half_lattice_point(Awkward& random) {
  return Point{random.below(13), random.below(13), random.below(13)} / 2.0 - 1.0;
}

}  // namespace

TEST_CASE("Rays on a lattice hit exactly what they touch, and the earliest triangle wins a tie",
          "[triangles][property]") {
  for (int seed = 0; std::cmp_less(seed, cases(12)); ++seed) {
    CAPTURE(seed);
    Awkward random(seed);
    const io::Mesh soup = lattice_soup(random, 30, 5);
    std::vector<Ray> rays(300);
    for (Ray& ray : rays) {
      ray = {half_lattice_point(random), Point{random.below(5), random.below(5), random.below(5)} - 2.0};
    }
    CHECK(check_rays(index_of(soup), TriangleModel(soup), rays) > 20);
  }
}

TEST_CASE("No ray leaves a closed mesh through an edge or a vertex", "[triangles][property]") {
  for (int seed = 0; std::cmp_less(seed, cases(12)); ++seed) {
    CAPTURE(seed);
    Awkward random(seed);
    const double scale = std::pow(10, random.between(-6, 6));
    const Transform transform =
        slanted(seed % 3 * random.between(0, 3), scale, {seed % 4 * 1e5 * scale, 0, 0});
    const io::Mesh ring =
        transformed(shuffled(torus_mesh(3, 1, 12), static_cast<std::uint32_t>(seed)), transform);
    const io::Mesh inside = transformed(soup_of({{3, 0, 0}, {0, 3.25, 0.5}, {-2.9, 0.1, -0.3}}), transform);
    const TriangleIndex index = index_of(ring);
    for (const Double3& origin : inside.vertices) {
      const std::vector<Ray> rays = rays_at_seams(ring, point_of(origin));
      CHECK(std::ranges::count(rays_hit(index, rays), 0) == 0);
      CHECK(std::ranges::count(cast_rays(index, rays), kNoId, &TriangleHit::triangle) == 0);
    }
  }
}

TEST_CASE("A ray exactly through an edge or a vertex hits the earliest triangle there", "[triangles]") {
  io::Mesh ring = shuffled(torus_mesh(3, 1, 8), 1);
  for (Double3& vertex : ring.vertices) vertex = glm::round(point_of(vertex) * 64.0) / 64.0;
  for (const Point& origin : {Point(3, 0, 0), Point(0, 0, 0), Point(-5, 7, 9)}) {
    CHECK(check_rays(index_of(ring), TriangleModel(ring), rays_at_seams(ring, origin)) > 400);
  }
}

TEST_CASE("A ray hits up to its limit, from either side, and from on the triangle", "[triangles]") {
  const TriangleIndex index = index_of(soup_of({{0, 0, 2}, {4, 0, 2}, {0, 8, 2}}));
  for (const double length : {1e-150, 1.0, 1e150}) {
    for (const double side : {-1.0, 1.0}) {
      CAPTURE(length, side);
      const Double3 origin{1, 4, 2 - 3 * side};
      const TriangleHit hit = first_hit_of(index, {origin, {0, 0, side * length}, 3.000001});
      CHECK((hit.distance == 3 && hit.point == Float3{1, 4, 2} && hit.u == 0.25F && hit.v == 0.5F));
      CHECK((hit.instance_id == 0 && hit.triangle == 0));
      CHECK_FALSE(first_hit_of(index, {origin, {0, 0, side * length}, 2.999999}));
      CHECK_FALSE(first_hit_of(index, {origin, {0, 0, -side * length}}));
    }
  }
  CHECK(first_hit_of(index, {{1, 4, 5}, {0, 0, -2}, 3}));
  const TriangleHit at_once = first_hit_of(index, {{1, 4, 2}, {0.3, 0.1, -0.7}, 0});
  CHECK((at_once && at_once.distance == 0 && !std::signbit(at_once.distance)));
  CHECK_FALSE(first_hit_of(index, {{1, 4, std::nextafter(2.0, 0.0)}, {0.3, 0.1, -0.7}}));
}

TEST_CASE("A ray misses a triangle whose plane it lies in, and one without area", "[triangles]") {
  const TriangleIndex slanted_plane = index_of(soup_of({{3, 0, 0}, {0, 3, 0}, {0, 0, 3}}));
  CHECK_FALSE(first_hit_of(slanted_plane, {{8, -6, 1}, {-7, 7, 0}}));
  CHECK_FALSE(first_hit_of(slanted_plane, {{1, 1, 1}, {1, 2, -3}}));
  CHECK_FALSE(first_hit_of(slanted_plane, {{6, -3, 0}, {-1, 1, 0}}));
  const TriangleIndex thin =
      index_of(soup_of({{0, 0, 0}, {3, 6, 9}, {1, 2, 3}, {2, 4, 6}, {2, 4, 6}, {2, 4, 6}}));
  for (const Point& direction : {Point(1, 0, 0), Point(1, 2, 3), Point(-3, 7, 5)}) {
    CHECK_FALSE(first_hit_of(thin, {Point(2, 4, 6) - direction, direction}));
  }
}

TEST_CASE("A ray with a slope near zero reaches the triangle that it sinks to", "[triangles]") {
  const TriangleIndex index = index_of(sheet_mesh(40));
  for (const double slope : {1e-3, 1e-9, 1e-20, 1e-45, 1e-100}) {
    CAPTURE(slope);
    const TriangleHit hit = first_hit_of(index, {{-2, 7.25, 32.5 * slope}, {1, slope, -slope}});
    CHECK(hit.triangle == 2 * (7 * 40 + 30));
    CHECK(std::abs(hit.distance - 32.5) < 1e-4);
    CHECK_FALSE(first_hit_of(index, {{-2, 7.25, 42.5 * slope}, {1, 0, -slope}}));
  }
}

TEST_CASE("A ray from very far away hits the nearer of two sheets", "[triangles]") {
  const io::Mesh sheet = sheet_mesh(8);
  const TriangleIndex index = index_of(joined(sheet, transformed(sheet, Transform::translation({0, 0, 1}))));
  const Point target(5.75, 2.25, 1);
  for (const double distance : {1e4, 1e8, 1e12}) {
    for (const Point& back : {Point(0, 0, 1), Point(1, -2, 3)}) {
      CAPTURE(distance, back.x);
      const TriangleHit hit = first_hit_of(index, {target + back * distance, -back});
      CHECK(hit.triangle == 128 + 2 * (2 * 8 + 5));
      CHECK(std::abs(hit.distance / (distance * glm::length(back)) - 1) < 1e-6);
      CHECK(glm::distance(point_of(hit.point), target) < 0.01);
    }
  }
}

TEST_CASE("Queries with numbers that are not finite find nothing", "[triangles]") {
  const TriangleIndex index = index_of(box_mesh({{-1, -1, -1}, {1, 1, 1}}));
  CHECK_FALSE(first_hit_of(index, {{1, 0, 0}, {0, 0, 0}}));
  for (const double bad : {double{NAN}, HUGE_VAL, -HUGE_VAL}) {
    CAPTURE(bad);
    CHECK_FALSE(first_hit_of(index, {{0, bad, 0}, {0, -1, 0}}));
    CHECK_FALSE(first_hit_of(index, {{0, 0, 0}, {1, 0, bad}}));
    CHECK(static_cast<bool>(first_hit_of(index, {{0, 0, 0}, {1, 0, 0}, bad})) == (bad > 0));
    CHECK_FALSE(closest_to(index, {bad, 0, 0}));
  }
}

TEST_CASE("The earliest of the triangles that share the closest point wins", "[triangles][property]") {
  for (int seed = 0; std::cmp_less(seed, cases(6)); ++seed) {
    CAPTURE(seed);
    Awkward random(seed);
    const auto order = static_cast<std::uint32_t>(seed);
    const io::Mesh mesh = seed % 2 == 0
                              ? lattice_soup(random, 20, 5)
                              : shuffled(joined(sheet_mesh(4), box_mesh({{1, 1, 2}, {3, 3, 4}})), order);
    std::vector<Double3> points(200);
    for (Double3& point : points) point = half_lattice_point(random);
    const TriangleIndex index = index_of(mesh);
    CHECK(check_closest_points(index, TriangleModel(mesh), points) == points.size());
    CHECK(check_closest_points(index, TriangleModel(mesh), points, 0.777) < points.size());
  }
}

TEST_CASE("A closest point may lie at exactly the radius", "[triangles]") {
  const TriangleIndex index = index_of(sheet_mesh(4));
  const TriangleHit corner = closest_to(index, {-3, 0, 4}, 5);
  CHECK(
      (corner.triangle == 0 && corner.distance == 5 && corner.point == Float3{} && corner.u + corner.v == 0));
  CHECK_FALSE(closest_to(index, {-3, 0, 4}, 4.9999));
  CHECK(closest_to(index, {1.75, 0.25, 0}, 0).triangle == 2);
  CHECK_FALSE(closest_to(index, {1.75, 0.25, 1e-4}, 0));
  for (const double far : {1e10, 1e20, 1e30}) {
    CHECK(std::abs(closest_to(index, {2, far, 0}).distance / far - 1) < 1e-6);
  }
}

TEST_CASE("A view gives the answers of the batches, also after another build", "[triangles]") {
  Awkward random(5);
  TriangleIndex index = index_of(crumpled_cloth(random, 12).mesh, 0, Backend::cpu);
  const TriangleView view = index.view();
  const io::Mesh smaller = crumpled_cloth(random, 4).mesh;
  index.build(smaller.view());
  const std::vector<Ray> rays = rays_at(TriangleModel(smaller), random, 100);
  std::vector<TriangleHit> hits;
  std::vector<std::uint8_t> answers;
  std::vector<Double3> origins;
  std::vector<TriangleHit> closest;
  for (const Ray& ray : rays) {
    hits.push_back(cast_ray(view, ray));
    answers.push_back(ray_hits(view, ray) ? 1 : 0);
    origins.push_back(ray.origin);
    closest.push_back(closest_point(view, {ray.origin, 2}));
  }
  CHECK(have_same_distances(hits, cast_rays(index, rays), 1));
  CHECK(answers == rays_hit(index, rays));
  CHECK(have_same_distances(closest, closest_points(index, origins, 2), 1));
  CHECK_FALSE(closest_point(view, {smaller.vertices[0], -1}));
  CHECK_FALSE(closest_point(view, {smaller.vertices[0], NAN}));
}

}  // namespace voxhood::test
