// Rays and closest points against every triangle in turn.
#include "support/catch.hpp"
#include "triangles/triangle_model.hpp"

namespace voxhood::test {
namespace {

/// It stays within 1e6 sizes of the corner nearest to the origin, where the reference has digits to spare.
Point point_on_any_face(const TriangleModel& model, Awkward& random) {
  if (model.faces.empty()) return {};
  RealTriangle corners =
      model.corners(static_cast<std::size_t>(random.below(static_cast<int>(model.faces.size()))));
  std::ranges::sort(corners, {}, [](const RealPoint& corner) { return glm::length(corner); });
  const Real reach = model.size * std::pow(10, random.between(0, 6));
  RealPoint point = corners[0];
  for (const RealPoint& edge : {corners[1] - corners[0], corners[2] - corners[0]}) {
    point += edge * (random.between(0.01, 0.49) * reach / std::max(glm::length(edge), reach));
  }
  return point_of(point);
}

bool is_default(const TriangleHit& hit) {
  return bytes_of(std::vector{hit}) == bytes_of(std::vector<TriangleHit>(1));
}

/// `distances` has one for each face, which is infinite if the query cannot find it. Gives the hit's face.
std::uint32_t check_choice(const TriangleModel& model, const TriangleHit& hit,
                           const std::vector<Real>& distances) {
  const std::uint32_t face = model.face_of({hit.instance_id, hit.triangle});
  const Real least = std::ranges::min(distances);
  CAPTURE(face, hit.distance, least, distances.at(face));
  REQUIRE(hit.distance >= 0);
  REQUIRE(std::abs(hit.distance - least) <= model.tolerance(least));
  REQUIRE(distances[face] - least <= model.tolerance(least));
  return face;
}

/// The point that a hit's barycentric coordinates give, and how far their rounding may have moved it.
std::pair<RealPoint, Real> barycentric_point(const RealTriangle& corners, const TriangleHit& hit) {
  const auto& [a, b, c] = corners;
  REQUIRE((hit.u >= 0 && hit.v >= 0 && hit.u + hit.v <= 1 + 1e-6));
  return {a + (b - a) * Real{hit.u} + (c - a) * Real{hit.v}, float_error(b - a) + float_error(c - a)};
}

/// The first face that has a corner or an edge of this face on which its closest point lies. Other equal
/// distances may round differently, and are then no tie.
std::uint32_t first_to_share(const TriangleModel& model, std::uint32_t face, const RealPoint& query,
                             const std::vector<Real>& distances) {
  const RealTriangle own = model.corners(face);
  for (std::uint32_t earlier = 0; earlier < face; ++earlier) {
    if (distances[earlier] > distances[face] + model.touching()) continue;
    const RealTriangle other = model.corners(earlier);
    std::vector<RealPoint> shared;
    for (const RealPoint& corner : own) {
      if (std::ranges::count(other, corner) > 0) shared.push_back(corner);
    }
    if (shared.empty()) continue;
    const RealPoint gap = gap_to_triangle(query, {shared.front(), shared.back(), shared.back()});
    if (glm::distance(gap, gap_to_triangle(query, own)) <= model.touching()) return earlier;
  }
  return face;
}

}  // namespace

std::vector<Ray> rays_at(const TriangleModel& model, Awkward& random, std::size_t count) {
  std::vector<Ray> rays;
  while (rays.size() < count) {
    const Point direction = random.direction();
    const double run = model.size * std::pow(10, random.between(-2, 4));
    Point origin = point_on_any_face(model, random) - direction * run;
    // Off the surface as well, or a ray along a flat mesh would graze it.
    origin += Point{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)} *
              (model.size * (random.below(4) == 0 ? 2 : 1e-3));
    const double limit = random.below(3) == 0 ? run * random.between(0, 2) : HUGE_VAL;
    rays.push_back({origin, direction * std::pow(10, random.between(-3, 3)), limit});
  }
  return rays;
}

std::vector<Double3> points_around(const TriangleModel& model, Awkward& random, std::size_t count) {
  std::vector<Double3> points;
  while (points.size() < count) {
    const Point on_face = point_on_any_face(model, random);
    const Point direction = random.direction();
    const double exponent = random.below(5) == 0 ? random.between(1, 9) : random.between(-3, 1);
    points.emplace_back(on_face + direction * model.size * std::pow(10, exponent));
  }
  return points;
}

std::size_t check_rays(const TriangleIndex& index, const TriangleModel& model, std::span<const Ray> rays,
                       const InstanceFilter& filter) {
  const std::vector<TriangleHit> hits = cast_rays(index, rays, filter);
  const std::vector<std::uint8_t> answers = rays_hit(index, rays, filter);
  REQUIRE((hits.size() == rays.size() && answers.size() == rays.size()));
  std::vector<Real> distances(model.faces.size());
  for (std::size_t ray = 0; ray < rays.size(); ++ray) {
    const RealPoint origin = real_point(rays[ray].origin);
    const RealPoint direction = real_point(rays[ray].direction);
    const Real speed = glm::length(direction);
    bool should_hit = false;
    for (std::size_t face = 0; face < distances.size(); ++face) {
      const std::optional<Real> parameter = ray_parameter(origin, direction, model.corners(face));
      const bool counts = parameter && *parameter * speed <= rays[ray].max_distance &&
                          filter.passes(model.faces[face].id.instance_id);
      distances[face] = counts ? *parameter * speed : HUGE_VALL;
      should_hit = should_hit || counts;
    }
    CAPTURE(ray);
    REQUIRE((should_hit ? static_cast<bool>(hits[ray]) : is_default(hits[ray])));
    REQUIRE(answers[ray] == (should_hit ? 1 : 0));
    if (!should_hit) continue;
    const std::uint32_t face = check_choice(model, hits[ray], distances);
    REQUIRE(std::ranges::find(distances, distances[face]) - distances.begin() == face);
    const RealPoint expected = origin + direction * (distances[face] / speed);
    const Real tolerance = 2 * model.tolerance(distances[face]);
    const auto [weighted, error] = barycentric_point(model.corners(face), hits[ray]);
    REQUIRE(glm::distance(weighted, expected) <= tolerance + error);
    REQUIRE(glm::distance(real_point(hits[ray].point), expected) <= tolerance + float_error(expected));
  }
  return static_cast<std::size_t>(std::ranges::count(answers, 1));
}

std::size_t check_closest_points(const TriangleIndex& index, const TriangleModel& model,
                                 std::span<const Double3> points, double radius,
                                 const InstanceFilter& filter) {
  const std::vector<TriangleHit> hits = closest_points(index, points, radius, filter);
  REQUIRE(hits.size() == points.size());
  std::vector<Real> distances(model.faces.size());
  std::size_t found = 0;
  for (std::size_t query = 0; query < points.size(); ++query) {
    const RealPoint point = real_point(points[query]);
    bool should_hit = false;
    for (std::size_t face = 0; face < distances.size(); ++face) {
      const Real distance = glm::length(gap_to_triangle(point, model.corners(face)));
      const bool counts = distance <= radius && filter.passes(model.faces[face].id.instance_id);
      distances[face] = counts ? distance : HUGE_VALL;
      should_hit = should_hit || counts;
    }
    CAPTURE(query, radius);
    REQUIRE((should_hit ? static_cast<bool>(hits[query]) : is_default(hits[query])));
    if (!should_hit) continue;
    const std::uint32_t face = check_choice(model, hits[query], distances);
    // A tie is one of reported distances. Very near or far, two triangles may round one distance differently.
    if (distances[face] > 10 * model.tolerance(0) && distances[face] < 1e4 * model.size) {
      REQUIRE(first_to_share(model, face, point, distances) == face);
    }
    // From far away, a wide patch is as near as the closest point, to within the tolerance.
    const Real tolerance = model.tolerance(distances[face]);
    const auto [weighted, error] = barycentric_point(model.corners(face), hits[query]);
    const RealPoint reported = real_point(hits[query].point);
    REQUIRE(glm::distance(weighted, point) <= distances[face] + tolerance + error);
    REQUIRE(glm::distance(weighted, reported) <= tolerance + error + float_error(reported));
    REQUIRE(std::abs(glm::distance(reported, point) - distances[face]) <= tolerance + float_error(reported));
    ++found;
  }
  return found;
}

}  // namespace voxhood::test
