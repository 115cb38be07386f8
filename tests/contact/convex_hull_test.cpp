#include <cmath>
#include <random>

#include "support/contacts.hpp"

namespace voxhood::test {
namespace {

TEST_CASE("A hull reaches exactly as far as its points", "[contact][property]") {
  const Ground ground({}, 30, 10);
  std::mt19937 random(1);
  std::vector<std::vector<Point>> clouds(3);
  // A lattice is full of points in one plane and on one line.
  for (const Int3& voxel : voxels_within(2)) clouds[0].push_back(point_of(voxel) * Point(1, 2, 0.5));
  for (int point = 0; point < 2000; ++point) {
    clouds[1].push_back(random_point(random, 1) * Point(8, 0.05, 3) + 1e3);
  }
  for (std::uint32_t point = 0; point < kMaxHullCorners; ++point) {
    clouds[2].push_back(random_direction(random) * 6.0);
  }
  for (const std::vector<Point>& cloud : clouds) {
    const ConvexHull hull(cloud, test_memory());
    for (std::size_t round = 0; round < cases(4); ++round) {
      const glm::dquat turn = random_rotation(random);
      const Point lowest =
          turn * std::ranges::min(cloud, {}, [&](const Point& point) { return (turn * point).y; });
      const PlacedHull placed = hull.placed(Point(0, 0.25, 0) - lowest, {turn.x, turn.y, turn.z, turn.w});
      CAPTURE(cloud.size(), round);
      CHECK(std::abs(deepest_contacts(ground.field, std::span(&placed, 1), 0.5)[0].separation - 0.25) <
            0.002);
    }
  }
}

TEST_CASE("A hull with sharp corners slides over a plane", "[contact][property]") {
  const Ground ground({}, 40, 10);
  std::mt19937 random(3);
  std::vector<Point> cloud(8);
  for (Point& point : cloud) point = random_point(random, 1) * Point(2, 3, 5);
  const ConvexHull hull(cloud, test_memory());
  std::vector<PlacedHull> placed(cases(400));
  for (PlacedHull& own : placed) {
    const glm::dquat turn = random_rotation(random);
    const Point lowest =
        turn * std::ranges::min(cloud, {}, [&](const Point& point) { return (turn * point).y; });
    own = hull.placed(random_point(random, 5) * Point(1, 0, 1) - Point(0, 0.025, 0) - lowest,
                      {turn.x, turn.y, turn.z, turn.w});
  }
  const std::vector<FieldHit> hits = sweep(ground.field, placed, std::vector(placed.size(), Point(10, 0, 0)));
  CHECK(std::ranges::count_if(hits, &FieldHit::is_hit) == 0);
}

TEST_CASE("Points that make no usable hull are refused", "[contact]") {
  std::mt19937 random(2);
  std::vector<Point> points(3);
  CHECK_THROWS_WITH(ConvexHull(points, test_memory()), says("at least 4 points"));
  points.resize(20);
  CHECK_THROWS_WITH(ConvexHull(points, test_memory()), says("one plane"));
  for (Point& point : points) point = glm::cross(random_point(random, 1), Point(1, 2, 3));
  CHECK_THROWS_WITH(ConvexHull(points, test_memory()), says("one plane"));
  points[7].y = std::nan("");
  CHECK_THROWS_WITH(ConvexHull(points, test_memory()), says("point 7"));
  points.resize(kMaxHullCorners + 1);
  for (Point& point : points) point = random_direction(random);
  CHECK_THROWS_WITH(ConvexHull(points, test_memory()), says("more than 256 corners"));

  points.resize(10);
  ConvexHull hull(points, test_memory());
  const ConvexHull taken = std::move(hull);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is what is tested.
  CHECK_THROWS_WITH(hull.placed(), says("moved from"));
}

}  // namespace
}  // namespace voxhood::test
