#include <cmath>
#include <glm/gtc/matrix_transform.hpp>
#include <map>
#include <random>
#include <unordered_map>

#include "baselines/perfect_offsets.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"
#include "voxhood/baselines/sorted_array.hpp"
#include "voxhood/baselines/voxel_table.hpp"

namespace voxhood::test {
namespace {

using baselines::Cells;
using baselines::kMethods;
using baselines::Method;
using baselines::Table;
using Numbers = std::vector<std::uint32_t>;

/// Different keys, with the extremes first. Dense ones fill a corner of the volume.
Numbers distinct_keys(std::size_t count, bool is_dense, std::uint32_t seed) {
  Numbers keys{~0U, 0};
  for (std::uint32_t number = 1; keys.size() < count; ++number) {
    const auto along = [&](std::uint32_t part) { return static_cast<int>(number / part % 64); };
    keys.push_back(is_dense ? baselines::packed_key({along(1), along(64), along(4096)})
                            : number * (2 * detail::mix(seed) + 1));
  }
  keys.resize(count);
  return keys;
}

template <class Value>
void check_against_model(Table<Value>& table, const Numbers& keys) {
  std::mt19937_64 random(keys.size());
  std::unordered_map<std::uint32_t, Value> model;
  std::vector<Value> values;
  Numbers queries{0, ~0U, 1, ~1U};
  for (const std::uint32_t key : keys) {
    model[key] = values.emplace_back(key % 7 == 0 ? ~Value{0} : static_cast<Value>(random()));
    queries.insert(queries.end(), {key, key + 1, static_cast<std::uint32_t>(random())});
  }
  table.build(keys, values);

  constexpr Value kMissing = 12345;
  std::vector<Value> expected;
  expected.reserve(queries.size());
  for (const std::uint32_t query : queries) {
    expected.push_back(model.contains(query) ? model[query] : kMissing);
  }
  Buffer<Value> found(queries.size(), table.memory());
  table.find_async(Buffer<std::uint32_t>(queries, table.memory()), found, kMissing);
  REQUIRE((found.download() == expected));
}

std::uint32_t most_reads(const Table<std::uint32_t>& table, const Numbers& keys) {
  Buffer<std::uint32_t> reads(keys.size(), table.memory());
  table.count_reads_async(Buffer<std::uint32_t>(keys, table.memory()), reads);
  return std::ranges::max(reads.download());
}

/// A surface in a 128^3 volume with about as many voxels as the paper's.
Numbers paper_sized_surface() {
  Numbers keys;
  const glm::dmat4 tilt = glm::rotate(glm::rotate(glm::dmat4(1), -0.3, {0, 1, 0}), 0.3, {1, 0, 0});
  const Grid grid =
      voxelize(torus_mesh(43.7, 16, 50).view(), {.space = {1, {-64, -64, -64}}, .backend = Backend::cpu},
               Transform::from_columns(tilt));
  for (const Int3& voxel : voxels_of(grid)) keys.push_back(baselines::packed_key(voxel));
  return keys;
}

}  // namespace

TEMPLATE_TEST_CASE("Every method agrees with std::unordered_map, build after build", "[baselines]",
                   std::uint32_t, std::uint64_t) {
  const Method method = GENERATE(from_range(kMethods));
  CAPTURE(name_of(method));
  for (const double load_factor : {0.5, 0.95, 1.0}) {
    if (!has_load_factor(method) && load_factor != 0.5) continue;
    Table<TestType> table({method, load_factor, backend()});
    for (const std::uint32_t count : {0U, 1U, 2U, 8U, 9U, 4096U, 64U, 410U, 0U, 9000U}) {
      CAPTURE(load_factor, count);
      check_against_model(table, distinct_keys(count, /*is_dense=*/false, count));
      check_against_model(table, distinct_keys(count, /*is_dense=*/true, count));
    }
  }
}

TEST_CASE("Every method refuses a key that comes twice, and is then empty", "[baselines]") {
  const Method method = GENERATE(from_range(kMethods));
  const auto [original, copies] = GENERATE(std::pair(0U, 1U), std::pair(77U, 1U), std::pair(5U, 3000U));
  CAPTURE(name_of(method), original, copies);
  Table<std::uint32_t> table({.method = method, .backend = backend()});
  Numbers keys = distinct_keys(2000, /*is_dense=*/false, 1);
  table.build(keys, keys);
  CHECK_THROWS_WITH(table.build(keys, Numbers(3)), says("3 values for 2000 keys"));
  keys.resize(keys.size() + copies, Numbers::value_type{keys[original]});
  CHECK_THROWS_WITH(table.build(keys, keys), says("comes twice"));
  Buffer<std::uint32_t> found(keys.size(), table.memory());
  table.find_async(Buffer<std::uint32_t>(keys, table.memory()), found, 9);
  CHECK((found.download() == Numbers(keys.size(), 9)));
}

TEST_CASE("Every method answers a grid's lookups, from voxels or from bricks", "[baselines]") {
  const Method method = GENERATE(from_range(kMethods));
  const Cells cells = GENERATE(Cells::voxels, Cells::bricks);
  CAPTURE(name_of(method));
  const Grid grid =
      voxelize(torus_mesh(9, 4, 20).view(), {.space = {0.5, {0.3, 2, -1}}, .backend = backend()});
  const baselines::VoxelTable table(grid, cells, {.method = method, .backend = backend()});

  std::vector<Int3> voxels = random_voxels(30'000, 34, 1);
  std::vector<Double3> points;
  for (const Int3& voxel : voxels_of(grid)) {
    voxels.insert(voxels.end(),
                  {voxel, {voxel.x + 8192, voxel.y, voxel.z}, {voxel.x, voxel.y, voxel.z - 4096}});
  }
  points.reserve(voxels.size());
  for (const Int3& voxel : voxels) points.push_back(grid.space().center_of(voxel));
  Buffer<std::uint8_t> by_voxel(voxels.size(), table.memory());
  Buffer<std::uint8_t> by_point(voxels.size(), table.memory());
  contains_voxels_async(table, Buffer<Int3>(voxels, table.memory()), by_voxel);
  contains_points_async(table, Buffer<Double3>(points, table.memory()), by_point);
  CHECK((by_voxel.download() == contains_voxels(grid, voxels)));
  CHECK((by_point.download() == by_voxel.download()));
}

TEST_CASE("A grid too wide for 32-bit keys is refused", "[baselines]") {
  const Grid grid = grid_of(std::vector<Int3>{{0, 0, -3}, {0, 0, 1021}});
  CHECK_THROWS_WITH(baselines::VoxelTable(grid, Cells::voxels, {}), says("1025 voxels along z"));
  CHECK(baselines::VoxelTable(grid, Cells::bricks, {}).bytes() > 0);
}

TEST_CASE("The perfect hash is as compact as the paper's, and takes two reads", "[baselines]") {
  const Numbers keys = paper_sized_surface();
  REQUIRE(std::abs(static_cast<double>(keys.size()) / 41'127 - 1) < 0.02);
  Table<std::uint32_t> table({.method = Method::perfect_compact, .backend = backend()});
  check_against_model(table, keys);
  const auto function = std::get<detail::PerfectHashView<std::uint32_t>>(table.view()).function;
  const auto per_key = [&](std::uint32_t amount) { return amount / static_cast<double>(keys.size()); };
  CHECK(per_key(function.table.volume()) <= 1.05 * 35 * 35 * 35 / 41'127);
  CHECK(per_key(function.offset_table.volume()) <= 1.25 * 19 * 19 * 19 / 41'127);
  CHECK(most_reads(table, keys) == 2);
}

TEST_CASE("The perfect hash's neighbouring offsets often agree", "[baselines]") {
  const Numbers offsets = detail::find_perfect_offsets(paper_sized_surface(), {}).offsets;
  std::size_t agreeing = 0;
  for (std::size_t index = 1; index < offsets.size(); ++index) {
    agreeing += offsets[index] == offsets[index - 1] ? 1U : 0U;
  }
  CHECK(agreeing > offsets.size() / 20);  // By chance it would be one in 35^3.
}

TEST_CASE("Scaled offsets give a perfect hash, also of flat data", "[baselines]") {
  Numbers keys = paper_sized_surface();
  const bool is_flat = GENERATE(false, true);
  for (int index = 0; is_flat && index < std::ssize(keys); ++index) {
    keys[static_cast<std::size_t>(index)] = baselines::packed_key({index % 200, index / 200, 7});
  }
  const auto [function, offsets] = detail::find_perfect_offsets(keys, {.offset_values = 20});
  CHECK(function.scale >= 2);
  CHECK(std::ranges::all_of(offsets, [](std::uint32_t offset) {
    return offset % 256 < 20 && offset / 256 % 256 < 20 && offset >> 16 < 20;
  }));
  for (std::uint32_t& key : keys) {
    const Int3 cell = baselines::packed_cell(key);
    key = function.slot_of(cell, offsets.at(function.offset_table.index_of(cell)));
  }
  std::ranges::sort(keys);
  CHECK(std::ranges::adjacent_find(keys) == keys.end());
}

TEST_CASE("The cuckoo hash takes three probes at most, and 1.42 times the input's memory", "[baselines]") {
  const Numbers keys = distinct_keys(200'000, /*is_dense=*/true, 0);
  Table<std::uint32_t> table({.method = Method::cuckoo, .backend = backend()});
  check_against_model(table, keys);
  CHECK(most_reads(table, keys) == 1 + 3);
  CHECK(static_cast<double>(table.bytes()) <= 1.42 * 8 * 200'000);
}

TEST_CASE("Morton keys interleave every bit of a cell", "[baselines]") {
  for (int bit = 0; bit < 32; ++bit) {
    const auto along = [&](int axis) { return bit % 3 == axis ? 1 << bit / 3 : 0; };
    CHECK(baselines::morton_key({along(0), along(1), along(2)}) == 1U << bit);
  }
  CHECK(baselines::morton_key({2047, 2047, 1023}) == ~0U);
}

TEST_CASE("A sorted array's merges, ranges and successors agree with std::map", "[baselines]") {
  const auto search = GENERATE(baselines::Search::bisection, baselines::Search::css_tree);
  MemoryResource& memory = default_memory(backend());
  baselines::SortedArray<std::uint64_t> array(search, memory);
  std::map<std::uint32_t, std::uint64_t> model;
  std::mt19937 random(1);
  // Around zero, so that the keys hold both extremes.
  const auto draw = [&] { return static_cast<std::uint32_t>(random() % 9000) - 4500; };
  for (const std::size_t count : {0U, 1U, 7U, 60U, 0U, 500U, 3U, 6000U, 20'000U}) {
    std::map<std::uint32_t, std::uint64_t> batch;
    for (std::size_t index = 0; index < count; ++index) batch[draw()] = random();
    Numbers keys;
    std::vector<std::uint64_t> values;
    for (const auto& [key, value] : batch) {
      keys.insert(keys.begin(), key);
      values.insert(values.begin(), model[key] = value);
    }
    array.merge(keys, values);
    CHECK_THROWS_WITH(array.merge(Numbers{5, 5}, std::vector<std::uint64_t>(2)), says("comes twice"));

    Numbers firsts{0, ~0U};
    Numbers lasts{~0U, ~0U};
    for (int query = 0; query < 200; ++query) {
      lasts.push_back(firsts.emplace_back(draw()) + static_cast<std::uint32_t>(query) - 20);
    }
    Numbers successors;
    std::vector<baselines::Range> ranges;
    const auto position = [&](auto entry) {
      return static_cast<std::uint32_t>(std::distance(model.begin(), entry));
    };
    for (std::size_t query = 0; query < firsts.size(); ++query) {
      successors.push_back(position(model.upper_bound(firsts[query])));
      const std::uint32_t begin = position(model.lower_bound(firsts[query]));
      ranges.push_back({begin, std::max(begin, position(model.upper_bound(lasts[query])))});
    }
    const Buffer<std::uint32_t> local_firsts(firsts, memory);
    Buffer<std::uint32_t> found_successors(firsts.size(), memory);
    Buffer<baselines::Range> found_ranges(firsts.size(), memory);
    array.successor_async(local_firsts, found_successors);
    array.range_async(local_firsts, Buffer<std::uint32_t>(lasts, memory), found_ranges);
    CHECK(found_successors.download() == successors);
    CHECK((found_ranges.download() == ranges));

    REQUIRE(array.view().size == model.size());
    values.resize(model.size());
    if (!values.empty()) {
      default_context().copy(values.data(), array.view().values, 8 * values.size());
    }
    CHECK(std::ranges::equal(model, values, {}, [](const auto& entry) { return entry.second; }));
  }
}

TEST_CASE("A perfect hash tells its progress, and can be cancelled", "[baselines]") {
  const std::vector<std::uint32_t> keys = paper_sized_surface();
  std::vector<double> shares;
  bool cancels = false;
  baselines::Table<std::uint32_t> table({.backend = backend(), .on_progress = [&](double share) {
                                           if (cancels) throw Error("cancelled");
                                           shares.push_back(share);
                                         }});
  table.build(keys, keys);
  REQUIRE(shares.size() > 100);
  CHECK(shares.front() < 0.01);
  CHECK(shares.back() > 0.99);
  CHECK(std::ranges::max(shares) <= 1);
  cancels = true;
  CHECK_THROWS_WITH(table.build(keys, keys), "cancelled");
  CHECK(table.bytes() == 0);
}

}  // namespace voxhood::test
