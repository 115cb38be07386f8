#include <array>
#include <cmath>
#include <random>
#include <set>

#include "raster/brick_mask.hpp"
#include "raster/build_job.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/lattice.hpp"

namespace voxhood::test {
namespace {

std::vector<Int3> library_voxels(std::span<const LatticeTriangle> triangles) {
  return voxels_of(voxelize(mesh_of(triangles).view(), unit_settings()));
}

/// The triangles must lie apart, so that none hides another's missing voxel.
void check_voxels(std::span<const LatticeTriangle> triangles, const std::vector<Int3>& expected) {
  const std::vector<Int3> found = library_voxels(triangles);
  std::vector<Int3> missing;
  std::vector<Int3> extra;
  std::set_difference(expected.begin(), expected.end(), found.begin(), found.end(),
                      std::back_inserter(missing));
  std::set_difference(found.begin(), found.end(), expected.begin(), expected.end(),
                      std::back_inserter(extra));
  CHECK(expected.size() >= triangles.size());
  CHECK(missing.empty());
  CHECK(extra.empty());
}

template <class Make>
std::vector<LatticeTriangle> many(std::size_t count, Make make) {
  std::vector<LatticeTriangle> triangles(count);
  std::ranges::generate(triangles, make);
  return triangles;
}

/// Holds a column's candidates against the reference. Returns how many of them have voxels.
int check_column(const LatticeTriangle& triangle, const detail::Footprint& footprint, std::uint32_t column) {
  const detail::Candidates candidates = footprint.candidates(column);
  if (candidates.count == 0) return 0;
  const auto lowest_voxel = [&](std::uint32_t index) {
    const Int3 brick = candidates.brick(index);
    return Int3{brick.x * 4, brick.y * 4, brick.z * 4};
  };
  REQUIRE_FALSE(meets(triangle, lowest_voxel(~0U), 4));
  REQUIRE_FALSE(meets(triangle, lowest_voxel(candidates.count), 4));
  int filled = 0;
  for (std::uint32_t index = 0; index < candidates.count; ++index) {
    const Int3 corner = lowest_voxel(index);
    std::uint64_t expected = 0;
    for (int cell = 0; cell < 64; ++cell) {
      const Int3 voxel{corner.x + cell % 4, corner.y + cell / 4 % 4, corner.z + cell / 16};
      if (meets(triangle, voxel)) expected |= std::uint64_t{1} << cell;
    }
    REQUIRE(detail::brick_mask<detail::Target::cube>({footprint.triangle(), candidates.brick(index)}) ==
            expected);
    filled += expected != 0 ? 1 : 0;
  }
  return filled;
}

detail::Footprint footprint_of(const LatticeTriangle& triangle) {
  detail::Triangle snapped{};
  for (std::size_t index = 0; index < 9; ++index) {
    snapped.corner[index / 3][index % 3] = static_cast<std::int32_t>(triangle[index / 3][index % 3]);
  }
  return detail::Footprint(snapped);
}

LatticeTriangle sliver(Dice& dice, std::int64_t length, std::int64_t width) {
  const LatticePoint center = dice.place(length + width);
  const LatticePoint end = dice.near(center, length);
  return {dice.near(center, length), end, dice.near(end, width)};
}

}  // namespace

TEST_CASE("Random triangles set exactly the voxels that they meet", "[exactness]") {
  const std::int64_t reach = GENERATE(20, 300, 2000);
  Dice dice(1);
  const auto triangles = many(600, [&] { return dice.triangle_near(dice.place(reach), reach); });
  check_voxels(triangles, brute_force_voxels(triangles));
}

TEST_CASE("Triangles on voxel faces, edges and corners follow the half-open rule", "[exactness]") {
  const auto [steps, step] =
      GENERATE(std::pair(1, 256), std::pair(3, 256), std::pair(5, 128), std::pair(1, 1024));
  const std::int64_t nudge = GENERATE(0, 1);
  Dice dice(2);
  const auto triangles = many(800, [&, steps = steps, step = step] {
    LatticeTriangle triangle = dice.triangle_near(dice.place(2048), steps, step);
    for (LatticePoint& corner : triangle) corner = dice.near(corner, nudge);
    return triangle;
  });
  check_voxels(triangles, brute_force_voxels(triangles));
}

TEST_CASE("Triangles collapsed to a line or a point set the voxels that they meet", "[exactness]") {
  const std::int64_t step = GENERATE(1, 37, 128, 256);
  Dice dice(3);
  const auto triangles = many(1500, [&] {
    const LatticePoint start = dice.near(dice.place(4096), 2, step);
    const LatticePoint direction = dice.near({}, 2, step);
    LatticeTriangle triangle{};
    for (LatticePoint& corner : triangle) {
      const std::int64_t along = dice.between(-2, 2);
      for (std::size_t axis = 0; axis < 3; ++axis) corner[axis] = start[axis] + along * direction[axis];
    }
    return triangle;
  });
  check_voxels(triangles, brute_force_voxels(triangles));
}

TEST_CASE("Triangles on both sides of the limits of 32-bit arithmetic are exact", "[exactness]") {
  Dice dice(4);
  SECTION("by area") {
    const auto triangles =
        many(16, [&] { return dice.triangle_near(dice.place(20'000), dice.between(8'000, 20'000)); });
    check_voxels(triangles, octree_voxels(triangles));
  }
  SECTION("by length") {
    const auto triangles =
        many(16, [&] { return sliver(dice, dice.between(100'000, 600'000), dice.between(0, 700)); });
    check_voxels(triangles, octree_voxels(triangles));
  }
}

TEST_CASE("A long sliver is exact", "[exactness]") {
  Dice dice(5);
  const auto triangles = many(1, [&] { return sliver(dice, 40'000 * kUnits, 100); });
  check_voxels(triangles, octree_voxels(triangles));
}

TEST_CASE("A diagonal needle across the whole range sets one voxel a step", "[exactness]") {
  const LatticePoint start{-kRangeEnd, -kRangeEnd, -kRangeEnd};
  const LatticePoint end{kRangeEnd - 1, kRangeEnd - 1, kRangeEnd - 1};
  std::vector<Int3> expected;
  for (std::int32_t step = -kCoordinateLimit; step < kCoordinateLimit; ++step) {
    expected.emplace_back(step, step, step);
  }
  check_voxels(std::vector{LatticeTriangle{start, end, {0, 0, 0}}}, expected);
}

// These are too large to voxelise whole, so the steps that both back ends share are tried on samples.
TEST_CASE("Columns of the largest triangles are exact", "[exactness]") {
  Dice dice(6);
  int filled = 0;
  for (int round = 0; round < 300; ++round) {
    const LatticeTriangle triangle = round % 2 == 0 ? dice.triangle_near(dice.place(1 << 24), 1 << 24)
                                                    : sliver(dice, kRangeEnd - (1 << 21), 1 << (round % 21));
    const detail::Footprint footprint = footprint_of(triangle);
    REQUIRE(footprint.column_count() <= detail::kMaxColumns);
    for (int sample = 0; sample < 10; ++sample) {
      const std::int64_t column = dice.between(0, static_cast<std::int64_t>(footprint.column_count()) - 1);
      filled += check_column(triangle, footprint, static_cast<std::uint32_t>(column));
    }
  }
  CHECK(filled > 1000);
}

TEST_CASE("No point of a sliver across the whole range lies outside its columns", "[exactness]") {
  Dice dice(8);
  for (int round = 0; round < 6; ++round) {
    // Corners on multiples of 16 units, so that blends in 16ths are lattice points too.
    LatticeTriangle triangle = sliver(dice, kRangeEnd - 8192, 1 << 2 * round);
    for (LatticePoint& corner : triangle) corner = {corner[0] & -16, corner[1] & -16, corner[2] & -16};
    std::set<Int3> unseen;
    for (int blend = 0; blend < 17 * 17; ++blend) {
      const int a = blend % 17;
      const int b = blend / 17;
      const auto brick = [&](std::size_t axis) {
        return static_cast<int>(
            (a * triangle[0][axis] + b * triangle[1][axis] + (16 - a - b) * triangle[2][axis]) >> 14);
      };
      if (a + b <= 16) unseen.emplace(brick(0), brick(1), brick(2));
    }
    const detail::Footprint footprint = footprint_of(triangle);
    std::uint32_t most_candidates = 0;
    for (std::uint32_t column = 0; column < footprint.column_count(); ++column) {
      const detail::Candidates candidates = footprint.candidates(column);
      most_candidates = std::max(most_candidates, candidates.count);
      for (std::uint32_t index = 0; index < candidates.count; ++index) unseen.erase(candidates.brick(index));
    }
    CHECK(unseen.empty());
    CHECK(most_candidates <= detail::kMaxBricksInColumn);
  }
}

TEST_CASE("Work follows a triangle's bricks, not its bounding box", "[exactness]") {
  Dice dice(7);
  for (int round = 0; round < 60; ++round) {
    const LatticeTriangle triangle = sliver(dice, 2000 * kUnits, round % 3 == 0 ? 0 : 1 << (round % 15));
    std::vector<Int3> bricks = library_voxels(std::vector{triangle});
    for (Int3& voxel : bricks) voxel = {voxel.x >> 2, voxel.y >> 2, voxel.z >> 2};
    std::sort(bricks.begin(), bricks.end());
    const auto count = static_cast<std::uint64_t>(std::unique(bricks.begin(), bricks.end()) - bricks.begin());
    REQUIRE(footprint_of(triangle).column_count() <= 3 * count);
  }
}

TEST_CASE("Vertices snap to the nearest 256th of a voxel", "[exactness]") {
  const auto voxel_of = [](double x) {
    const io::Mesh dot{{{x, 0.5, 0.5}}, {0, 0, 0}};
    return voxels_of(voxelize(dot.view(), unit_settings())).at(0).x;
  };
  CHECK(voxel_of(3 - 0.51 / 256) == 2);
  CHECK(voxel_of(3 - 0.49 / 256) == 3);
  CHECK(voxel_of(-3 - 0.51 / 256) == -4);
  CHECK(voxel_of(-3 - 0.49 / 256) == -3);
}

}  // namespace voxhood::test
