#include <map>

#include "support/catch.hpp"
#include "support/gl.hpp"
#include "support/shader_rays.hpp"
#include "voxhood/baselines/voxel_table.hpp"

namespace voxhood::test {
namespace {

/// `call` is the function's name and its arguments before the origin.
std::vector<ShaderHit> cast_in_glsl(const std::string& call, const std::vector<ShaderRay>& rays) {
  return ask_glsl<ShaderHit>(
      "struct Query { vec3 origin; float max_distance; vec3 direction; };"
      "struct Answer { vec3 point; float distance; vec3 normal; bool is_hit; ivec3 voxel; bool inside; };",
      "VoxhoodHit hit = " + call +
          ", query.origin, query.direction, query.max_distance);"
          "answer = Answer(hit.point, hit.distance, hit.normal, hit.is_hit, hit.voxel, hit.started_inside);",
      rays);
}

}  // namespace

TEST_CASE("GLSL finds the voxels, indices and attributes that the host finds", "[gl]") {
  const Playground ground(GENERATE(Mode::conservative, Mode::solid), GENERATE(0, 1), {.triangle_ids = true});
  const gl::SharedGrid shared = shared_copy(interop(GENERATE(false, true)), ground.grid);
  shared.bind(3);
  shared.bind(6, gl::Part::triangle_ids);
  const std::vector<Int3> voxels = voxels_around(ground.center);
  std::vector<std::uint32_t> expected;
  expected.reserve(voxels.size());
  for (const Int3& voxel : voxels) expected.push_back(has(ground.voxels, voxel) ? 1 : 0);
  CHECK(of_voxels_in_glsl("voxhood_contains_voxel(0, voxel)", voxels) == expected);

  expected = index_voxels(ground.grid, voxels);
  CHECK(of_voxels_in_glsl("voxhood_index_of_voxel(0, voxel)", voxels) == expected);
  const Attributes attributes = read_attributes(ground.grid);
  for (std::uint32_t& index : expected) index = index == kNoIndex ? 0 : attributes.triangle_ids[index];
  CHECK(of_voxels_in_glsl("voxhood_index_of_voxel(0, voxel) == VOXHOOD_NO_INDEX ? 0u : "
                          "words[voxhood_index_of_voxel(0, voxel)]",
                          voxels) == expected);
}

TEST_CASE("GLSL's probe distances are those of the table's slots", "[gl]") {
  GridSettings settings = unit_settings();
  settings.load_factor = GENERATE(0.5, 0.99);
  const std::vector<Int3> voxels = random_voxels(5000, 300, 1);
  const Grid grid = grid_of(voxels, settings);
  const gl::SharedGrid shared = shared_copy(interop(), grid);
  shared.bind(3);

  // A scan of all slots, which uses neither the guide nor a probe.
  const Grid host = grid.copy_to(default_memory(Backend::cpu));
  const detail::VoxelTree tree(host.view(), {});
  std::map<detail::Order, std::uint32_t> distances;
  for (std::uint32_t slot = 0; slot < tree.table().slot_count(); ++slot) {
    const detail::Order order = tree.table().slot(slot).order;
    distances[order] = slot - tree.table().shape().home_of(detail::hash_in(order));
  }
  std::vector<std::uint32_t> expected;
  expected.reserve(voxels.size());
  for (const Int3& voxel : voxels) {
    expected.push_back(distances.at(detail::BrickKey::of_voxel(voxel).order()));
  }
  CHECK(of_voxels_in_glsl("voxhood_probe_distance(0, voxel)", voxels) == expected);
  CHECK(of_voxels_in_glsl("voxhood_probe_distance(0, voxel) == -1", {{0, 0, 0}, {999, 0, 0}}) ==
        std::vector{1U, 1U});
}

TEST_CASE("GLSL's rays hit what the host's hit, anywhere in the range", "[gl]") {
  Playground ground(GENERATE(Mode::conservative, Mode::thin, Mode::solid), GENERATE(0, 1));
  const gl::SharedGrid shared = shared_copy(interop(), ground.grid);
  shared.bind(3);
  const std::vector<ShaderRay> rays = rays_near_origin(ground, 1);
  const glm::ivec3 base = ground.center;
  const std::string call = "voxhood_cast_ray_in_voxels(0, ivec3(" + std::to_string(base.x) + "," +
                           std::to_string(base.y) + "," + std::to_string(base.z) + ")";
  check_against_host(ground.grid, ground.center, rays, cast_in_glsl(call, rays), 1e-4);
}

TEST_CASE("GLSL casts rays in world space through many levels, on either of two grids", "[gl]") {
  GridSettings settings = unit_settings(GENERATE(Mode::conservative, Mode::solid));
  settings.space = {.voxel_size = 0.004, .origin = {0.3, -7.1, 2.2}};
  const Grid ring = voxelize(transformed(torus_mesh(0.8, 0.3, 24), slanted(0.8)).view(), settings);
  const gl::Interop link = interop();
  const gl::SharedGrid empty(link, {});
  const gl::SharedGrid shared = shared_copy(link, ring);
  empty.bind(3);
  shared.bind(4);
  Playground ground(Mode::thin, 0);
  const std::vector<ShaderRay> rays = rays_near_origin(ground, 0.08);
  check_against_host(ring, {}, rays, cast_in_glsl("voxhood_cast_ray(1", rays), 1e-5);
  CHECK(std::ranges::count(cast_in_glsl("voxhood_cast_ray(0", rays), 1U, &ShaderHit::is_hit) == 0);

  const std::vector<Int3> voxels = random_voxels(100, 2000, 2);
  CHECK(of_voxels_in_glsl("voxhood_voxel_at(1, voxhood_to_world(1, vec3(voxel) + 0.5)) == voxel && "
                          "!voxhood_contains_voxel(0, voxel)",
                          voxels) == std::vector(voxels.size(), 1U));
}

TEST_CASE("GLSL's rays of no length test their origin, and faulty ones hit nothing", "[gl]") {
  const gl::SharedGrid shared = shared_copy(interop(), grid_of(voxels_between({0, 0, 0}, {3, 3, 3})));
  shared.bind(3);
  const glm::vec3 inside(1.5F);
  const glm::vec3 before(-2, 1, 1);
  const std::vector<ShaderRay> rays{{inside, 9, {}},
                                    {before, 9, {}},
                                    {before, 2, {1e30, 0, 0}},
                                    {before, 1.9F, {1, 0, 0}},
                                    {inside, -1, {1, 0, 0}},
                                    {inside, NAN, {1, 0, 0}},
                                    {inside, 9, {NAN, 0, 0}},
                                    {{1, NAN, 1}, 9, {1, 0, 0}},
                                    {{-HUGE_VALF, 1, 1}, HUGE_VALF, {1, 0, 0}},
                                    {{-1e9, 0, 0}, HUGE_VALF, {1e-30, 0, 0}},
                                    {{-2, 4, 1}, 9, {1, 0, 0}}};
  std::vector<std::uint32_t> hits;
  for (const ShaderHit& hit : cast_in_glsl("voxhood_cast_ray(0", rays)) hits.push_back(hit.is_hit);
  CHECK(hits == std::vector<std::uint32_t>{1, 0, 1, 0, 0, 0, 0, 0, 0, 1, 0});
  CHECK(of_voxels_in_glsl(
            "voxhood_contains_voxel(0, voxhood_voxel_at(0, vec3(1.0, 1.0, intBitsToFloat(voxel.x))))",
            {{0x3f800000, 0, 0}, {0x7fc00000, 0, 0}, {0x7f800000, 0, 0}}) == std::vector{1U, 0U, 0U});
}

TEST_CASE("GLSL finds a baseline's voxels", "[gl]") {
  using namespace baselines;
  const gl::Interop link = interop();
  const Cells cells = GENERATE(Cells::voxels, Cells::bricks);
  const TableSettings settings{.method = GENERATE(Method::perfect, Method::linear_probing),
                               .backend = backend()};
  const auto check = [&](const Grid& grid, const std::vector<Int3>& voxels) {
    const view::Name block = view::make_buffer(glsl_block(VoxelTable(grid, cells, settings)));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 5, block);
    CHECK(of_voxels_in_glsl("voxhood_baseline_contains_voxel(voxel)", voxels) ==
          widened(contains_voxels(grid, voxels)));
  };
  const Playground ground(Mode::filled, 0);
  check(ground.grid, voxels_around({}));
  check(Grid(unit_settings()), voxels_around({}));
  // This cell's key is the one that marks an empty slot.
  const int side = cells == Cells::bricks ? 4 : 1;
  const Int3 last(side * 2047, side * 2047, side * 1023);
  check(grid_of(std::vector<Int3>{{0, 0, 0}, last}), {{0, 0, 0}, last, {last.x, last.y, last.z + 1}});
  CHECK_THROWS_WITH(glsl_block(VoxelTable(ground.grid, cells, {.method = Method::cuckoo})),
                    says("not cuckoo hash"));
}

TEST_CASE("Shaders see edits that were made in GL's buffer", "[gl]") {
  const gl::Interop link = interop();
  const Grid ring =
      voxelize(torus_mesh(12, 5, 9).view(), unit_settings(GENERATE(Mode::conservative, Mode::solid)));
  gl::SharedGrid shared = shared_copy(link, ring);
  const std::vector<Int3> voxels = voxels_between({-18, -18, -2}, {18, 18, 2});
  std::vector<std::uint8_t> expected;
  link.with_mapped({shared}, [&] {
    Editor editor;
    editor.add(shared.grid(), Sphere{{0, 0, 0}, 9});
    editor.carve(shared.grid(), Sphere{{10, 0, 0}, 9});
    expected = contains_voxels(shared.grid(), voxels);
  });
  shared.bind(3);
  CHECK((expected != contains_voxels(ring, voxels)));
  CHECK((of_voxels_in_glsl("voxhood_contains_voxel(0, voxel)", voxels) == widened(expected)));
}

}  // namespace voxhood::test
