#include <cmath>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {

TEST_CASE("A grid of points holds their voxels, and gives each point its voxel's index", "[points]") {
  // The smaller cloud fills its bricks, so the index needs more capacity than they do.
  const float reach = GENERATE(2.0F, 50.0F);
  std::mt19937 random(7);
  std::uniform_real_distribution<float> any(-reach, reach);
  std::vector<Float3> points(150'000 / static_cast<std::size_t>(reach));
  for (Float3& point : points) point = {any(random), any(random), any(random)};
  const GridSpace space{0.125, {0.5, 0, -1}};
  Grid grid({.space = space, .mode = Mode::solid, .channels = {.voxels = true}, .backend = backend()});
  std::vector<std::uint32_t> indices(points.size());
  Voxelizer().build_points(grid, points, indices);

  const Attributes attributes = read_attributes(grid);
  std::vector<Int3> expected;
  std::vector<Int3> indexed;
  for (std::size_t point = 0; point < points.size(); ++point) {
    const auto cell = [](double offset) { return static_cast<std::int32_t>(std::floor(offset * 8)); };
    expected.emplace_back(cell(points[point].x - 0.5), cell(points[point].y), cell(points[point].z + 1.0));
    indexed.push_back(attributes.voxels.at(indices[point]));
  }
  CHECK((indexed == expected));
  CHECK(digest_of(grid) == cpu_digest(dots_mesh(expected).view(), {.channels = {.index = true}}));
}

TEST_CASE("Voxel coordinates may repeat, and reach the ends of the range", "[points]") {
  std::vector<Int3> voxels = random_voxels(3000, kCoordinateLimit, 1);
  voxels.insert(voxels.end(), 500, {-kCoordinateLimit, kCoordinateLimit - 1, -1});
  Grid grid(unit_settings());
  Voxelizer voxelizer;
  voxelizer.build_voxels(grid, voxels);
  CHECK(statistics(grid).voxels == 3001);
  CHECK(digest_of(grid) == cpu_digest(dots_mesh(voxels).view()));

  voxelizer.build_voxels(grid, {});
  CHECK(statistics(grid).voxels == 0);
}

TEST_CASE("Faulty points are left out and reported", "[points]") {
  Grid grid(unit_settings(Mode::conservative, {.index = true}));
  Voxelizer voxelizer;
  const Buffer<Double3> points(std::vector<Double3>{{1, 2, 3}, {0, NAN, 0}, {0, 0, 3e6}, {1.5, 2.5, 3.5}},
                               grid.memory());
  Buffer<std::uint32_t> indices(4, grid.memory());
  voxelizer.build_points_async(grid, points, indices);
  CHECK(indices.download() == std::vector{0U, kNoIndex, kNoIndex, 0U});
  const BuildStatus status = grid.status();
  CHECK_FALSE(status.ok());
  CHECK(status.skipped_points == 2);
  CHECK(status.skipped_triangles == 0);
  CHECK_THAT(status.message(), says("point 1 is not finite") && says("2 points"));
  CHECK_THROWS_WITH(voxelizer.build_voxels(grid, std::vector<Int3>{{}, {-kCoordinateLimit - 1, 0, 0}}),
                    says("point 1 is out of range"));
  CHECK(statistics(grid).voxels == 1);
}

TEST_CASE("A build of points refuses what it cannot give, before anything changes", "[points]") {
  const std::vector<Int3> voxels{{1, 2, 3}, {4, 5, 6}};
  std::vector<std::uint32_t> indices(2);
  Voxelizer voxelizer;
  Grid plain(unit_settings());
  CHECK_THROWS_WITH(voxelizer.build_voxels(plain, voxels, indices), says("keeps no index"));
  CHECK(statistics(plain).voxels == 0);
  Grid indexed(unit_settings(Mode::conservative, {.index = true}));
  CHECK_THROWS_WITH(voxelizer.build_voxels(indexed, voxels, std::span(indices).first(1)),
                    says("room for only 1"));
  Grid shaded(unit_settings(Mode::conservative, {.normals = true}));
  CHECK_THROWS_WITH(voxelizer.build_voxels(shaded, voxels), says("no triangles"));
}

}  // namespace voxhood::test
