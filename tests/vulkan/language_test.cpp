#include <bit>
#include <numbers>

#include "edit/level_model.hpp"
#include "support/shader_rays.hpp"
#include "vulkan/voxel_answers.hpp"

namespace voxhood::test {
namespace {

vulkan::SharedGrid shared_in_vulkan(const vulkan::Interop& link, const Grid& grid) {
  vulkan::SharedGrid shared(link, {});
  link.with_mapped({shared}, [&] { shared.grid() = grid.copy_to(default_memory(link.backend())); });
  return shared;
}

std::vector<ShaderQuery> ray_queries(const std::vector<ShaderRay>& rays, Int3 base = {}) {
  std::vector<ShaderQuery> queries;
  queries.reserve(rays.size());
  for (const ShaderRay& ray : rays) queries.push_back({ray.origin, ray.max_distance, ray.direction, 0, base});
  return queries;
}

std::vector<ShaderHit> hits_of(const std::vector<ShaderAnswer>& answers) {
  std::vector<ShaderHit> hits;
  hits.reserve(answers.size());
  for (const ShaderAnswer& answer : answers) hits.push_back(std::bit_cast<ShaderHit>(answer));
  return hits;
}

std::vector<std::uint32_t> which_hold(const std::vector<ShaderAnswer>& answers) {
  std::vector<std::uint32_t> flags;
  flags.reserve(answers.size());
  for (const ShaderAnswer& answer : answers) flags.push_back(answer.holds);
  return flags;
}

/// At a cube from the origin to (4, 4, 4). Only the first, the third and the last hit it.
std::vector<ShaderQuery> degenerate_rays() {
  const glm::vec3 inside(1.5F);
  const glm::vec3 before(-2, 2, 2);
  return {{inside, 9, {}},
          {before, 9, {}},
          {before, 2.1F, {1e30, 0, 0}},
          {before, 1.9F, {1, 0, 0}},
          {inside, -1, {1, 0, 0}},
          {inside, NAN, {1, 0, 0}},
          {inside, 9, {NAN, 0, 0}},
          {{1, NAN, 1}, 9, {1, 0, 0}},
          {{-HUGE_VALF, 1, 1}, HUGE_VALF, {1, 0, 0}},
          {{-1e9, 2, 2}, HUGE_VALF, {1e-30, 0, 0}}};
}

const std::vector<std::uint32_t> kDegenerateHits{1, 0, 1, 0, 0, 0, 0, 0, 0, 1};

void check_field_samples(const DistanceField& host, const std::vector<ShaderQuery>& queries,
                         const std::vector<ShaderAnswer>& answers) {
  const double tolerance = 1e-3 * host.space().voxel_size;
  std::size_t in_band = 0;
  std::size_t strays = 0;
  for (std::size_t number = 0; number < queries.size(); ++number) {
    const ShaderAnswer& answer = answers[number];
    const FieldSample expected = host.view().sample(Point(queries[number].origin));
    const Float3 normal = host.view().normal(Point(queries[number].origin));
    const float stored = host.view().distance_at_voxel(queries[number].voxel);
    in_band += expected.is_in_band ? 1 : 0;
    // Rounding may put a point in the next cube, where the gradient and the bound jump.
    const bool agrees =
        std::abs(answer.first.w - expected.distance) < tolerance &&
        (answer.holds != 0) == expected.is_in_band &&
        glm::distance(Point(answer.first), point_of(expected.gradient)) < 1e-3 &&
        glm::distance(Point(answer.normal), point_of(normal)) < (expected.is_in_band ? 0.01 : 0.2) &&
        std::abs(std::bit_cast<float>(answer.word) - stored) < tolerance;
    strays += agrees ? 0 : 1;
  }
  CHECK(strays <= 2);
  CHECK(in_band > 50);
}

void check_field_hits(const DistanceField& host, const std::vector<ShaderRay>& rays,
                      const std::vector<ShaderHit>& found) {
  const double size = host.space().voxel_size;
  std::size_t hits = 0;
  std::size_t strays = 0;
  for (std::size_t number = 0; number < rays.size(); ++number) {
    const ShaderRay& ray = rays[number];
    const ShaderHit& hit = found[number];
    const FieldHit expected = cast_ray(host.view(), {Point(ray.origin), ray.direction, ray.max_distance});
    const Point point =
        Point(ray.origin) + glm::normalize(Point(ray.direction)) * static_cast<double>(expected.distance);
    const bool is_same_hit = std::abs(expected.distance - hit.distance) < 0.005 * size &&
                             expected.started_inside == (hit.started_inside != 0) &&
                             glm::distance(point_of(expected.normal), Point(hit.normal)) < 0.02 &&
                             glm::distance(point, Point(hit.point)) < 0.01 * size;
    hits += expected.is_hit && !expected.started_inside ? 1 : 0;
    strays += expected.is_hit == (hit.is_hit != 0) && (!expected.is_hit || is_same_hit) ? 0U : 1U;
  }
  CHECK(hits > rays.size() / 10);
  CHECK(strays <= 2);
}

}  // namespace

TEST_CASE("In each language, Vulkan finds the host's voxels, indices and attributes", "[vulkan]") {
  VulkanHarness harness;
  const vulkan::Interop link = harness.interop();
  const vulkan::SharedGrid empty(link, {.capacity = 0});
  for (const auto& [mode, place] : {std::pair(Mode::conservative, 0), std::pair(Mode::solid, 1)}) {
    const Playground ground(mode, place, {.triangle_ids = true});
    const vulkan::SharedGrid shared = shared_in_vulkan(link, ground.grid);
    const std::vector<Int3> voxels = voxels_around(ground.center);
    const std::vector<ShaderQuery> queries = voxel_queries(voxels, /*reads=*/true);
    for (const Language& language : languages()) {
      INFO(language.name << ", " << name_of(ground.grid.mode()));
      const std::vector<ShaderAnswer> answers =
          harness.ask(language, {Question::voxel, shared.range(), shared.range("triangle_ids")}, queries);
      CHECK(wrong_voxels(ground.grid, voxels, answers, "triangle_ids") == 0);
      CHECK(std::ranges::all_of(answers, [](const ShaderAnswer& answer) {
        const bool has_index = answer.voxel.x != -1;
        return has_index == (answer.voxel.z >= 0);
      }));
      CHECK(wrong_voxels(Grid(unit_settings()), voxels,
                         harness.ask(language, {Question::voxel, empty.range()}, queries)) == 0);
    }
  }
}

TEST_CASE("In each language, Vulkan's points and rays meet the voxels that the host's do", "[vulkan]") {
  VulkanHarness harness;
  const vulkan::Interop link = harness.interop();
  Playground ground(Mode::solid, 1);
  const vulkan::SharedGrid distant = shared_in_vulkan(link, ground.grid);
  const std::vector<ShaderRay> distant_rays = rays_near_origin(ground, 1);

  // This one has many levels, and more buckets than 16 bits can count.
  GridSettings settings = unit_settings();
  settings.space = {.voxel_size = 0.0025, .origin = {0.3, -7.1, 2.2}};
  const Grid ring = voxelize(transformed(torus_mesh(0.8, 0.3, 24), slanted(0.8)).view(), settings);
  const vulkan::SharedGrid fine = shared_in_vulkan(link, ring);
  const std::vector<ShaderRay> rays = rays_near_origin(ground, 0.08);
  const std::vector<Int3> set = list_voxels(ring);
  std::vector<Int3> voxels = random_voxels(500, 2000, 2);
  for (std::size_t number = 0; number < set.size(); number += 997) voxels.push_back(set[number]);
  const std::vector<std::uint8_t> are_set = contains_voxels(ring, voxels);
  std::vector<ShaderQuery> points;
  points.reserve(voxels.size() + 2);
  for (const Int3& voxel : voxels) points.push_back({point_of(settings.space.center_of(voxel))});
  std::vector<std::uint32_t> expected(are_set.begin(), are_set.end());
  points.insert(points.end(), {{{0, NAN, 0}}, {{HUGE_VALF, 0, 0}}});
  expected.resize(points.size());

  const vulkan::SharedGrid cube = shared_in_vulkan(link, grid_of(voxels_between({0, 0, 0}, {3, 3, 3})));
  for (const Language& language : languages()) {
    INFO(language.name);
    const std::vector<ShaderAnswer> found = harness.ask(language, {Question::point, fine.range()}, points);
    CHECK((which_hold(found) == expected));
    CHECK(std::ranges::equal(std::span(found).first(voxels.size()), voxels, {}, &ShaderAnswer::voxel));
    check_against_host(ring, {}, rays,
                       hits_of(harness.ask(language, {Question::ray, fine.range()}, ray_queries(rays))),
                       1e-5);
    check_against_host(ground.grid, ground.center, distant_rays,
                       hits_of(harness.ask(language, {Question::ray_in_voxels, distant.range()},
                                           ray_queries(distant_rays, glm::ivec3(ground.center)))),
                       1e-4);
    CHECK(which_hold(harness.ask(language, {Question::ray, cube.range()}, degenerate_rays())) ==
          kDegenerateHits);
  }
}

TEST_CASE("In each language, Vulkan samples a field and casts rays at it as the host does", "[vulkan]") {
  VulkanHarness harness;
  const vulkan::Interop link = harness.interop();
  // A ring through a block that is thick enough for full cells. The field grows, and is then built in place.
  const io::Mesh mesh = joined(torus_mesh(24, 4, 16), box_mesh({{-4, -16, -17}, {34, 15, 16}}));
  FieldSettings settings{
      .space = {0.02, {0.31, -0.7, 0.2}}, .channels = {.triangle_ids = true}, .capacity = 64};
  vulkan::SharedField shared(link, settings);
  FieldBuilder builder;
  for (const double angle : {0.2, 0.3}) {
    link.with_mapped({shared}, [&] { builder.build(shared.field(), mesh.view(), slanted(angle, 0.02)); });
  }
  settings.backend = Backend::cpu;
  const DistanceField host = distance_field(mesh.view(), settings, slanted(0.3, 0.02));
  vulkan::SharedField cube(link, {});
  link.with_mapped({cube},
                   [&] { FieldBuilder().build(cube.field(), box_mesh({{0, 0, 0}, {4, 4, 4}}).view()); });

  Playground ground(Mode::thin, 0);
  const std::vector<ShaderRay> rays = rays_near_origin(ground, 0.05);
  std::vector<ShaderQuery> queries = ray_queries(rays);
  std::vector<Int3> voxels;
  for (ShaderQuery& query : queries) {
    query.voxel = glm::ivec3((Point(query.origin) - point_of(settings.space.origin)) / 0.02);
    voxels.push_back(query.voxel);
  }
  for (const Language& language : languages()) {
    INFO(language.name);
    check_field_samples(host, queries,
                        harness.ask(language, {Question::field_sample, shared.range()}, queries));
    check_field_hits(host, rays,
                     hits_of(harness.ask(language, {Question::field_ray, shared.range()}, queries)));
    const std::vector<ShaderAnswer> ids =
        harness.ask(language, {Question::voxel, shared.range(), shared.range("triangle_ids")},
                    voxel_queries(voxels, /*reads=*/true));
    CHECK(wrong_voxels(host.bricks(), voxels, ids, "triangle_ids") == 0);
    CHECK(which_hold(harness.ask(language, {Question::field_ray, cube.range()}, degenerate_rays())) ==
          kDegenerateHits);
    CHECK(std::isnan(
        harness.ask(language, {Question::field_sample, cube.range()}, degenerate_rays())[7].first.w));
  }
}

TEST_CASE("In each language, a roof hides its share of a round light and of the sky", "[vulkan]") {
  VulkanHarness harness;
  const vulkan::Interop link = harness.interop();
  vulkan::SharedField shared(link, {});
  const io::Mesh roof = box_mesh({{-60, 19, -50}, {0, 22, 50}});
  link.with_mapped({shared}, [&] { FieldBuilder().build(shared.field(), roof.view()); });
  std::vector<ShaderQuery> queries;
  for (int x = -24; x <= 24; x += 2) queries.push_back({{x, 0, 0}, 40, {0, 1, 0}, 0.4F});

  for (const Language& language : languages()) {
    const std::vector<ShaderAnswer> found =
        harness.ask(language, {Question::field_light, shared.range()}, queries);
    for (std::size_t number = 0; number < queries.size(); ++number) {
      // At the roof's height the light's disc has a radius of 8 voxels. The cones' width darkens a little.
      const double edge = std::clamp(queries[number].origin.x / 8.0, -1.0, 1.0);
      const double lit = 0.5 + (std::asin(edge) + edge * std::sqrt(1 - edge * edge)) / std::numbers::pi;
      INFO(language.name << " at " << queries[number].origin.x << " sees " << found[number].first.x);
      CHECK(std::abs(found[number].first.x - lit + 0.08) < 0.13);
    }
    // Under the roof, rays that fade with the square of the distance over 40 leave 0.57 of the sky.
    INFO(language.name << " sees " << found.front().first.y << " of the sky under the roof");
    CHECK(std::abs(found.front().first.y - 0.57F) < 0.12F);
    CHECK(found.back().first.y > 0.9F);
  }
}

TEST_CASE("In each language, a chain gives the sums over its finest voxels, and stops cones", "[vulkan]") {
  VulkanHarness harness;
  const vulkan::Interop link = harness.interop();
  vulkan::SharedChain shared(link, {.mode = Mode::filled, .channels = {.colors = true}, .capacity = 16}, 4);
  Grid finest(unit_settings());
  for (const double angle : {0.9, 0.2}) {
    link.with_mapped({shared}, [&] {
      Voxelizer().build(shared.grid(), torus_mesh(10, 7, 8).view(), slanted(angle));
      speckle(shared.grid());
      shared.chain().coarsen();
      finest = shared.grid().copy_to(default_memory(Backend::cpu));
    });
  }
  const BruteSampler brute(finest, 4);
  Playground ground(Mode::thin, 0);
  std::vector<ShaderQuery> samples(400);
  std::vector<glm::dvec4> expected;
  for (std::size_t number = 0; number < samples.size(); ++number) {
    // Some lie exactly on voxels' faces and centres, and on whole levels.
    const Point place = ground.offset(20) * Point(1, 1, 0.5);
    const auto level = static_cast<float>(ground.between(-0.5, 3.5));
    samples[number] = {.origin = number % 3 == 0 ? glm::round(2.0 * place) / 2.0 : place,
                       .spread = number % 4 == 0 ? std::round(level) : level};
    expected.push_back(brute.sample(samples[number].origin, std::clamp(samples[number].spread, 0.0F, 3.0F)));
  }

  vulkan::SharedChain wall(link, {.channels = {.colors = true}}, 5);
  link.with_mapped({wall}, [&] {
    Editor().add(wall.grid(), Box{{-64, -64, 37}, {64, 64, 38}}, {.color = {255, 188, 0, 255}});
    wall.chain().coarsen();
  });
  // Two that the wall stops; then one that looks away, and faulty ones.
  const std::vector<ShaderQuery> cones{
      {{1, 2, 30}, 99, {0, 0, 1}, 0.6F},  {{1, 2, -9}, INFINITY, {0, 0, 1}, 0.1F},
      {{0, 0, 20}, 99, {0, 0, -1}, 0.2F}, {{NAN, 0, 0}, 99, {0, 0, 1}, 0.1F},
      {{0, 0, 0}, NAN, {0, 0, 1}, 0.1F},  {{0, 0, 0}, 99, {0, 0, 1}, NAN}};

  for (const Language& language : languages()) {
    INFO(language.name);
    const std::vector<ShaderAnswer> found =
        harness.ask(language, {Question::chain_sample, shared.range()}, samples);
    CHECK(found.front().word == 4);
    CHECK(std::ranges::equal(found, expected, [](const ShaderAnswer& answer, const glm::dvec4& exact) {
      // Each level rounds its colours to bytes.
      const glm::dvec4 error = glm::abs(glm::dvec4(answer.first) - exact);
      return error.w < 1e-4 && std::max({error.x, error.y, error.z}) < 1e-4 + 0.014 * exact.w;
    }));
    CHECK(std::ranges::count_if(found, [](const ShaderAnswer& answer) { return answer.first.x > 0.02F; }) >
          50);

    const std::vector<ShaderAnswer> seen =
        harness.ask(language, {Question::chain_cones, wall.range()}, cones);
    for (std::size_t number = 0; number < cones.size(); ++number) {
      CAPTURE(number);
      CHECK(glm::distance(seen[number].first, number < 2 ? glm::vec4(1, 0.503, 0, 1) : glm::vec4(0)) < 0.01F);
    }
    CHECK(seen[0].normal.x < 0.15F);
    CHECK(seen[2].normal.x > 0.97F);
  }
}

TEST_CASE("Shaders read a block in a buffer of the renderer's own", "[vulkan]") {
  VulkanHarness harness;
  const Playground ground(Mode::filled, 0, {.triangle_ids = true});
  const ShaderLayout layout(ground.grid, harness.limits().minStorageBufferOffsetAlignment);
  const VulkanHarness::HostBuffer block = harness.host_buffer(layout.bytes());
  layout.copy(ground.grid, block.bytes);
  const auto bound = [&](const ByteRange& range) {
    return VkDescriptorBufferInfo{block.range.buffer, range.offset, range.bytes};
  };
  const std::vector<Int3> voxels = voxels_around({});
  const std::vector<ShaderAnswer> answers = harness.ask(
      languages().back(), {Question::voxel, bound(layout.range()), bound(layout.range("triangle_ids"))},
      voxel_queries(voxels, /*reads=*/true));
  CHECK(wrong_voxels(ground.grid, voxels, answers, "triangle_ids") == 0);
}

}  // namespace voxhood::test
