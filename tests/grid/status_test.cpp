#include <array>
#include <glm/glm.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <limits>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

TEST_CASE("Overflow is reported with a capacity that does and is not far too large", "[status]") {
  // A surface, dust in which every voxel brings its own coarser bricks, and many triangles in few bricks.
  const io::Mesh mesh = GENERATE(torus_mesh(150, 50, 40), dots_mesh(random_voxels(4000, kCoordinateLimit, 1)),
                                 torus_mesh(50, 20, 300));
  const Statistics whole = statistics(voxelize(mesh.view(), unit_settings()));
  Voxelizer voxelizer;
  for (const std::uint32_t capacity : {0U, 1U, whole.bricks / 10, whole.bricks / 2, whole.bricks - 1}) {
    CAPTURE(capacity, whole.bricks);
    Grid grid({.capacity = capacity, .backend = backend()});
    voxelizer.build_async(grid, mesh.view());
    const BuildStatus status = grid.status();
    REQUIRE(status.overflowed);
    CHECK_FALSE(status.ok());
    CHECK_FALSE(status.too_large);
    CHECK(status.needed_capacity <= 2.5 * whole.bricks);
    CHECK_THAT(status.message(), says(std::to_string(status.needed_capacity)));
    CHECK(statistics(grid).voxels == 0);
    CHECK_THROWS_WITH(list_voxels(grid), says("overflowed"));

    grid.reserve(status.needed_capacity);
    voxelizer.build_async(grid, mesh.view());
    CHECK(grid.status().ok());
    CHECK(grid.status().needed_capacity == whole.bricks);
    CHECK(digest_of(grid) == whole.digest);
  }
}

TEST_CASE("The whole capacity is usable, and a near miss is reported exactly", "[status]") {
  const double load_factor = GENERATE(0.9, 0.99);
  const io::Mesh mesh = torus_mesh(150, 50, 40);
  const std::uint32_t bricks = statistics(voxelize(mesh.view(), unit_settings())).bricks;
  Voxelizer voxelizer;
  for (const std::uint32_t capacity : {bricks, bricks - 1, bricks * 4 / 5}) {
    Grid grid({.load_factor = load_factor, .capacity = capacity, .backend = backend()});
    voxelizer.build_async(grid, mesh.view());
    BuildStatus status;
    grid.status_async(&status);
    synchronize(backend());
    CHECK(status.overflowed == (capacity < bricks));
    CHECK(status.needed_capacity == bricks);
  }
}

TEST_CASE("Growing a grid keeps its voxels", "[status]") {
  Grid grid = voxelize(torus_mesh(30, 9, 20).view(), unit_settings());
  const std::uint64_t before = digest_of(grid);
  grid.reserve(1'000'000);
  grid.reserve(5);
  CHECK(grid.capacity() == 1'000'000);
  CHECK(digest_of(grid) == before);
}

TEST_CASE("Faulty triangles are named and left out, and the rest is built", "[status]") {
  struct Case {
    Double3 vertex;
    std::uint32_t index;
    InputFault fault;
    const char* words;
  };
  const Case bad =
      GENERATE(Case{{}, 9, InputFault::bad_index, "index"}, Case{{}, ~0U, InputFault::bad_index, "index"},
               Case{{0, kNotANumber, 0}, 8, InputFault::not_finite, "not finite"},
               Case{{0, 0, -kInfinity}, 8, InputFault::not_finite, "not finite"},
               Case{{kCoordinateLimit, 0, 0}, 8, InputFault::out_of_range, "range"},
               Case{{0, -kCoordinateLimit - 0.01, 0}, 8, InputFault::out_of_range, "range"},
               Case{{0, 0, 1e308}, 8, InputFault::out_of_range, "range"});
  const io::Mesh box = box_mesh({{0, 0, 0}, {8, 8, 8}});
  io::Mesh mesh = box;
  mesh.vertices.push_back(bad.vertex);
  for (int copy = 0; copy < 400; ++copy) mesh.indices.insert(mesh.indices.end(), {0, bad.index, 1});
  mesh.indices.insert(mesh.indices.begin() + 15, {bad.index, 2, 3});

  Grid grid(unit_settings());
  Voxelizer voxelizer;
  CHECK_THROWS_WITH(voxelizer.build(grid, mesh.view()), says("triangle 5 ") && says(bad.words));
  const BuildStatus status = grid.status();
  CHECK(status.first_fault == bad.fault);
  CHECK(status.first_skipped == 5);
  CHECK(status.skipped_triangles == 401);
  CHECK(digest_of(grid) == cpu_digest(box.view()));

  // A faulty vertex that no triangle uses does no harm.
  voxelizer.build(grid, {mesh.vertices, box.indices});
  CHECK(grid.status().ok());
}

TEST_CASE("A mesh with too many voxels for any grid is refused at once", "[status]") {
  const double side = GENERATE(70'000.0, 2e6);
  const int copies = GENERATE(1, 300);
  io::Mesh mesh = box_mesh({{-side, -side, -side}, {side, side, side}});
  const std::vector<std::uint32_t> once = mesh.indices;
  for (int copy = 1; copy < copies; ++copy) mesh.indices.insert(mesh.indices.end(), once.begin(), once.end());
  Grid grid(unit_settings());
  Voxelizer voxelizer;
  CHECK_THROWS_WITH(voxelizer.build(grid, mesh.view()), says("too large"));
  CHECK(grid.status().too_large);
  CHECK(grid.capacity() == GridSettings{}.capacity);

  voxelizer.build(grid, box_mesh({{0, 0, 0}, {8, 8, 8}}).view());
  CHECK(statistics(grid).voxels == 386);
}

TEST_CASE("Bad settings are refused by name", "[status]") {
  for (const double size : {0.0, -1.0, 1e-310, kInfinity, kNotANumber}) {
    CHECK_THROWS_WITH(Grid({.space = {size}}), says("voxel size"));
  }
  for (const double load_factor : {0.0, 0.2, 1.0, kNotANumber}) {
    CHECK_THROWS_WITH(Grid({.load_factor = load_factor}), says("load factor"));
  }
  CHECK_THROWS_WITH(Grid({.space = {1, {0, kInfinity, 0}}}), says("origin"));
  CHECK_THROWS_WITH(Grid({.capacity = kMaxCapacity + 1}), says("limit"));
  CHECK_THROWS_WITH(GridSpace::fit({{}, {1, 1, 1}}, 0), says("resolution"));
  CHECK_THROWS_WITH(GridSpace::fit({{}, {}}, 8), says("single point"));
  CHECK_THROWS_WITH(GridSpace::fit({{}, {1, -1, 1}}, 8), says("inverted"));
}

TEST_CASE("Bad arguments are refused before the grid is touched", "[status]") {
  const io::Mesh box = box_mesh({{0, 0, 0}, {8, 8, 8}});
  Grid grid = voxelize(box.view(), unit_settings());
  Voxelizer voxelizer;
  CHECK_THROWS_WITH(voxelizer.build(grid, {box.vertices, {box.indices.data(), 4}}), says("4 indices"));
  CHECK_THROWS_WITH(voxelizer.build(grid, box.view(), Transform::translation({kNotANumber, 0, 0})),
                    says("transform"));
  CHECK(statistics(grid).voxels == 386);

  const std::array<float, 12> floats{};
  CHECK_THROWS_WITH(PointSpan(floats.data(), 4, 3), says("stride"));
  CHECK_THROWS_WITH(PointSpan(floats.data(), 2, 13), says("stride"));
  CHECK_THROWS_WITH(PointSpan(static_cast<const float*>(nullptr), 4), says("null"));
  CHECK_THROWS_WITH(Transform::from_columns(glm::perspective(1.0, 1.0, 1.0, 9.0)), says("not affine"));
}

}  // namespace voxhood::test
