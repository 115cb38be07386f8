#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <random>

#include "grid/grid_access.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

using detail::BrickKey;
using detail::BrickSlot;
using detail::kBucketSlots;

struct Layout {
  std::vector<std::uint32_t> guide;
  std::vector<std::pair<std::uint64_t, std::uint64_t>> slots;
  std::vector<std::uint32_t> probe_histogram;
};

std::map<std::uint64_t, std::uint64_t> bricks_of_all_levels(std::span<const Int3> voxels) {
  std::map<std::uint64_t, std::uint64_t> masks;
  for (const Int3& voxel : voxels) {
    for (std::uint32_t level = 0; level <= 10; ++level) {
      const auto cell = [&](std::int32_t along) {
        return static_cast<std::uint32_t>(along + (1 << 21)) >> 2 * level;
      };
      const BrickKey key{cell(voxel.x) / 4, cell(voxel.y) / 4, cell(voxel.z) / 4, level};
      masks[key.order()] |= std::uint64_t{1}
                            << (cell(voxel.x) % 4 + cell(voxel.y) % 4 * 4 + cell(voxel.z) % 4 * 16);
    }
  }
  return masks;
}

/// The layout that docs/design.md describes, made one entry at a time.
Layout expected_layout(std::span<const Int3> voxels, double load_factor) {
  const std::pair empty(~std::uint64_t{0}, std::uint64_t{0});
  const auto masks = bricks_of_all_levels(voxels);
  const auto buckets =
      static_cast<std::size_t>(std::ceil(static_cast<double>(masks.size()) / (load_factor * kBucketSlots)));
  Layout layout;
  auto next = masks.begin();
  for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
    const std::size_t home = bucket * kBucketSlots;
    layout.slots.resize(std::max(layout.slots.size(), home), empty);
    std::uint32_t word = static_cast<std::uint32_t>(std::min<std::size_t>(layout.slots.size() - home, 255))
                         << 24;
    for (; next != masks.end() && (next->first >> 32) * buckets >> 32 == bucket; ++next) {
      word |= 1U << ((next->first >> 32) * buckets % (1ULL << 32) * 24 >> 32);
      const std::size_t distance = layout.slots.size() - home;
      layout.probe_histogram.resize(std::max(layout.probe_histogram.size(), distance + 1));
      ++layout.probe_histogram[distance];
      layout.slots.emplace_back(*next);
    }
    layout.guide.push_back(word);
  }
  layout.guide.resize((buckets + 7) / 8 * 8);
  layout.slots.resize(std::max(layout.slots.size(), buckets * kBucketSlots) + 1, empty);
  return layout;
}

Layout layout_of(const Grid& grid) {
  const Grid host_grid = grid.copy_to(default_memory(Backend::cpu));
  const detail::TableHeader* header = detail::GridAccess::header(host_grid);
  const std::span guide(reinterpret_cast<const std::uint32_t*>(header + 1),
                        std::size_t{header->start.buckets + 7} / 8 * 8);
  Layout layout{{guide.begin(), guide.end()}, {}, statistics(grid).probe_histogram};
  for (const BrickSlot& slot :
       std::span(reinterpret_cast<const BrickSlot*>(guide.data() + guide.size()), header->size.slots)) {
    layout.slots.emplace_back(slot.order, slot.mask);
  }
  return layout;
}

void check_table(const std::vector<Int3>& voxels, const GridSettings& settings) {
  const Grid grid = grid_of(voxels, settings);
  const Layout expected = expected_layout(voxels, settings.load_factor);
  const Layout found = layout_of(grid);
  CHECK((found.guide == expected.guide));
  CHECK((found.slots == expected.slots));
  CHECK(found.probe_histogram == expected.probe_histogram);
  CHECK(statistics(grid).bytes == 64 + 4 * expected.guide.size() + 16 * expected.slots.size());
  CHECK(std::ranges::count(contains_voxels(grid, voxels), 1) == std::ssize(voxels));
}

/// Voxels whose bricks' hashes start at `first_hash` and rise by `hash_step`.
std::vector<Int3> voxels_with_hashes(std::uint32_t count, std::uint32_t first_hash, std::uint32_t hash_step) {
  std::vector<Int3> voxels;
  voxels.reserve(count);
  for (std::uint32_t index = 0; index < count; ++index) {
    voxels.push_back(
        BrickKey::of_order(std::uint64_t{first_hash + index * hash_step} << 32 | index).voxel(index % 64));
  }
  return voxels;
}

}  // namespace

TEST_CASE("A brick's order gives its key back", "[table]") {
  std::mt19937 random(1);
  const auto bits = [&](int count) { return static_cast<std::uint32_t>(random() % (1U << count)); };
  for (std::uint32_t round = 0; round < 10'000; ++round) {
    const BrickKey key{bits(20), bits(20), bits(20), round % detail::kLevels};
    const BrickKey back = BrickKey::of_order(key.order());
    REQUIRE(std::tie(back.x, back.y, back.z, back.level) == std::tie(key.x, key.y, key.z, key.level));
  }
}

TEST_CASE("The table is all levels' bricks in hash order, with their guide words", "[table]") {
  const double load_factor = GENERATE(0.25, 0.5, 0.9, 0.95, 0.99);
  const auto [count, reach] = GENERATE(std::pair(1U, 4), std::pair(40U, 9), std::pair(30'000U, 70),
                                       std::pair(3000U, kCoordinateLimit));
  check_table(random_voxels(count, reach, count), {.load_factor = load_factor, .backend = backend()});
}

TEST_CASE("Crowded hashes lose no brick", "[table]") {
  const std::uint32_t capacity = GENERATE(0U, 12'000U);
  const GridSettings settings{.capacity = capacity, .backend = backend()};
  SECTION("equal hashes, past the guide's longest push") {
    check_table(voxels_with_hashes(600, 0x4000'0000, 0), settings);
  }
  SECTION("the very first hashes") { check_table(voxels_with_hashes(400, 0, 1), settings); }
  SECTION("the very last hashes") { check_table(voxels_with_hashes(400, ~0U - 399, 1), settings); }
}

TEST_CASE("Entries pushed past the table's tail are an overflow that growing cures", "[table]") {
  // Dense voxels bring few coarser bricks, so nearly all entries have hashes in the upper half.
  std::vector<Int3> voxels;
  for (int index = 0; index < 32 * 32 * 32; ++index) {
    const Int3 voxel{index % 32 * 4, index / 32 % 32 * 4, index / 1024 * 4};
    if (BrickKey::of_voxel(voxel).order() > 0x5000'0000'0000'0000) voxels.push_back(voxel);
  }
  const auto bricks = static_cast<std::uint32_t>(bricks_of_all_levels(voxels).size());
  const GridSettings settings{.capacity = bricks, .backend = backend()};
  Grid grid(settings);
  const io::Mesh mesh = dots_mesh(voxels);
  Voxelizer voxelizer;
  voxelizer.build_async(grid, mesh.view());
  REQUIRE(grid.status().overflowed);
  CHECK(statistics(grid).voxels == 0);
  grid.reserve(grid.status().needed_capacity);
  voxelizer.build_async(grid, mesh.view());
  CHECK(grid.status().ok());
  check_table(voxels, settings);
}

TEST_CASE("Flat and straight shapes probe no further than random ones", "[table]") {
  const Double3 corner = GENERATE(Double3{1200, 1200, 0}, Double3{0, 1200, 1200}, Double3{1200, 0, 1200},
                                  Double3{400'000, 0, 0}, Double3{0, 400'000, 0}, Double3{0, 0, 400'000});
  const Statistics table = statistics(voxelize(box_mesh({{}, corner}).view(), unit_settings()));
  // Random hashes at load 0.9 are pushed 0.9 / (2 * 0.1) slots on average, and start within their bucket.
  CHECK(table.mean_probe_distance < 1.25 * (4.5 + kBucketSlots / 2.0));
}

TEST_CASE("Statistics describe the table", "[table]") {
  const io::Mesh mesh = torus_mesh(200, 70.5, 100);
  const Grid grid = voxelize(mesh.view(), unit_settings(), Transform::translation({0.25, -1000.25, 0}));
  const Statistics table = statistics(grid);
  CHECK(table.voxels == list_voxels(grid).size());
  CHECK(table.min_voxel == Int3{-271, -1271, -71});
  CHECK(table.max_voxel == Int3{270, -730, 70});
  CHECK(std::accumulate(table.probe_histogram.begin(), table.probe_histogram.end(), 0U) == table.bricks);
  CHECK(table.load_factor <= 0.9);
  CHECK(table.load_factor > 0.899);
  CHECK(static_cast<double>(table.bytes) <= 1.4 * static_cast<double>(table.voxels));
  CHECK(table.reserved_bytes >= table.bytes);
}

}  // namespace voxhood::test
