// Neighbours against brute force, where rounding, periods and groups could lose or repeat one.
#include <numeric>

#include "neighbors/neighbor_model.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"
#include "voxhood/queries.hpp"

namespace voxhood::test {
namespace {

/// The points against themselves and against the queries. The CPU must give the same bytes.
template <class Point, class Query>
void check_neighbors(NeighborSettings settings, const std::vector<Point>& points,
                     const std::vector<Query>& queries, const std::vector<std::uint32_t>& groups = {}) {
  const auto query_groups = std::span(groups).first(groups.empty() ? 0 : queries.size());
  const auto lists_on = [&](Backend backend) {
    settings.backend = backend;
    settings.builds_grid = false;
    NeighborSearch search(settings);
    groups.empty() ? search.build(points) : search.build_groups(points, groups);
    NeighborFinder finder;
    return std::pair(finder.list(search),
                     finder.list(search, {.positions = queries, .groups = query_groups}));
  };
  const auto [own, asked] = lists_on(backend());
  const NeighborModel model{settings, {points.begin(), points.end()}, groups};
  CHECK((ascending_rows_of(own) == model.neighbors_of(points, groups)));
  CHECK((ascending_rows_of(asked) == model.neighbors_of(queries, query_groups)));
  CHECK(own.points.size() > points.size());
  if (backend() == Backend::cpu) return;
  const auto [own_on_cpu, asked_on_cpu] = lists_on(Backend::cpu);
  CHECK((own.points == own_on_cpu.points && asked.points == asked_on_cpu.points));
}

/// With floats and with doubles, as points and as queries.
void check_lattice(const NeighborSettings& settings, double center, double step, int steps) {
  const auto floats = lattice_points<Float3>(cases(250), center, step, steps, 1);
  const auto doubles = lattice_points<Double3>(cases(250), center, step, steps, 2);
  check_neighbors(settings, floats, doubles);
  check_neighbors(settings, doubles, floats);
}

}  // namespace

TEST_CASE("Whole coordinates find neighbours at exactly the radius", "[neighbors]") {
  const double radius = GENERATE(1.0, 3.0, 5.0, std::sqrt(2.0), std::nextafter(3.0, 0.0));
  CAPTURE(radius);
  check_lattice({.radius = radius}, 0, 1, 4);
}

TEST_CASE("Distances that only round to the radius are decided in doubles", "[neighbors]") {
  const auto [center, origin] = GENERATE(std::pair(0.0, 0.0), std::pair(-70.0, 0.3), std::pair(1e5, 0.0),
                                         std::pair(6e5, 6e5), std::pair(1e9, 1e9 + 0.05));
  CAPTURE(center, origin);
  check_lattice({.radius = 0.3, .origin = {origin, origin, origin}}, center, 0.1, 6);
}

TEST_CASE("Points within rounding of a sphere are neighbours exactly if doubles say so", "[neighbors]") {
  std::mt19937 random(3);
  std::normal_distribution<double> any;
  const std::vector<Float3> centers{{0.01F, -0.02F, 0.03F}};
  std::vector<Float3> points = centers;
  while (points.size() < 300) {
    const Double3 way{any(random), any(random), any(random)};
    const double scale = 0.7 / std::hypot(way.x, way.y, way.z);
    points.push_back({static_cast<float>(centers[0].x + scale * way.x),
                      static_cast<float>(centers[0].y + scale * way.y),
                      static_cast<float>(centers[0].z + scale * way.z)});
  }
  check_neighbors({.radius = 0.7}, points, centers);
}

TEST_CASE("A radius whose square is no float still works", "[neighbors]") {
  const double radius = GENERATE(1e-30, 1e-16, 1e-14, 1e14, 1e25);
  CAPTURE(radius);
  check_lattice({.radius = radius}, 0, radius / 2, 5);
  for (const double extreme : {1e-100, 1e100}) {
    const auto points = lattice_points<Double3>(50, 0, extreme / 2, 3, 4);
    check_neighbors({.radius = extreme}, points, points);
  }
}

TEST_CASE("A periodic search finds each neighbour once, also from outside the box", "[neighbors]") {
  const Double3 period =
      GENERATE(Double3{4, 4, 4}, Double3{2.25, 2.5, 2.75}, Double3{0, 3, 0}, Double3{7, 0, 2.125});
  const double origin = GENERATE(0.0, -1.25, 4096.5);
  CAPTURE(period.x, period.y, period.z, origin);
  const NeighborSettings settings{.radius = 1, .origin = {origin, origin, origin}, .period = period};
  const auto floats = lattice_points<Float3>(cases(150), origin, 0.25, 20, 5);
  const auto doubles = lattice_points<Double3>(cases(150), origin, 0.25, 20, 6);
  check_neighbors(settings, floats, doubles);
  check_neighbors(settings, doubles, floats);
}

TEST_CASE("A point that rounds onto the far face of the periodic box keeps its neighbours", "[neighbors]") {
  const std::vector<Float3> points{{-1e-30F, 0, 0}, {0.5F, 0, 0}, {9.5F, 0, 0}, {10, 10, -10}, {5, 0, 0}};
  check_neighbors({.radius = 0.75, .period = {10, 10, 10}}, points, points);
}

TEST_CASE("Points that are many periods from the box find each other, or neither does", "[neighbors]") {
  for (int radii = 3; radii < 30; ++radii) {
    const double period = 0.1 * radii;
    NeighborSearch search(
        {.radius = 0.1, .backend = backend(), .period = {period, 0, 0}, .builds_grid = false});
    for (const double face : {100 * period, -1000 * period}) {
      search.build(std::vector<Double3>{{face, 0, 0}, {face + (period - 0.1), 0, 0}});
      const std::vector<std::uint32_t> counts = NeighborFinder().count(search);
      CAPTURE(period, face);
      CHECK(counts[0] == counts[1]);
    }
  }
}

TEST_CASE("Rows that share buckets, or go round the ring's end, keep their points apart", "[neighbors]") {
  // The line is twice as long as the ring, so it meets itself and every other row.
  std::vector<Float3> points = lattice_points<Float3>(200, 0, 0.5, 8, 7);
  for (int x = -1050; x < 1050; x += 2) points.push_back({static_cast<float>(x), 0.5F, 0.5F});
  const std::vector<Float3> queries(points.begin(), points.begin() + 100);
  check_neighbors({.radius = 1}, points, queries);
}

TEST_CASE("A crowd in one place is all neighbours", "[neighbors]") {
  const auto points = lattice_points<Float3>(131, 0.25, 0.01, GENERATE(0, 5), 8);
  check_neighbors({.radius = 1}, points, points);
}

TEST_CASE("Only points of one group are neighbours", "[neighbors]") {
  const auto points = lattice_points<Float3>(400, 0, 0.25, 6, 9);
  const auto queries = lattice_points<Double3>(100, 0, 0.25, 8, 10);
  // With many groups, some share buckets.
  const std::uint32_t group_count = GENERATE(1U, 3U, 150U);
  std::vector<std::uint32_t> groups(points.size());
  for (std::uint32_t point = 0; point < groups.size(); ++point) groups[point] = ~(point % group_count * 1000);
  check_neighbors({.radius = 1.25}, points, queries, groups);
  check_neighbors({.radius = 1.25, .period = {3, 3, 0}}, points, queries, groups);

  NeighborSearch search({.radius = 9, .backend = backend()});
  search.build_groups(points, groups);
  std::vector<std::uint32_t> empty_groups(queries.size());
  std::iota(empty_groups.begin(), empty_groups.end(), 0U);
  CHECK(NeighborFinder().list(search, {.positions = queries, .groups = empty_groups}).points.empty());
}

TEST_CASE("Faulty points keep their numbers, and have no neighbours", "[neighbors]") {
  const bool builds_grid = GENERATE(false, true);
  const Double3 period = GENERATE(Double3{}, Double3{8, 8, 8});
  NeighborSearch search({.radius = 1, .backend = backend(), .period = period, .builds_grid = builds_grid});
  constexpr float kLimit = kCoordinateLimit;
  const std::vector<Float3> points{{0, 0, 0},        {kLimit, 0, 0}, {0, NAN, 0},
                                   {0, 0, INFINITY}, {0, 0.5F, 0},   {4, 4, -kLimit}};
  CHECK_THROWS_WITH(search.build(points), says("point 1 is out of range") && says("3 points are faulty") &&
                                              says("one radius wide"));
  CHECK(rows_of(NeighborFinder().list(search)) == NeighborRows{{0, 4}, {}, {}, {}, {0, 4}, {5}});
  CHECK(std::ranges::is_permutation(sorted_order(search), std::vector{0U, 1U, 2U, 3U, 4U, 5U}));
  CHECK(list_voxels(search.grid()).size() == (builds_grid ? 2 : 0));

  const std::vector<Double3> queries{{NAN, 0, 0}, {0, -HUGE_VAL, 0}, {0, 0, 0x1p900}, {0, 1, 0}};
  CHECK(NeighborFinder().count(search, {.positions = queries}) == std::vector{0U, 0U, 0U, 2U});
  search.build(std::span(points).first(1));
  CHECK(search.grid().status().ok());
}

}  // namespace voxhood::test
