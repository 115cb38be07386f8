#include <cmath>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

std::vector<std::uint32_t> row_of(const Neighbors& neighbors, std::size_t query) {
  const auto row =
      std::span(neighbors.points).first(neighbors.starts[query + 1]).subspan(neighbors.starts[query]);
  return {row.begin(), row.end()};
}

/// On a lattice of quarters, so that distances are exact and many equal the radius.
std::vector<Double3> cloud(std::size_t count, double center, std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto any = [&] { return center + std::uniform_int_distribution(-20, 19)(random) / 4.0; };
  std::vector<Double3> points(count);
  for (Double3& point : points) point = {any(), any(), any()};
  return points;
}

}  // namespace

TEST_CASE("Neighbours are the points within the radius, across the origin and at the range's ends",
          "[neighbors]") {
  const auto [radius, center] =
      GENERATE(std::pair(0.75, 0.0), std::pair(1.25, -2.0), std::pair(0.1, 0.0), std::pair(9.0, 0.0),
               std::pair(1.0, kCoordinateLimit - 5.0), std::pair(1.0, 5.0 - kCoordinateLimit));
  CAPTURE(radius, center);
  const std::vector<Double3> points = cloud(3000, center, 1);
  std::vector<Double3> queries = cloud(300, center * (1 + 2e-7), 2);
  queries.insert(queries.end(), {points[0], {NAN, 0, 0}, {0, -HUGE_VAL, 0}, {0, 0, 1e300}});
  NeighborSearch search({.radius = radius, .backend = backend()});
  search.build(points);
  const Neighbors found = find_neighbors(search, queries);
  CHECK(found.points.size() > 5);
  for (std::size_t query = 0; query < queries.size(); ++query) {
    std::vector<std::uint32_t> expected;
    for (std::uint32_t point = 0; point < points.size(); ++point) {
      const auto squared = [&](double Double3::* axis) {
        return std::pow(points[point].*axis - queries[query].*axis, 2);
      };
      if (squared(&Double3::x) + squared(&Double3::y) + squared(&Double3::z) <= radius * radius) {
        expected.push_back(point);
      }
    }
    std::vector<std::uint32_t> row = row_of(found, query);
    std::ranges::sort(row);
    REQUIRE(row == expected);
  }

  NeighborSearch oracle({.radius = radius, .backend = Backend::cpu});
  oracle.build(points);
  CHECK((find_neighbors(oracle, queries).points == found.points));
}

TEST_CASE("Rows take as many neighbours as fit, and the counts say how many there are", "[neighbors]") {
  NeighborSearch search({.radius = 1, .backend = backend()});
  MemoryResource& memory = search.grid().memory();
  const Buffer<Double3> points(cloud(1000, 0, 3), memory);
  CHECK(find_neighbors(search, points).points.empty());
  search.build(points);
  search.reserve(5000, 9000);
  const Neighbors all = find_neighbors(search, points);

  constexpr std::size_t kRow = 4;
  Buffer<std::uint32_t> counts(points.size(), memory);
  Buffer<std::uint32_t> rows(std::vector(points.size() * kRow, kNoId), memory);
  find_neighbors_async(search, points, counts, rows);
  std::vector<std::uint32_t> expected_counts;
  std::vector<std::uint32_t> expected_rows;
  for (std::size_t query = 0; query < points.size(); ++query) {
    std::vector<std::uint32_t> row = row_of(all, query);
    REQUIRE(std::ranges::count(row, query) == 1);
    expected_counts.push_back(static_cast<std::uint32_t>(row.size()));
    row.resize(kRow, kNoId);
    expected_rows.insert(expected_rows.end(), row.begin(), row.end());
  }
  CHECK((counts.download() == expected_counts));
  CHECK((rows.download() == expected_rows));
  CHECK_THROWS_WITH(find_neighbors_async(search, points, counts, std::span(rows).first(1001)),
                    says("equal rows"));
}

TEST_CASE("A search leaves faulty points out, and refuses a bad radius", "[neighbors]") {
  NeighborSearch search({.radius = 2, .backend = backend()});
  const std::vector<Float3> points{{0, 0, 0}, {NAN, 0, 0}, {-1, -1, -1}};
  CHECK_THROWS_WITH(search.build(points), says("point 1 is not finite"));
  const Neighbors found = find_neighbors(search, points);
  CHECK(found.starts == std::vector<std::size_t>{0, 2, 2, 4});
  search.build({});
  CHECK(find_neighbors(search, points).points.empty());
  for (const double radius : {0.0, -1.0, 1e200, double{NAN}}) {
    CHECK_THROWS_WITH(NeighborSearch({.radius = radius}), says("radius"));
  }
}

}  // namespace voxhood::test
