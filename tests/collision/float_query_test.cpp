// Single-precision queries against brute force, within the tolerance that docs/precision.md promises.
#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {
namespace {

/// In voxels, for a query that spans this many.
double tolerance_over(double voxels) { return 1e-6 * (voxels + 2); }

/// A playground in another space. Shapes go there as floats, and come back exactly, in voxels.
class FloatGround : public Playground {
 public:
  /// Number 1 lies at the range's ends, but near the world's zero. Numbers 3 and 4 do not suit floats.
  FloatGround(Mode mode, int number) : Playground(mode, number == 1 ? 1 : 0, {.index = true}) {
    const std::array<GridSpace, 5> spaces{
        {{1, {}}, {0.37, center * -0.37}, {0.1, {0.33, -700.7, 5}}, {1e-25, {}}, {1, {3e7, 0, 0}}}};
    space_ = spaces[static_cast<std::size_t>(number)];
    grid = voxelize(mesh().view(),
                    {.space = space_, .mode = mode, .channels = {.index = true}, .backend = backend()},
                    slanted(0, space_.voxel_size, point_of(space_.origin) + center * space_.voxel_size));
    voxels = voxels_of(grid);
  }

  [[nodiscard]] Float3 in_floats(const Double3& point) const {
    return narrowed(point_of(space_.origin) + point_of(point) * space_.voxel_size);
  }
  [[nodiscard]] float in_floats(double length) const {
    return detail::rounded_to_float(length * space_.voxel_size);
  }
  [[nodiscard]] Point in_voxels(const Float3& point) const {
    return (point_of(point) - point_of(space_.origin)) / space_.voxel_size;
  }
  [[nodiscard]] double in_voxels(float length) const { return length / space_.voxel_size; }

  /// How far a float near the playground may lie from the point that it stands for, in voxels.
  [[nodiscard]] double float_spacing() const {
    return 3e-7 * (glm::length(point_of(space_.origin) / space_.voxel_size + center) + 30);
  }

  [[nodiscard]] std::pair<FloatSphere, Sphere> rounded(const Sphere& sphere) const {
    const FloatSphere floats{in_floats(sphere.center), in_floats(sphere.radius)};
    return {floats, {in_voxels(floats.center), in_voxels(floats.radius)}};
  }
  [[nodiscard]] std::pair<FloatCapsule, Capsule> rounded(const Capsule& capsule) const {
    const FloatCapsule floats{in_floats(capsule.start), in_floats(capsule.end), in_floats(capsule.radius)};
    return {floats, {in_voxels(floats.start), in_voxels(floats.end), in_voxels(floats.radius)}};
  }
  [[nodiscard]] std::pair<FloatBox, Box> rounded(const Box& box) const {
    const FloatBox floats{in_floats(box.min), in_floats(box.max)};
    return {floats, {in_voxels(floats.min), in_voxels(floats.max)}};
  }
  [[nodiscard]] std::pair<FloatOrientedBox, OrientedBox> rounded(const OrientedBox& box) const {
    const Float3 half = narrowed(point_of(box.half_size) * space_.voxel_size);
    const Float3 turn = narrowed(point_of(box.rotation));
    const float w = detail::rounded_to_float(box.rotation.w);
    const Float3 middle = in_floats(box.center);
    return {{middle, half, {turn.x, turn.y, turn.z, w}},
            {in_voxels(middle), point_of(half) / space_.voxel_size, {turn.x, turn.y, turn.z, w}}};
  }

  static Float3 narrowed(const Point& point) {
    return {detail::rounded_to_float(point.x), detail::rounded_to_float(point.y),
            detail::rounded_to_float(point.z)};
  }

 private:
  GridSpace space_;
};

/// Slopes of zero and near it, whole coordinates, far origins and limits on distance.
FloatRay awkward_ray(FloatGround& ground, std::size_t number) {
  Point direction = ground.offset(1);
  const double slope = number % 2 == 0 ? 0 : std::pow(10.0, -ground.between(4, 40));
  if (number % 5 < 2) direction[static_cast<int>(number % 3)] *= slope;
  if (number % 5 < 1) direction[static_cast<int>((number + 1) % 3)] *= slope;
  direction = glm::normalize(direction);
  const double back = number % 7 == 0 ? std::pow(10.0, ground.between(2, 8)) : ground.between(0, 25);
  const Point origin = ground.center + ground.offset(10) - direction * back;
  const double length = std::pow(10.0, number % 13 == 0 ? ground.between(-30, 30) : 0);
  return {ground.in_floats(number % 11 < 3 ? glm::round(origin) : origin),
          FloatGround::narrowed(direction * length), number % 4 == 0 ? ground.in_floats(back) : HUGE_VALF};
}

void check_float_hit(const FloatGround& ground, const Ray& ray, const FloatHit& hit, double tolerance) {
  const Point direction = glm::normalize(point_of(ray.direction));
  const Point reached = point_of(ray.origin) + direction * ground.in_voxels(hit.distance);
  REQUIRE(has(ground.voxels, hit.voxel));
  REQUIRE(distance_to(reached, hit.voxel) <= 2 * tolerance);
  REQUIRE(distance_to(ground.in_voxels(hit.point), hit.voxel) <= ground.float_spacing());
  REQUIRE(glm::distance(ground.in_voxels(hit.point), reached) <= 3 * tolerance + ground.float_spacing());
  const Point normal = point_of(hit.normal);
  if (normal == Point(0)) {
    REQUIRE(hit.distance == 0);
    return;
  }
  REQUIRE(glm::length(normal) == 1);
  REQUIRE(glm::dot(normal, direction) < 0);
  REQUIRE(std::abs(glm::dot(normal, reached - point_of(hit.voxel) - 0.5) - 0.5) <= 2 * tolerance);
}

}  // namespace

TEST_CASE("A float ray hits the first voxel that it enters", "[collision]") {
  const int space = GENERATE(range(0, 5));
  FloatGround ground(space % 2 == 0 ? Mode::solid : Mode::thin, space);
  std::vector<FloatRay> rays;
  while (rays.size() < cases(300)) rays.push_back(awkward_ray(ground, rays.size()));
  const std::vector<FloatHit> hits = cast_rays(ground.grid, rays);
  const std::vector<std::uint8_t> any = rays_hit(ground.grid, rays);
  const Grid host = ground.grid.copy_to(default_memory(Backend::cpu));
  CHECK(std::ranges::count(any, 1) > std::ssize(rays) / 10);
  std::vector<FloatRay> again;
  for (std::size_t number = 0; number < rays.size(); ++number) {
    const FloatHit& hit = hits[number];
    const Ray ray{ground.in_voxels(rays[number].origin), rays[number].direction,
                  ground.in_voxels(rays[number].max_distance)};
    const double tolerance = tolerance_over(glm::distance(point_of(ray.origin), ground.center) + 15);
    const double distance = ground.in_voxels(hit.distance);
    CAPTURE(space, number, distance, tolerance);
    const Ray longer{ray.origin, ray.direction, ray.max_distance + tolerance};
    const Ray shorter{ray.origin, ray.direction, ray.max_distance - tolerance};
    REQUIRE(distance >= first_entry(ground.voxels, longer, tolerance) - tolerance);
    if (tolerance < 0.5) REQUIRE(distance <= first_entry(ground.voxels, shorter, -tolerance) + tolerance);
    REQUIRE(any[number] == (hit ? 1 : 0));
    const FloatHit alone = cast_ray(host.view(), rays[number]);
    REQUIRE((alone.distance == hit.distance && alone.point == hit.point && alone.voxel == hit.voxel));
    if (!hit) continue;
    REQUIRE(hit.distance <= rays[number].max_distance);
    REQUIRE(hit.index == host.view().index_of_voxel(hit.voxel));
    check_float_hit(ground, ray, hit, tolerance);
    again.push_back({rays[number].origin, rays[number].direction, hit.distance});
  }
  CHECK(std::ranges::count(rays_hit(ground.grid, again), 0) == 0);
}

TEST_CASE("A float ray along an axis finds a thin floor from any height", "[collision]") {
  const Grid floor = floor_of(8);
  for (const float height : {0.0F, 1.0F, 3e6F, 5e6F, 1e9F, 1e15F}) {
    CAPTURE(height);
    const std::vector<FloatHit> hits = cast_rays(
        floor, std::vector<FloatRay>{{{2.5F, -3, height}, {0, 0, -1}}, {{9.5F, -3, height}, {0, 0, -1}}});
    CHECK(hits[0].distance == height);
    CHECK(hits[0].voxel == Int3{2, -3, -1});
    CHECK(hits[0].point == Float3{2.5F, -3, 0});
    CHECK(hits[0].normal == Float3{0, 0, 1});
    CHECK_FALSE(hits[1]);
  }
}

TEST_CASE("No float ray leaks out of a closed surface that is much larger than floats resolve",
          "[collision]") {
  constexpr double kFar = kCoordinateLimit - 16;
  const io::Mesh shell = transformed(box_mesh({{-5, -4, -3}, {5, 4, 3}}), slanted(0.7));
  const Grid grid = voxelize(joined(shell, transformed(shell, slanted(0, 1, {kFar, -kFar, kFar}))).view(),
                             unit_settings(Mode::thin));
  Playground draw(Mode::thin, 0);
  std::vector<FloatRay> rays(cases(2000));
  for (FloatRay& ray : rays) {
    const Point origin = Point(kFar, -kFar, kFar) + glm::round(draw.offset(1));
    ray = {FloatGround::narrowed(origin),
           FloatGround::narrowed(glm::round(draw.offset(3)) + Point(0, 0, 0.5))};
  }
  CHECK(std::ranges::all_of(cast_rays(grid, rays), [](const FloatHit& hit) { return hit.distance < 10; }));
}

TEMPLATE_TEST_CASE("A float shape overlaps the voxels that it meets", "[collision]", Sphere, Capsule, Box,
                   OrientedBox) {
  const int space = GENERATE(range(0, 4));
  FloatGround ground(space % 2 == 0 ? Mode::solid : Mode::conservative, space);
  std::vector<TestType> shapes = ground.shapes<TestType>(cases(12), 3);
  std::ranges::copy(ground.shapes<TestType>(1, 14), std::back_inserter(shapes));
  std::vector<decltype(ground.rounded(shapes[0]).first)> floats(shapes.size());
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    std::tie(floats[number], shapes[number]) = ground.rounded(shapes[number]);
  }
  const std::vector<std::uint64_t> counts = count_overlaps(ground.grid, floats);
  const std::vector<std::uint8_t> any = overlaps(ground.grid, floats);
  const Grid host = ground.grid.copy_to(default_memory(Backend::cpu));
  CHECK(std::ranges::count(any, 1) > 0);
  for (std::size_t number = 0; number < shapes.size(); ++number) {
    CAPTURE(space, number);
    std::vector<Int3> visited;
    for_each_overlap(host.view(), floats[number], [&](Int3 voxel) { visited.push_back(voxel); });
    visited = sorted(visited);
    REQUIRE(std::ranges::includes(visited, ground.met_by(placed(shapes[number], {}, tolerance_over(30))),
                                  std::less()));
    REQUIRE(std::ranges::includes(ground.met_by(placed(shapes[number], {}, -tolerance_over(30))), visited,
                                  std::less()));
    REQUIRE(counts[number] == visited.size());
    REQUIRE(any[number] == (visited.empty() ? 0 : 1));
  }
}

TEST_CASE("Float shapes on whole coordinates count what they touch, as doubles do", "[collision]") {
  Playground ground(Mode::solid, 0);
  const Grid host = ground.grid.copy_to(default_memory(Backend::cpu));
  const auto count = [&](const auto& shape) { return count_overlaps(host.view(), shape); };
  for (std::size_t round = 0; round < cases(200); ++round) {
    const Point at = glm::round(ground.offset(10));
    const Point half = glm::round(glm::abs(ground.offset(4)));
    const Point end = at + Point(0, half.y, 0);
    const auto floats = FloatGround::narrowed;
    const auto radius = static_cast<float>(half.x);
    CAPTURE(round);
    REQUIRE(count(FloatSphere{floats(at), radius}) == count(Sphere{at, half.x}));
    REQUIRE(count(FloatCapsule{floats(at), floats(end), radius}) == count(Capsule{at, end, half.x}));
    REQUIRE(count(FloatBox{floats(at - half), floats(at + half)}) == count(Box{at - half, at + half}));
    REQUIRE(count(FloatOrientedBox{floats(at), floats(half), {0, 0, 1, 1}}) ==
            count(OrientedBox{at, half, {0, 0, 1, 1}}));
  }
  CHECK(count(FloatSphere{{}, FLT_MAX}) == ground.voxels.size());
  CHECK(count(FloatBox{{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, 0.5F}}) ==
        count(Box{{-99, -99, -99}, {99, 99, 0.5}}));
  CHECK(count(FloatOrientedBox{{0, 0, 0.5F}, {1e30F, 1e30F, 0.25F}}) ==
        count(Box{{-99, -99, 0.25}, {99, 99, 0.75}}));
  CHECK(count(FloatCapsule{{-20.1F, -7.3F, -5.2F}, {19.7F, 8.6F, 6.1F}, 0}) ==
        count(Capsule{{-20.1F, -7.3F, -5.2F}, {19.7F, 8.6F, 6.1F}, 1e-9}));
}

TEST_CASE("A float search finds the closest voxel within its radius", "[collision]") {
  const int space = GENERATE(range(0, 5));
  FloatGround ground(space % 2 == 0 ? Mode::solid : Mode::thin, space);
  std::vector<FloatSphere> spheres;
  for (std::size_t number = 0; number < cases(200); ++number) {
    const Point offset = ground.offset(number % 5 == 0 ? std::pow(10.0, ground.between(1, 9)) : 14);
    const Point center = ground.center + (number % 3 == 0 ? glm::round(offset) : offset);
    spheres.push_back(
        {ground.in_floats(center), number % 2 == 0 ? HUGE_VALF : ground.in_floats(ground.between(0, 9))});
  }
  const std::vector<FloatHit> hits = closest_points(ground.grid, spheres);
  const Grid host = ground.grid.copy_to(default_memory(Backend::cpu));
  for (std::size_t number = 0; number < spheres.size(); ++number) {
    const Point center = ground.in_voxels(spheres[number].center);
    const FloatHit& hit = hits[number];
    double least = HUGE_VAL;
    for (const Int3& voxel : ground.voxels) least = std::min(least, distance_to(center, voxel));
    const double tolerance = tolerance_over(least);
    CAPTURE(space, number, least, hit.distance);
    const FloatHit alone = closest_point(host.view(), spheres[number]);
    REQUIRE((alone.distance == hit.distance && alone.point == hit.point && alone.voxel == hit.voxel));
    if (!hit) {
      REQUIRE(least + tolerance > ground.in_voxels(spheres[number].radius));
      continue;
    }
    REQUIRE(hit.distance <= spheres[number].radius);
    REQUIRE(std::abs(ground.in_voxels(hit.distance) - least) <= tolerance);
    REQUIRE(has(ground.voxels, hit.voxel));
    REQUIRE(hit.index == host.view().index_of_voxel(hit.voxel));
    REQUIRE(distance_to(center, hit.voxel) <= least + tolerance);
    const Point point = ground.in_voxels(hit.point);
    REQUIRE(distance_to(point, hit.voxel) <= ground.float_spacing());
    REQUIRE(glm::distance(point + point_of(hit.normal) * least, center) <=
            2 * tolerance + ground.float_spacing());
    REQUIRE(closest_point(host.view(), FloatSphere{spheres[number].center, hit.distance}));
  }
}

TEST_CASE("Faulty float queries, and any on an empty grid, find nothing", "[collision]") {
  const Grid floor = floor_of(8);
  const auto finds_none = [](const Grid& grid, const auto& shapes) {
    return std::ranges::count(overlaps(grid, shapes), 1) == 0 &&
           std::ranges::count(count_overlaps(grid, shapes), 0) == std::ssize(shapes);
  };
  for (const float faulty : {NAN, HUGE_VALF, -HUGE_VALF}) {
    CAPTURE(faulty);
    const Float3 bad{0, faulty, 0};
    const std::vector<FloatRay> rays{{bad, {0, -1, -1}},
                                     {{0, 0, -0.5F}, bad},
                                     {{0, 0, -0.5F}, {1, 0, 0}, -1},
                                     {{0, 0, -0.5F}, {1, 0, 0}, NAN},
                                     {{0, 0, 1}, {}}};
    CHECK(std::ranges::count(rays_hit(floor, rays), 1) == 0);
    CHECK(finds_none(floor, std::vector<FloatSphere>{{bad, 1}, {{}, faulty}, {{}, -1}}));
    CHECK(finds_none(floor, std::vector<FloatCapsule>{{bad, {}, 1}, {{}, bad, 1}, {{}, {}, faulty}}));
    CHECK(finds_none(
        floor, std::vector<FloatBox>{{bad, {1, 1, 1}}, {{-1, -1, -1}, bad}, {{0.2F, 0, 0}, {0.1F, 0, 0}}}));
    CHECK(finds_none(
        floor, std::vector<FloatOrientedBox>{
                   {bad, {1, 1, 1}}, {{}, bad}, {{}, {1, 1, 1}, {faulty}}, {{}, {1, 1, 1}, {0, 0, 0, 0}}}));
    for (const FloatHit& hit :
         closest_points(floor, std::vector<FloatSphere>{{bad, HUGE_VALF}, {{}, NAN}, {{}, -1}})) {
      CHECK_FALSE(hit);
    }
  }
  CHECK(cast_rays(floor, std::vector<FloatRay>{{{0, 0, -0.5F}, {}}}).front().distance == 0);

  const Grid empty(unit_settings());
  CHECK(finds_none(empty, std::vector<FloatSphere>{{{}, 9}}));
  CHECK_FALSE(cast_rays(empty, std::vector<FloatRay>{{{}, {1, 1, 1}}}).front());
  CHECK_FALSE(closest_points(empty, std::vector<FloatSphere>{{{}, HUGE_VALF}}).front());
}

}  // namespace voxhood::test
