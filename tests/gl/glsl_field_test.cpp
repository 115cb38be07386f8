#include "support/catch.hpp"
#include "support/gl_field.hpp"
#include "support/playground.hpp"

namespace voxhood::test {
namespace {

/// A ring through a block that is thick enough for full cells, both in the host's memory and at binding 3.
struct FieldStage {
  /// The shader's points count from `base`, in voxel space. With a base of zero they are in world space.
  FieldStage(double band, const GridSpace& space, const glm::ivec3& own_base)
      : base(own_base),
        scale(space.voxel_size),
        host(distance_field(joined(torus_mesh(24, 4, 16), box_mesh({{-4, -16, -17}, {34, 15, 16}})).view(),
                            {.space = space, .band = band, .backend = Backend::cpu},
                            slanted(0.3, scale, Point(base)))),
        shared(shared_copy(interop(), host)) {
    shared.bind(3);
  }

  /// The start of a call, up to its point.
  [[nodiscard]] std::string call(const std::string& function) const {
    if (base == glm::ivec3(0)) return function + "(0";
    return function + "_in_voxels(0, ivec3(" + std::to_string(base.x) + "," + std::to_string(base.y) + "," +
           std::to_string(base.z) + ")";
  }

  [[nodiscard]] Point in_world(const glm::vec3& point) const { return Point(base) + Point(point); }

  glm::ivec3 base;
  double scale;
  DistanceField host;
  gl::SharedField shared;
};

FieldStage near_stage(double band) { return {band, {.voxel_size = 0.02, .origin = {0.31, -0.7, 0.2}}, {}}; }
FieldStage far_stage(double band) { return {band, {}, {-2'000'000, 1'500'000, 77}}; }

struct FieldRay {
  glm::vec3 origin;
  float max_distance;
  glm::vec3 direction;
  float unused = 0;
};

struct FieldAnswer {
  glm::vec3 vector;  ///< A hit's point, or a sample's gradient.
  float distance;
  glm::vec3 normal;
  std::uint32_t holds;  ///< is_hit, or is_in_band.
  Int3 voxel;
  std::uint32_t started_inside;
};

std::vector<FieldAnswer> ask_field(const std::string& body, const std::vector<FieldRay>& rays) {
  return ask_glsl<FieldAnswer>(
      "struct Query { vec3 origin; float max_distance; vec3 direction; };"
      "struct Answer { vec3 vector; float distance; vec3 normal; bool holds; ivec3 voxel; bool inside; };",
      body, rays);
}

std::vector<FieldAnswer> samples_in_glsl(const std::string& call, const std::vector<FieldRay>& rays) {
  return ask_field("VoxhoodFieldSample found = " + call +
                       ", query.origin);"
                       "answer = Answer(found.gradient, found.distance, voxhood_field_normal(0, "
                       "query.origin), found.is_in_band, ivec3(0), false);",
                   rays);
}

std::vector<FieldAnswer> field_hits_in_glsl(const std::string& call, const std::vector<FieldRay>& rays) {
  return ask_field(
      "VoxhoodFieldHit hit = " + call +
          ", query.origin, query.direction, query.max_distance);"
          "answer = Answer(hit.point, hit.distance, hit.normal, hit.is_hit, hit.voxel, hit.started_inside);",
      rays);
}

/// Two in five are parallel to an axis or to a plane of two, and some of those run along the cubes' faces.
std::vector<FieldRay> rays_through(const FieldStage& stage) {
  Playground ground(Mode::thin, 0);
  std::vector<FieldRay> rays(4000);
  for (std::size_t number = 0; number < rays.size(); ++number) {
    Point direction = ground.offset(1);
    if (number % 5 < 2) direction[static_cast<int>(number % 3)] = 0;
    if (number % 5 < 1) direction[static_cast<int>((number + 1) % 3)] = 0;
    const double back = ground.between(0, 60);
    Point origin = ground.offset(30) - direction * back;
    if (number % 15 < 2 && stage.scale == 1) origin = glm::floor(origin) + 0.5;
    rays[number] = {origin * stage.scale,
                    number % 4 == 0 ? static_cast<float>(back * stage.scale) : HUGE_VALF,
                    direction * ground.between(0.01, 100)};
  }
  return rays;
}

}  // namespace

TEST_CASE("GLSL samples a field as the host does, in the band and beyond it", "[gl]") {
  const FieldStage stage = GENERATE(near_stage, far_stage)(GENERATE(2, 3, 7.5));
  const FieldView view = stage.host.view();
  const std::vector<FieldRay> rays = rays_through(stage);
  const std::vector<FieldAnswer> found = samples_in_glsl(stage.call("voxhood_field_sample"), rays);
  std::size_t in_band = 0;
  std::size_t deep_inside = 0;
  std::size_t strays = 0;
  for (std::size_t number = 0; number < rays.size(); ++number) {
    CAPTURE(number);
    const Point point = stage.in_world(rays[number].origin);
    const FieldSample expected = view.sample(point);
    const FieldAnswer& answer = found[number];
    in_band += expected.is_in_band ? 1 : 0;
    deep_inside += expected.distance < 0 && view.index_of_point(point) == kNoIndex ? 1U : 0U;
    // Rounding may put a point in the next cube, where the gradient and the bound jump.
    const bool agrees = std::abs(answer.distance - expected.distance) < 1e-3 * stage.scale &&
                        (answer.holds != 0) == expected.is_in_band &&
                        glm::distance(Point(answer.vector), point_of(expected.gradient)) < 1e-3;
    strays += agrees ? 0 : 1;
    if (stage.scale != 1) {
      REQUIRE(glm::distance(Point(answer.normal), point_of(view.normal(point))) <
              (expected.is_in_band ? 1e-2 : 0.2));
    }
  }
  CHECK(strays <= 2);
  CHECK(in_band > 50);
  CHECK(deep_inside > 0);
}

TEST_CASE("GLSL's rays end where the host's do on a field's surface", "[gl]") {
  const FieldStage stage = GENERATE(near_stage, far_stage)(GENERATE(2, 3, 12));
  const std::vector<FieldRay> rays = rays_through(stage);
  const std::vector<FieldAnswer> found = field_hits_in_glsl(stage.call("voxhood_field_cast_ray"), rays);
  std::size_t hits = 0;
  std::size_t inside = 0;
  std::size_t grazes = 0;
  for (std::size_t number = 0; number < rays.size(); ++number) {
    CAPTURE(number);
    const FieldRay& ray = rays[number];
    const FieldAnswer& hit = found[number];
    const Point origin = stage.in_world(ray.origin);
    const FieldHit expected = cast_ray(stage.host.view(), {origin, ray.direction, ray.max_distance});
    if (expected.is_hit != (hit.holds != 0) ||
        std::abs(expected.distance - hit.distance) > 0.005 * stage.scale) {
      ++grazes;
      continue;
    }
    if (!expected) continue;
    ++(expected.started_inside ? inside : hits);
    REQUIRE(expected.started_inside == (hit.started_inside != 0));
    REQUIRE(glm::distance(point_of(expected.normal), Point(hit.normal)) < 0.02);
    const Point point =
        origin + glm::normalize(Point(ray.direction)) * static_cast<double>(expected.distance);
    REQUIRE(glm::distance(point, stage.in_world(hit.vector)) < 0.01 * stage.scale);
    const Point aside = glm::abs(point_of(stage.host.space().center_of(hit.voxel)) - point) / stage.scale;
    REQUIRE(std::max({aside.x, aside.y, aside.z}) < 0.51);
  }
  CHECK(hits > rays.size() / 10);
  CHECK(inside > rays.size() / 50);
  CHECK(grazes <= 2);
}

TEST_CASE("In GLSL an empty field is outside everywhere, and no ray hits it", "[gl]") {
  const DistanceField empty({.backend = Backend::cpu});
  const gl::SharedField shared = shared_copy(interop(), empty);
  shared.bind(3);
  const std::vector<FieldRay> rays{{{0, 0, 0}, 9, {1, 0, 0}}, {{-5, 30, 2}, HUGE_VALF, {0, -1, 0}}};
  const std::vector<FieldAnswer> samples = samples_in_glsl("voxhood_field_sample(0", rays);
  for (std::size_t number = 0; number < rays.size(); ++number) {
    CHECK(std::abs(samples[number].distance - empty.view().sample(rays[number].origin).distance) < 1e-4F);
    CHECK(samples[number].holds == 0);
  }
  CHECK(std::ranges::count(field_hits_in_glsl("voxhood_field_cast_ray(0", rays), 0U, &FieldAnswer::holds) ==
        2);
}

TEST_CASE("In GLSL a field's rays of no length test their origin, and faulty queries find nothing", "[gl]") {
  const gl::SharedField shared =
      shared_copy(interop(), distance_field(box_mesh({{0, 0, 0}, {8, 8, 8}}).view(), field_settings()));
  shared.bind(3);
  const glm::vec3 inside(1.5F);
  const glm::vec3 before(-2, 4, 4);
  const std::vector<FieldRay> rays{{inside, 9, {}},
                                   {before, 9, {}},
                                   {before, 2.1F, {1e30, 0, 0}},
                                   {before, 1.9F, {1, 0, 0}},
                                   {inside, -1, {1, 0, 0}},
                                   {inside, NAN, {1, 0, 0}},
                                   {inside, 9, {NAN, 0, 0}},
                                   {{1, NAN, 1}, 9, {1, 0, 0}},
                                   {{-HUGE_VALF, 1, 1}, HUGE_VALF, {1, 0, 0}},
                                   {{-1e9, 4, 4}, HUGE_VALF, {1e-30, 0, 0}}};
  std::vector<std::uint32_t> hits;
  for (const FieldAnswer& hit : field_hits_in_glsl("voxhood_field_cast_ray(0", rays)) {
    hits.push_back(hit.holds);
  }
  CHECK(hits == std::vector<std::uint32_t>{1, 0, 1, 0, 0, 0, 0, 0, 0, 1});

  const std::vector<FieldAnswer> samples = samples_in_glsl("voxhood_field_sample(0", rays);
  CHECK(std::isnan(samples[7].distance));
  CHECK(std::isnan(samples[8].distance));
  CHECK(std::abs(samples[9].distance / 1e9F - 1) < 1e-5F);
  for (std::size_t far = 7; far < 10; ++far) CHECK(samples[far].normal == glm::vec3(0));
}

}  // namespace voxhood::test
