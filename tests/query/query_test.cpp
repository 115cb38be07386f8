#include <glm/glm.hpp>
#include <limits>
#include <type_traits>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

static_assert(std::is_trivially_copyable_v<GridView>);
static_assert(std::is_nothrow_move_constructible_v<Grid> && !std::is_copy_constructible_v<Grid>);

namespace {

struct Reordered {
  float x;
  float z;
  float y;
};

struct Mixed {
  float x;
  float y;
  int z;
};

}  // namespace

// Arrays are read as three scalars from x on, so other layouts must not compile.
static_assert(detail::has_consecutive_xyz<glm::vec4>() && !detail::has_consecutive_xyz<Reordered>() &&
              !detail::has_consecutive_xyz<Mixed>());

template <class Owner>
concept GivesView = requires { std::declval<Owner>().view(); };

// Slips that would otherwise compile.
static_assert(GivesView<const Grid&> && !GivesView<Grid> && !GivesView<NeighborSearch>);
static_assert(!std::is_aggregate_v<Transform> && std::is_trivially_copyable_v<Transform>);

using Answers = std::vector<std::uint8_t>;

TEST_CASE("Lookups agree with a sorted list", "[query]") {
  const std::int32_t reach = GENERATE(3, 40, 400, kCoordinateLimit);
  const std::vector<Int3> voxels = random_voxels(reach == 3 ? 50 : 20'000, reach, 1);
  const Grid grid = grid_of(voxels);

  std::vector<Int3> queries = random_voxels(20'000, reach + 2, 2);
  for (const Int3& voxel : voxels) {
    queries.insert(queries.end(), {voxel, {voxel.x + 1, voxel.y, voxel.z}, {voxel.x, voxel.y - 4, voxel.z}});
  }
  Answers expected;
  Answers singly;
  const Grid host_grid = grid.copy_to(default_memory(Backend::cpu));
  for (const Int3& query : queries) {
    expected.push_back(std::binary_search(voxels.begin(), voxels.end(), query) ? 1 : 0);
    singly.push_back(host_grid.view().contains_voxel(query) ? 1 : 0);
  }
  CHECK((contains_voxels(grid, queries) == expected));
  CHECK((singly == expected));
  CHECK((voxels_of(grid) == voxels));
  CHECK(host_grid.view().voxel_count() == voxels.size());
}

TEST_CASE("A long batch agrees with single lookups, whatever the bounds and the mode", "[query]") {
  // On either side of the sizes at which the batch's outline moves up a level.
  const double side = GENERATE(1, 110, 113, 446, 449);
  const Mode mode = GENERATE(Mode::conservative, Mode::filled);
  GridSettings settings = unit_settings();
  settings.mode = mode;
  const Grid grid = voxelize(box_mesh({{-1, 15, 63}, {side - 1, 15 + side / 3, 63 + side}}).view(), settings);
  const Grid host_grid = grid.copy_to(default_memory(Backend::cpu));

  std::vector<Int3> queries = random_voxels(20'001, static_cast<std::int32_t>(side) + 70, 3);
  const std::vector<Int3> voxels =
      list_voxels(voxelize(box_mesh({{-2, 14, 62}, {side, 15, 63 + side}}).view(), unit_settings()));
  for (std::size_t index = 0; index < voxels.size(); index += voxels.size() / 5000 + 1) {
    const Int3 voxel = voxels[index];
    queries.insert(
        queries.end(),
        {voxel, {voxel.x, voxel.y + 9, voxel.z}, {voxel.x + 2 * kCoordinateLimit, voxel.y, voxel.z}});
  }
  if (side == 113) {  // Enough that a GPU's blocks take more than one round.
    while (queries.size() < 2'200'000) queries.push_back(queries[queries.size() / 100]);
  }
  Answers expected;
  for (const Int3& query : queries) expected.push_back(host_grid.view().contains_voxel(query) ? 1 : 0);
  CHECK(std::ranges::count(expected, 1) > 0);
  CHECK((contains_voxels(grid, queries) == expected));
  CHECK((contains_voxels(Grid(settings), queries) == Answers(queries.size(), 0)));
}

TEST_CASE("Coordinates beyond the range do not wrap onto set voxels", "[query]") {
  constexpr std::int32_t kEnd = kCoordinateLimit;
  constexpr std::int32_t kMost = std::numeric_limits<std::int32_t>::max();
  const std::vector<Int3> ends{
      {-kEnd, -kEnd, -kEnd}, {-1, -1, -1}, {0, 0, 0}, {kEnd - 1, kEnd - 1, kEnd - 1}};
  const std::vector<Int3> beyond{{kEnd, kEnd, kEnd}, {2 * kEnd, 0, 0},      {0, -2 * kEnd, 0},
                                 {0, 0, 2 * kEnd},   {kMost, kMost, kMost}, {-kMost - 1, 0, 0}};
  const Grid grid = grid_of(ends);
  CHECK(contains_voxels(grid, ends) == Answers(ends.size(), 1));
  CHECK(contains_voxels(grid, beyond) == Answers(beyond.size(), 0));
}

TEST_CASE("A world point is in the half-open voxel around it", "[query]") {
  const io::Mesh dot{{{1060, -20, 30}}, {0, 0, 0}};
  const Grid grid = voxelize(dot.view(), {.space = {49, {1000, 0, 0}}, .backend = backend()});
  REQUIRE(voxels_of(grid) == std::vector<Int3>{{1, -1, 0}});

  const std::vector<Double3> points{
      {1049, -49, 0},       {1097.99, -0.01, 48.99}, {1048.99, -20, 30},
      {1098, -20, 30},      {1060, 0, 30},           {1060, -20, -0.01},
      {kInfinity, -20, 30}, {1060, -1e30, 30},       {1060, -20, std::numeric_limits<double>::quiet_NaN()}};
  const Answers expected{1, 1, 0, 0, 0, 0, 0, 0, 0};
  const Grid host_grid = grid.copy_to(default_memory(Backend::cpu));
  std::vector<glm::vec4> padded;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const glm::vec3 point(points[index].x, points[index].y, points[index].z);
    padded.emplace_back(point, 1);
    CHECK(host_grid.view().contains_point(point) == (expected[index] == 1));
  }
  CHECK(contains_points(grid, points) == expected);
  CHECK(contains_points(grid, padded) == expected);
  CHECK(host_grid.view().contains_voxel(glm::ivec3(1, -1, 0)));
}

TEST_CASE("Shared voxels are the intersection of two sets", "[query]") {
  const std::size_t other_count = GENERATE(0U, 1U, 3000U, 90'000U);
  const std::vector<Int3> some = random_voxels(30'000, 60, 3);
  const std::vector<Int3> others = random_voxels(other_count, 50, 4);
  std::vector<Int3> expected;
  std::set_intersection(some.begin(), some.end(), others.begin(), others.end(), std::back_inserter(expected));

  const Grid a = grid_of(some);
  const Grid b = grid_of(others, {.load_factor = 0.6, .backend = backend()});
  CHECK(count_shared_voxels(a, b) == expected.size());
  CHECK(count_shared_voxels(b, a) == expected.size());
  CHECK((sorted(list_shared_voxels(a, b)) == expected));
  CHECK((sorted(list_shared_voxels(b, a)) == expected));
}

TEST_CASE("Two crossing boxes share the loop where their faces meet", "[query]") {
  const io::Mesh box = box_mesh({{0, 0, 0}, {8, 8, 8}});
  const Grid fixed = voxelize(box.view(), unit_settings());
  const auto shared_at = [&](Double3 offset) {
    return count_shared_voxels(fixed, voxelize(box.view(), unit_settings(), Transform::translation(offset)));
  };
  CHECK(shared_at({0, 0, 0}) == 386);
  CHECK(shared_at({4, 4, 4}) == 24);
  CHECK(shared_at({8, 0, 0}) == 81);
  CHECK(shared_at({9, 0, 0}) == 0);
}

TEST_CASE("A short list is filled, and the count says how many there were", "[query]") {
  const std::vector<Int3> voxels = random_voxels(50'000, 30, 5);
  const Grid grid = grid_of(voxels);
  const Int3 untouched{999, 999, 999};
  Buffer<Int3> output(std::vector(1100, untouched), grid.memory());
  Buffer<std::uint64_t> count(std::vector<std::uint64_t>{12345}, grid.memory());
  list_voxels_async(grid, std::span(output).first(1000), count.data());

  CHECK(count.download().front() == voxels.size());
  const std::vector<Int3> listed = sorted(output.download());
  CHECK(std::ranges::count(listed, untouched) == 100);
  CHECK(std::includes(voxels.begin(), voxels.end(), listed.begin(), listed.begin() + 1000));
}

TEST_CASE("A batch writes one answer a query and no more", "[query]") {
  const std::size_t count = GENERATE(0U, 1U, 255U, 1025U, 5000U);
  const std::vector<Int3> queries(count, {1, 2, 3});
  const Grid grid = grid_of(std::vector<Int3>{{1, 2, 3}});
  const Buffer<Int3> local_queries(queries, grid.memory());
  Buffer<std::uint8_t> answers(Answers(count + 2000, 7), grid.memory());
  contains_voxels_async(grid, local_queries, answers);
  Answers expected(count, 1);
  expected.resize(answers.size(), 7);
  CHECK((answers.download() == expected));
}

TEST_CASE("An empty grid holds nothing", "[query]") {
  const Grid grid(unit_settings());
  CHECK(grid.status().ok());
  CHECK(contains_voxels(grid, std::vector<Int3>{{0, 0, 0}, {-1, 5, 2}}) == Answers{0, 0});
  CHECK(list_voxels(grid).empty());
  CHECK(statistics(grid).probe_histogram.empty());
}

TEST_CASE("Queries refuse what they cannot answer", "[query]") {
  const Grid grid(unit_settings());
  CHECK_THROWS_WITH(count_shared_voxels(grid, Grid({.space = {2}, .backend = backend()})),
                    says("voxel size"));
  CHECK_THROWS_WITH(count_shared_voxels(grid, Grid({.space = {1, {0, 1, 0}}, .backend = backend()})),
                    says("origin"));
  CHECK_THROWS_WITH(count_shared_voxels_async(grid, grid, nullptr), says("count is null"));
  Buffer<std::uint8_t> answers(2, grid.memory());
  CHECK_THROWS_WITH(contains_voxels_async(grid, Buffer<Int3>(3, grid.memory()), answers),
                    says("only 2 answers"));
}

}  // namespace voxhood::test
