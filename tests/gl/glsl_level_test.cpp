#include <utility>

#include "edit/level_model.hpp"
#include "support/gl.hpp"

namespace voxhood::test {
namespace {

/// Each question is a point with a direction, and two numbers.
struct ChainQuery {
  glm::vec3 point;
  float first = 0;
  glm::vec3 direction{};
  float second = 0;
};

/// The expression is of `query`, and the chain is grid 1.
std::vector<glm::vec4> ask_chain(const gl::SharedGrid& chain, const std::string& expression,
                                 const std::vector<ChainQuery>& queries) {
  chain.bind(4);
  return ask_glsl<glm::vec4>(
      "struct Query { vec3 point; float first; vec3 direction; float second; };\n"
      "#define Answer vec4\n",
      "answer = vec4(" + expression + ");", queries);
}

constexpr const char* kChainSample = "voxhood_chain_sample(1, query.point, query.first)";
constexpr const char* kChainCone =
    "voxhood_chain_trace_cone(1, query.point, query.direction, query.first, query.second)";

gl::SharedChain shared_chain(const Grid& grid, std::uint32_t level_count,
                             const gl::Interop& link = interop()) {
  gl::SharedChain shared(link, {}, 1);
  link.with_mapped({shared}, [&] {
    shared.chain() = LevelChain(grid.copy_to(grid.memory()), level_count);
    shared.chain().coarsen();
  });
  return shared;
}

/// The share of cosine-weighted rays that get through, with the cones' fading.
double sky_by_rays(const Grid& grid, const ChainQuery& query) {
  const Grid host = grid.copy_to(default_memory(Backend::cpu));
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  double hidden = 0;
  constexpr int kRays = 400;
  for (int ray = 0; ray < kRays; ++ray) {
    const glm::dvec3 on_sphere = glm::normalize(glm::dvec3{normal(random), normal(random), normal(random)});
    const glm::dvec3 direction = glm::normalize(on_sphere + glm::dvec3(query.direction));
    for (int step = 0; step < 2 * static_cast<int>(query.first); ++step) {
      const glm::dvec3 point = glm::dvec3(query.point + 1.5F * query.direction) + 0.5 * step * direction;
      if (!host.view().contains_point({point.x, point.y, point.z})) continue;
      hidden += 1 - std::pow(0.5 * step / query.first, 2);
      break;
    }
  }
  return 1 - hidden / kRays;
}

}  // namespace

TEST_CASE("Samples of a chain agree with sums over the finest voxels", "[gl]") {
  const GridSpace space{0.25, {1, -2, 3}};
  std::mt19937 random(3);
  std::uniform_real_distribution<float> across(-24, 24);
  std::uniform_real_distribution<float> levels(-0.5F, 3.5F);
  std::vector<ChainQuery> queries;
  for (int number = 0; number < 600; ++number) {
    const glm::vec3 place{across(random), across(random), across(random) / 2};
    // Some lie exactly on voxels' faces and centres, and on whole levels.
    queries.push_back(
        {glm::vec3(1, -2, 3) + 0.25F * (number % 3 == 0 ? glm::round(2.0F * place) / 2.0F : place),
         number % 4 == 0 ? std::round(levels(random)) : levels(random)});
  }
  const Mode mode = GENERATE(Mode::conservative, Mode::solid);
  const bool has_colors = GENERATE(true, false);
  Grid grid({.space = space, .mode = mode, .channels = {.colors = has_colors}, .backend = backend()});
  Voxelizer().build(grid, torus_mesh(10, 9, 8).view(), slanted(0.2, 0.25, space.origin));
  if (mode == Mode::solid) Editor().add(grid, Box{{-3, -6, -1}, {1, -2, 3}});
  Editor().carve(grid, Sphere{{5, -2, 3}, 1.5});
  if (has_colors) speckle(grid);

  const std::vector<glm::vec4> found =
      ask_chain(shared_chain(grid, 4, interop(has_colors)), kChainSample, queries);
  const BruteSampler brute(grid, 4);
  std::size_t wrong = 0;
  for (std::size_t number = 0; number < queries.size(); ++number) {
    const glm::dvec4 expected = brute.sample(4.0 * (glm::dvec3(queries[number].point) - glm::dvec3(1, -2, 3)),
                                             std::clamp(queries[number].first, 0.0F, 3.0F));
    const glm::dvec4 error = glm::abs(glm::dvec4(found[number]) - expected);
    // Each level rounds its colours to bytes.
    const bool agrees = error.w < 1e-4 && std::max({error.x, error.y, error.z}) < 1e-4 + 0.014 * expected.w;
    if (!agrees) ++wrong;
  }
  CAPTURE(mode, has_colors);
  CHECK(wrong == 0);
  CHECK(std::ranges::count_if(found, [](glm::vec4 sample) { return sample.w > 0.05F; }) > 100);
}

TEST_CASE("A wall one voxel thick stops a cone of any width, and gives it its colour", "[gl]") {
  Grid grid(unit_settings(Mode::conservative, {.colors = true}));
  Editor().add(grid, Box{{-64, -64, 37}, {64, 64, 38}}, {.color = {255, 188, 0, 255}});
  const gl::SharedChain shared = shared_chain(grid, 5);
  std::vector<ChainQuery> queries;
  for (const float spread : {0.0F, 0.03F, 0.1F, 0.25F, 0.6F}) {
    for (int step = 0; step < 20; ++step) {
      const float z = 35 - 0.37F * static_cast<float>(step * step);
      queries.push_back({{1, 2, z}, INFINITY, {0, 0, 1}, spread});
      queries.push_back({{0.75F * (z - 37), 2, 75 - z}, 1e4F, {0.6F, 0, -0.8F}, spread});
    }
  }
  const auto stopped = static_cast<std::ptrdiff_t>(queries.size());
  // These look away, end short of it, pass beside it, or are faulty.
  queries.insert(queries.end(), {{{0, 0, 30}, INFINITY, {0, 0, -1}, 0.2F},
                                 {{0, 0, 0}, 25, {0, 0, 1}, 0.1F},
                                 {{90, 0, 0}, 99, {0, 0, 1}, 0.1F},
                                 {{NAN, 0, 0}, 99, {0, 0, 1}, 0.1F},
                                 {{0, 0, 0}, NAN, {0, 0, 1}, 0.1F},
                                 {{0, 0, 0}, -1, {0, 0, 1}, 0.1F},
                                 {{0, 0, 0}, INFINITY, {0, 0, 0}, 0.1F},
                                 {{0, 0, 0}, 99, {0, 0, 1}, NAN}});
  const std::vector<glm::vec4> found = ask_chain(shared, kChainCone, queries);
  for (std::size_t number = 0; number < found.size(); ++number) {
    CAPTURE(number, found[number].w);
    const bool is_stopped = std::cmp_less(number, stopped);
    CHECK(glm::distance(found[number], is_stopped ? glm::vec4(1, 0.503, 0, 1) : glm::vec4(0)) < 0.01F);
  }
}

TEST_CASE("Cones give a shell and a solid about the occlusion that rays give", "[gl]") {
  // The ground, a wall along its edge, and a roof over a part of it.
  const io::Mesh mesh = joined(joined(box_mesh({{-9.5, -12.5, -40.5}, {70.5, -0.5, 40.5}}),
                                      box_mesh({{-9.5, -12.5, -40.5}, {-0.5, 40.5, 40.5}})),
                               box_mesh({{30.5, 6.5, 10.5}, {70.5, 7.5, 50.5}}));
  const Transform pose = slanted(GENERATE(0.0, 0.7));
  const Grid grid = voxelize(mesh.view(), unit_settings(GENERATE(Mode::conservative, Mode::filled)), pose);
  io::Mesh places;
  places.vertices = {{0, 0, 0},  {0, 1, 0},  {35, 0, -20}, {3, 0, 0},
                     {6, 0, -9}, {12, 0, 3}, {50, 0, 28},  {50, 0, 10}};
  places = transformed(places, pose);
  const auto place = [&](std::size_t number) {
    return glm::vec3(std::bit_cast<glm::dvec3>(places.vertices[number]));
  };
  std::vector<ChainQuery> queries;
  for (std::size_t number = 2; number < places.vertices.size(); ++number) {
    queries.push_back({place(number), 24, place(1) - place(0)});
  }
  const std::vector<glm::vec4> found =
      ask_chain(shared_chain(grid, 5),
                "voxhood_chain_ambient_occlusion(1, query.point, query.direction, query.first, 16)", queries);
  for (std::size_t number = 0; number < queries.size(); ++number) {
    const double expected = sky_by_rays(grid, queries[number]);
    CAPTURE(grid.mode(), number, expected, found[number].x);
    CHECK(std::abs(found[number].x - expected) < (number == 0 ? 0.03 : 0.15));
  }
}

TEST_CASE("A shared chain is also a grid, and shaders follow it as it grows and empties", "[gl]") {
  const gl::Interop link = interop(GENERATE(false, true));
  gl::SharedChain shared(link, {.channels = {.colors = true}, .capacity = 16}, 3);
  const auto describe = [&](const gl::SharedGrid& bound) {
    return ask_chain(bound,
                     "round(8.0 * voxhood_chain_sample(1, query.point, 0.0).r) / 8.0,"
                     "voxhood_chain_sample(1, query.point, 9.0).a,"
                     "voxhood_contains_voxel(1, ivec3(query.point)), voxhood_chain_level_count(1)",
                     {{{2, 2, 2}}})
        .front();
  };
  const auto edit = [&](auto change) {
    link.with_mapped({shared}, [&] {
      change(shared.grid());
      shared.chain().coarsen();
    });
    return describe(shared);
  };
  CHECK_THROWS_WITH(shared.chain(), says("with_mapped"));
  CHECK(describe(shared) == glm::vec4(0, 0, 0, 3));
  CHECK(edit([](Grid& grid) { Editor().add(grid, Sphere{{}, 20}); }) == glm::vec4(1, 1, 1, 3));
  CHECK(shared.writable_range("colors").offset == shared.range(gl::Part::colors).offset);
  CHECK(edit([](Grid& grid) { Editor().carve(grid, Box{{2, -30, -30}, {30, 30, 30}}); }) ==
        glm::vec4(0.5, 0.5, 0, 3));
  CHECK(edit([](Grid& grid) { Editor().carve(grid, Sphere{{}, 30}); }) == glm::vec4(0, 0, 0, 3));
  CHECK(describe(shared_copy(link, grid_of(voxels_between({2, 2, 2}, {2, 2, 2})))) == glm::vec4(0, 0, 1, 0));

  CHECK_THROWS_WITH(link.with_mapped({shared}, [&] { const LevelChain taken = std::move(shared.chain()); }),
                    says("a shared chain has been moved from"));
  CHECK_THROWS_WITH(shared.bind(4), says("cannot see"));
}

}  // namespace voxhood::test
