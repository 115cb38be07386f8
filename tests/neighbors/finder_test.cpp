// The forms that a neighbour search's answers take, and what it refuses.
#include <map>
#include <numeric>

#include "common/audited_memory.hpp"
#include "neighbors/neighbor_model.hpp"
#include "support/catch.hpp"
#include "support/environment.hpp"

namespace voxhood::test {
namespace {

/// Many of its distances are equal, and all their squares are floats.
std::vector<Float3> tied_points(std::size_t count = 300) {
  return lattice_points<Float3>(count, 0, 0.25, 6, 11);
}

NeighborSearch search_of(const std::vector<Float3>& points, NeighborSettings settings = {}) {
  if (settings.backend == Backend::automatic) settings.backend = backend();
  NeighborSearch search(settings);
  search.build(points);
  return search;
}

}  // namespace

TEST_CASE("Answers by rank are those by number, in the sorted order", "[neighbors]") {
  const std::vector<Float3> points = tied_points();
  NeighborSearch search = search_of(points);
  const std::vector<std::uint32_t> order = sorted_order(search);
  CHECK((order == sorted_order(search_of(points, {.backend = Backend::cpu}))));
  search.reserve(10'000, 0);
  search.build(points);
  CHECK((order == sorted_order(search)));

  const bool skips_self = GENERATE(false, true);
  NeighborFinder finder;
  const NeighborRows by_number = rows_of(finder.list(search));
  const NeighborQueries queries{.numbering = Numbering::sorted, .skips_self = skips_self};
  NeighborRows by_rank = rows_of(finder.list(search, queries));
  const std::vector<std::uint32_t> counts = finder.count(search, queries);
  for (std::size_t rank = 0; rank < order.size(); ++rank) {
    std::vector<std::uint32_t> expected = by_number[order[rank]];
    if (skips_self) std::erase(expected, order[rank]);
    for (std::uint32_t& neighbor : by_rank[rank]) neighbor = order[neighbor];
    REQUIRE(by_rank[rank] == expected);
    REQUIRE(counts[rank] == expected.size());
  }
}

TEST_CASE("A view gives each pair opposite offsets, across a period too", "[neighbors]") {
  const NeighborSettings settings{.radius = 0.9, .backend = Backend::cpu, .period = {3.3, 0, 2.1}};
  const std::vector<Float3> points = lattice_points<Float3>(200, 1, 0.013, 100, 12);
  const NeighborSearch search = search_of(points, settings);
  const NeighborModel model{settings, {}};
  const NeighborView view = search.view();
  const NeighborRows lists = rows_of(NeighborFinder().list(search));
  std::map<std::pair<std::uint32_t, std::uint32_t>, Float3> offsets;
  REQUIRE(view.size() == points.size());
  for (std::uint32_t rank = 0; rank < view.size(); ++rank) {
    const std::uint32_t own = view.number_at(rank);
    std::vector<std::uint32_t> numbers;
    double error = 0;
    view.for_each_near_rank(rank, [&](const Neighbor& neighbor) {
      numbers.push_back(view.number_at(neighbor.rank));
      offsets[{own, neighbor.number}] = neighbor.offset;
      const Double3 offset = model.offset(points[own], points[neighbor.number]);
      error = std::max({error, std::sqrt(model.squared_distance(offset, neighbor.offset)),
                        std::abs(model.squared_distance({}, offset) - neighbor.squared_distance)});
    });
    REQUIRE(error < 1e-6);
    REQUIRE(numbers == lists[own]);

    numbers.clear();
    view.for_each_near_position(points[own], 0, [&](const Neighbor& neighbor) {
      numbers.push_back(neighbor.number);
      return false;
    });
    view.for_each_near_position(points[own], 1,
                                [&](const Neighbor& /*neighbor*/) { numbers.push_back(kNoId); });
    REQUIRE(numbers == std::vector{lists[own].front()});
  }
  CHECK(std::ranges::all_of(offsets, [&](const auto& pair) {
    const Float3 back = offsets.at({pair.first.second, pair.first.first});
    return pair.second == Float3{-back.x, -back.y, -back.z};
  }));
}

TEST_CASE("The k nearest are ordered by distance, and then by number", "[neighbors]") {
  const std::uint32_t k = GENERATE(1U, 8U, 9U, 16U, 33U, 129U, 200U, 400U);
  const bool skips_self = k % 2 == 0;
  CAPTURE(k);
  std::vector<Float3> points = tied_points(150);
  // A crowd across the period's face, in which some points have more than k neighbours.
  if (k > 100) std::ranges::copy(lattice_points<Float3>(220, 0, 0.125, 2, k), std::back_inserter(points));
  const NeighborModel model{{.radius = 1.25, .period = {3, 0, 0}}, {points.begin(), points.end()}};
  NearestNeighbors expected;
  NeighborRows rows = model.neighbors_of(points);
  for (std::uint32_t query = 0; query < rows.size(); ++query) {
    const auto distance = [&](std::uint32_t point) {
      return point == kNoId ? INFINITY
                            : static_cast<float>(model.squared_distance(points[query], points[point]));
    };
    if (skips_self) std::erase(rows[query], query);
    std::ranges::sort(rows[query], {},
                      [&](std::uint32_t point) { return std::pair(distance(point), point); });
    rows[query].resize(k, kNoId);
    std::ranges::copy(rows[query], std::back_inserter(expected.points));
    std::ranges::transform(rows[query], std::back_inserter(expected.squared_distances), distance);
  }
  const NearestNeighbors found = NeighborFinder().nearest(
      search_of(points, model.settings),
      skips_self ? NeighborQueries{.skips_self = true} : NeighborQueries{.positions = points}, k);
  CHECK((found.points == expected.points));
  CHECK((found.squared_distances == expected.squared_distances));
}

TEST_CASE("Packed lists that do not fit are cut off, and say what they need", "[neighbors]") {
  const NeighborSearch search = search_of(tied_points());
  MemoryResource& memory = search.grid().memory();
  NeighborFinder finder;
  const Neighbors all = finder.list(search);
  const std::size_t total = all.points.size();
  for (const std::size_t capacity :
       {std::size_t{0}, std::size_t{1}, total / 2, total - 1, total, total + 5}) {
    CAPTURE(capacity);
    Buffer<std::size_t> starts(all.starts.size(), memory);
    Buffer<std::uint32_t> points(std::vector(total + 9, kNoId), memory);
    Buffer<std::uint64_t> needed(1, memory);
    finder.list_async(search, {}, starts, std::span(points).subspan(1, capacity), needed.data());
    Neighbors expected = all;
    for (std::size_t& start : expected.starts) start = std::min(start, capacity);
    expected.points.resize(std::min(total, capacity));
    expected.points.insert(expected.points.begin(), kNoId);
    expected.points.resize(points.size(), kNoId);
    CHECK(needed.download().front() == total);
    CHECK((starts.download() == expected.starts));
    CHECK((points.download() == expected.points));
  }
}

TEST_CASE("A batch that is large enough to be sorted answers in the caller's order", "[neighbors]") {
  const NeighborSearch search =
      search_of(lattice_points<Float3>(3000, 0, 0.25, 40, 13), {.period = {0, 9, 0}});
  std::vector<Float3> few = lattice_points<Float3>(100, 0, 0.25, 50, 14);
  few[7].y = NAN;
  NeighborFinder finder;
  const NeighborRows answers = rows_of(finder.list(search, {.positions = few}));
  const std::size_t unsorted_bytes = finder.scratch_bytes();
  std::vector<Float3> many;
  NeighborRows expected;
  while (many.size() < 33'000) {
    many.insert(many.end(), few.begin(), few.end());
    expected.insert(expected.end(), answers.begin(), answers.end());
  }
  CHECK((rows_of(finder.list(search, {.positions = many})) == expected));
  CHECK(finder.scratch_bytes() > unsorted_bytes);
}

TEST_CASE("A view outlasts builds of other sizes, types and groups", "[neighbors]") {
  NeighborSearch search({.radius = 1, .backend = Backend::cpu});
  search.reserve(5000, 1000);
  const NeighborView view = search.view();
  const auto count = [&] {
    int found = 0;
    view.for_each_neighbor({0.5, 0.5, 0.5}, [&](std::uint32_t /*number*/, double /*squared*/) { ++found; });
    return found;
  };
  CHECK(count() == 0);
  search.build(std::vector<Double3>(5000));
  CHECK(count() == 5000);
  search.build_groups(std::vector<Float3>(3), std::vector{0U, 1U, 0U});
  CHECK(count() == 2);
  search.build(std::vector<Float3>(3));
  CHECK(count() == 3);
  search.build({});
  CHECK(count() == 0);
}

TEST_CASE("No points and no queries give empty answers", "[neighbors]") {
  const NeighborSearch empty({.backend = backend()});
  const std::vector<Float3> points = tied_points(2);
  NeighborFinder finder;
  CHECK(sorted_order(empty).empty());
  CHECK(finder.list(empty).starts == std::vector<std::size_t>{0});
  CHECK(finder.nearest(empty, {.positions = points}, 1).points == std::vector{kNoId, kNoId});
  CHECK(finder.count(search_of(points), {.positions = PointSpan{}}).empty());
}

TEST_CASE("A failed allocation leaves a search its points, and a finder usable", "[neighbors]") {
  const std::vector<Double3> before = lattice_points<Double3>(40, 0, 0.3, 4, 15);
  // These overflow the grid, so that it has to grow too.
  const std::vector<Float3> after = lattice_points<Float3>(600, 0, 9, 20, 16);
  const std::vector<std::uint32_t> groups(after.size(), 5);
  AuditedMemory memory(backend());
  bool has_failed = true;
  for (std::size_t allowed = 0; has_failed; ++allowed) {
    CAPTURE(allowed);
    NeighborSearch search({.memory = &memory});
    search.build(before);
    NeighborFinder finder;
    const Neighbors earlier = finder.list(search);
    memory.limit = memory.allocations + allowed;
    bool is_built = false;
    try {
      search.build_groups(after, groups);
      is_built = true;
      static_cast<void>(finder.list(search, {.positions = after, .groups = groups}));
      has_failed = false;
    } catch (const Error& error) {
      CHECK_THAT(error.what(), says("audit"));
    }
    memory.limit = ~std::size_t{0};
    const Neighbors now = finder.list(search);
    REQUIRE((is_built ? now.starts.size() == after.size() + 1 : now.points == earlier.points));
  }
  CHECK(memory.live_bytes + memory.mismatches == 0);
}

TEST_CASE("A sized search and finder allocate nothing more", "[neighbors]") {
  AuditedMemory memory(backend());
  NeighborSearch search({.memory = &memory, .builds_grid = false});
  NeighborFinder finder;
  const Buffer<Double3> points(lattice_points<Double3>(500, 0, 1, 1000, 17), memory);
  Buffer<std::uint32_t> words(std::vector(points.size(), 0U), memory);
  search.reserve(points.size(), 0);
  finder.reserve(search, points.size());
  memory.limit = memory.allocations;
  search.build_groups_async(points, words);
  finder.nearest_async(search, {}, 1, words, {});
  CHECK(words.download().back() == points.size() - 1);
  CHECK(search.grid().status().ok());
}

TEST_CASE("A search and a finder name what is wrong with their input", "[neighbors]") {
  for (const double period : {-3.0, 1.0, 2.0, 3e6, double{NAN}, HUGE_VAL}) {
    CHECK_THROWS_WITH(NeighborSearch({.period = {0, period, 0}}), says("period along y"));
  }
  const std::vector<Float3> points = tied_points(4);
  const std::vector<std::uint32_t> groups(4);
  const auto too_few = std::span(groups).first(3);
  NeighborSearch search = search_of(points);
  NeighborFinder finder;
  CHECK_THROWS_WITH(search.build_groups(points, too_few), says("3 groups for 4 points"));
  CHECK_THROWS_WITH(finder.count(search, {.groups = groups}), says("no positions"));
  CHECK_THROWS_WITH(finder.count(search, {.positions = points, .groups = groups}), says("built without"));
  CHECK_THROWS_WITH(finder.count(search, {.positions = points, .skips_self = true}), says("skips_self"));
  CHECK_THROWS_WITH(finder.nearest(search, {}, 0), says("k is 0"));
  CHECK_THROWS_WITH(finder.nearest(NeighborSearch({.radius = 1e-30, .backend = backend()}), {}, 1),
                    says("radius"));

  Buffer<std::uint32_t> three(3, search.grid().memory());
  Buffer<std::size_t> starts(5, search.grid().memory());
  CHECK_THROWS_WITH(finder.count_async(search, {}, three), says("counts has 3 elements, but needs 4"));
  CHECK_THROWS_WITH(sorted_order_async(search, three), says("needs 4"));
  CHECK_THROWS_WITH(finder.nearest_async(search, {}, 2, three, {}), says("needs 8"));
  CHECK_THROWS_WITH(finder.list_async(search, {}, std::span(starts).first(4), three, nullptr),
                    says("needs 5"));
  CHECK_THROWS_WITH(finder.list_async(search, {}, starts, three, nullptr), says("needed capacity is null"));

  search.build_groups(points, groups);
  CHECK_THROWS_WITH(find_neighbors(search, points), says("the search has groups"));
  CHECK_THROWS_WITH(finder.count(search, {.positions = points, .groups = too_few}), says("3 groups for 4"));
}

}  // namespace voxhood::test
