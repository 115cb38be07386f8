// Every owner, with a memory resource that fails at each allocation in turn.
#include <map>
#include <numeric>

#include "common/audited_memory.hpp"
#include "support/catch.hpp"
#include "support/grids.hpp"
#include "voxhood/baselines/table.hpp"
#include "voxhood/map.hpp"

namespace voxhood::test {
namespace {

/// What a failed call leaves: an owner that accumulates is unchanged, and one that is rebuilt may be empty,
/// or say that its last build failed.
enum class AfterFailure : std::uint8_t { unchanged, readable };

/// make(memory) gives an owner, and describe(owner) its contents. After a failure of change(owner), a second
/// try must give what a first one would have.
template <class Make, class Change, class Describe>
void fail_each_allocation(AfterFailure after, Make make, Change change, Describe describe) {
  AuditedMemory memory(backend());
  const auto expected = [&] {
    auto owner = make(memory);
    change(owner);
    return describe(owner);
  }();
  std::size_t allowed = 0;
  for (bool has_failed = true; has_failed; ++allowed) {
    CAPTURE(allowed);
    auto owner = make(memory);
    const auto before = describe(owner);
    memory.limit = memory.allocations + allowed;
    try {
      change(owner);
      has_failed = false;
    } catch (const Error& error) {
      CHECK_THAT(error.what(), says("audit"));
    }
    memory.limit = ~std::size_t{0};
    if (has_failed) {
      try {
        const auto left = describe(owner);
        REQUIRE((after == AfterFailure::readable || left == before));
      } catch (const Error& error) {
        REQUIRE(after == AfterFailure::readable);
        CHECK_THAT(error.what(), says("last build failed"));
      }
      change(owner);
    }
    REQUIRE((describe(owner) == expected));
  }
  CHECK(allowed > 1);
  CHECK(memory.live_bytes + memory.mismatches == 0);
}

std::vector<Double3> scattered_points(std::size_t count, std::uint32_t seed) {
  std::vector<Double3> points;
  for (const Int3& voxel : random_voxels(count, 150, seed)) points.push_back(GridSpace{}.center_of(voxel));
  return points;
}

/// Each voxel with its element of a layer, if the grid has that.
std::map<Int3, std::uint32_t> contents_of(const Grid& grid, std::string_view layer) {
  const Grid host = grid.copy_to(default_memory(Backend::cpu));
  std::map<Int3, std::uint32_t> contents;
  for (const Int3& voxel : list_voxels(host)) {
    const std::uint32_t index = host.has_layer(layer) ? host.view().index_of_voxel(voxel) : kNoIndex;
    contents[voxel] = index != kNoIndex ? host.layer<std::uint32_t>(layer).data()[index] : kNoId;
  }
  return contents;
}

struct Workbench {
  Grid grid;
  Grid other;
  Voxelizer voxelizer{};
  Editor editor{};
};

template <class Change>
void fail_on_grid(AfterFailure after, Change change) {
  const auto make = [](MemoryResource& memory) {
    const GridSettings settings{
        .mode = Mode::solid, .channels = {.instance_ids = true}, .capacity = 64, .memory = &memory};
    return Workbench{voxelize(box_mesh({{0, 0, 0}, {6, 6, 6}}).view(), settings),
                     voxelize(torus_mesh(14, 4, 9).view(), settings)};
  };
  fail_each_allocation(after, make, change, [](const Workbench& bench) {
    return std::pair(contents_of(bench.grid, "instance_ids"), contents_of(bench.grid, "added"));
  });
}

}  // namespace

TEST_CASE("A failed edit, repack or new layer leaves a grid as it was", "[memory]") {
  const io::Mesh ring = torus_mesh(14, 4, 9);
  const std::vector<Double3> points = scattered_points(200, 1);
  const auto check = [](auto change) { fail_on_grid(AfterFailure::unchanged, change); };
  check([](Workbench& bench) { bench.editor.add(bench.grid, Sphere{{9, 0, 0}, 9}, {7}); });
  check([&](Workbench& bench) { bench.editor.add(bench.grid, PlacedMesh{ring.view()}, {7}); });
  check([&](Workbench& bench) { bench.editor.add(bench.grid, PointSpan(points), {7}); });
  check([](Workbench& bench) { bench.editor.carve(bench.grid, Sphere{{}, 4}); });
  check([](Workbench& bench) { bench.editor.reserve(bench.grid, 500); });
  check([](Workbench& bench) { bench.grid.reserve(5000); });
  check([](Workbench& bench) { bench.grid.add_layer<std::uint32_t>("added", 3, OnRebuild::keep); });
  check([](Workbench& bench) {
    bench.voxelizer.scatter_layer(bench.grid, "instance_ids", std::vector<Int3>{{0, 0, 0}}, std::vector{5U});
  });
}

TEST_CASE("A failed build or operation can be tried again", "[memory]") {
  const io::Mesh ring = torus_mesh(14, 4, 9);
  const auto check = [](auto change) { fail_on_grid(AfterFailure::readable, change); };
  check([&](Workbench& bench) { bench.voxelizer.build(bench.grid, ring.view()); });
  check([](Workbench& bench) { bench.voxelizer.build_points(bench.grid, scattered_points(200, 1)); });
  check([](Workbench& bench) { bench.editor.build(bench.grid, Dilation{bench.other}); });
  check([&](Workbench& bench) {
    bench.voxelizer.build(bench.grid,
                          Scene(std::vector{ring.view()}, std::vector<Instance>(5), bench.grid.memory()));
  });
}

TEST_CASE("A failed build of a textured scene can be tried again", "[memory]") {
  struct Bench {
    Grid grid;
    Scene scene;
  };
  io::Mesh ring = torus_mesh(6, 3, 6);
  const std::vector<Color> texels(64, Color{9, 8, 7, 255});
  ring.appearance.materials = {{.image = {texels.data(), 8, 8}}};
  ring.appearance.tex_coords.resize(ring.vertices.size());
  const auto make = [&](MemoryResource& memory) {
    return Bench{
        Grid({.channels = {.colors = true}, .capacity = 4, .memory = &memory, .coloring = Coloring::mean}),
        Scene(std::vector{ring.view()}, std::vector<Instance>(1), memory)};
  };
  fail_each_allocation(
      AfterFailure::readable, make, [](Bench& bench) { Voxelizer().build(bench.grid, bench.scene); },
      [](const Bench& bench) { return read_attributes(bench.grid).colors; });
}

TEST_CASE("A field's failed build or extraction can be tried again", "[memory]") {
  struct Bench {
    DistanceField field;
    DistanceField other;
    FieldBuilder builder{};
    MeshExtractor extractor{};
  };
  const io::Mesh ring = torus_mesh(6, 3, 6);
  const auto make = [&](MemoryResource& memory) {
    const FieldSettings settings{.channels = {.triangle_ids = true}, .capacity = 16, .memory = &memory};
    return Bench{DistanceField(settings), distance_field(ring.view(), settings)};
  };
  const auto check = [&](auto change) {
    fail_each_allocation(AfterFailure::readable, make, change,
                         [](const Bench& bench) { return extract_mesh(bench.field).vertices; });
  };
  check([&](Bench& bench) { bench.builder.build(bench.field, ring.view()); });
  check([](Bench& bench) { bench.builder.build(bench.field, FieldOffset{bench.other, 1}); });
  check([](Bench& bench) { bench.builder.build(bench.field, bench.extractor.extract(bench.other).view()); });
}

TEST_CASE("A failed search for pieces, weighing or split can be tried again", "[memory]") {
  struct Bench {
    Grid grid;
    PieceFinder finder{};
    double split_volume = 0;
  };
  const auto make = [](MemoryResource& memory) {
    Bench bench{Grid({.channels = {.instance_ids = true}, .memory = &memory})};
    Voxelizer().build_points(bench.grid, scattered_points(1100, 6));
    return bench;
  };
  const auto change = [](Bench& bench) {
    bench.finder.find(bench.grid);
    bench.split_volume = bench.finder.mass_properties().at(1).volume +
                         mass_properties(bench.finder.split(bench.grid, 0)).volume;
  };
  fail_each_allocation(AfterFailure::unchanged, make, change, [](const Bench& bench) {
    return std::pair(digest_of(bench.grid), bench.split_volume);
  });
}

TEST_CASE("A failed frame leaves an aging grid's voxels and ages", "[memory]") {
  const std::vector<Double3> many = scattered_points(GENERATE(500U, 1500U), 2);
  const auto make = [](MemoryResource& memory) {
    AgingGrid map({.memory = &memory}, 3);
    for (const std::uint32_t seed : {3U, 4U}) map.add_frame(scattered_points(150, seed));
    return map;
  };
  fail_each_allocation(
      AfterFailure::unchanged, make, [&](AgingGrid& map) { map.add_frame(many); },
      [](const AgingGrid& map) { return contents_of(map.grid(), "ages"); });
}

TEST_CASE("A failed batch leaves a map's entries", "[memory]") {
  using Sums = Map<std::uint32_t, std::uint32_t, Sum>;
  std::vector<std::uint32_t> keys(900);
  std::iota(keys.begin(), keys.end(), 0U);
  const auto make = [&](MemoryResource& memory) {
    Sums map({.capacity = 40, .memory = &memory});
    map.insert(std::span(keys).first(30), std::span(keys).last(30));
    return map;
  };
  const auto describe = [](const Sums& map) {
    const auto entries = map.list();
    return std::map(entries.begin(), entries.end());
  };
  fail_each_allocation(AfterFailure::unchanged, make, [&](Sums& map) { map.insert(keys, keys); }, describe);
  fail_each_allocation(AfterFailure::unchanged, make, [&](Sums& map) { map.build(keys, keys); }, describe);
  fail_each_allocation(AfterFailure::unchanged, make, [](Sums& map) { map.rehash(99, 0.5); }, describe);
}

TEST_CASE("A failed update leaves the pairs that the next one compares with", "[memory]") {
  const io::Mesh ring = torus_mesh(14, 4, 9);
  const auto update = [&](PairTracker& tracker, std::size_t count, double scale) {
    const std::vector instances(count, Instance{.transform = slanted(0, scale)});
    tracker.update(Scene(std::vector{ring.view()}, instances, tracker.grid().memory()));
  };
  const auto make = [&](MemoryResource& memory) {
    PairTracker tracker({.memory = &memory});
    update(tracker, 2, 1);
    return tracker;
  };
  fail_each_allocation(
      AfterFailure::readable, make, [&](PairTracker& tracker) { update(tracker, 3, 4); },
      [](const PairTracker& tracker) {
        const Pairs pairs = tracker.grid().status().ok() ? tracker.read() : Pairs{};
        return std::pair(pairs.touching, pairs.began);
      });
}

TEST_CASE("A triangle index and its finder can be used again after a failure", "[memory]") {
  struct Bench {
    TriangleIndex index;
    TrianglePairFinder finder{};
    std::size_t pairs = 0;
  };
  const io::Mesh few = loose_triangles_mesh(8, 5);
  const io::Mesh ring = torus_mesh(14, 4, 12);
  const io::Mesh turned = transformed(ring, slanted(0.1));
  const auto make = [&](MemoryResource& memory) {
    Bench bench{TriangleIndex({.margin = 0.5, .memory = &memory})};
    bench.index.build(few.view());
    return bench;
  };
  const auto describe = [&](const Bench& bench) {
    std::vector<std::uint32_t> nearest;
    for (const TriangleHit& hit : closest_points(bench.index, few.vertices)) nearest.push_back(hit.triangle);
    return std::tuple(nearest, TrianglePairFinder().candidates(bench.index), bench.pairs);
  };
  const auto check = [&](AfterFailure after, auto change) {
    fail_each_allocation(after, make, change, describe);
  };
  check(AfterFailure::readable, [&](Bench& bench) { bench.index.build(ring.view()); });
  check(AfterFailure::readable, [&](Bench& bench) { bench.index.build_step(ring.view(), turned.vertices); });
  check(AfterFailure::readable, [&](Bench& bench) {
    bench.index.build(Scene(std::vector{few.view()}, std::vector<Instance>(5), bench.index.memory()));
  });
  check(AfterFailure::unchanged, [](Bench& bench) { bench.index.reserve({5000, 50'000}); });
  check(AfterFailure::unchanged, [](Bench& bench) {
    bench.pairs =
        bench.finder.intersections(bench.index).size() + bench.finder.near_pairs(bench.index).size();
  });
}

TEST_CASE("A neighbour search and a baseline table can be read and rebuilt after a failure", "[memory]") {
  const std::vector<Double3> points = scattered_points(1500, 5);
  const auto make_search = [&](MemoryResource& memory) {
    NeighborSearch search({.radius = 2, .memory = &memory});
    search.build(std::span(points).first(50));
    return search;
  };
  fail_each_allocation(
      AfterFailure::readable, make_search, [&](NeighborSearch& search) { search.build(points); },
      [&](const NeighborSearch& search) { return find_neighbors(search, points).points; });

  using Table = baselines::Table<std::uint32_t>;
  std::vector<std::uint32_t> keys(3000);
  std::iota(keys.begin(), keys.end(), 0U);
  for (const baselines::Method method : baselines::kMethods) {
    CAPTURE(method);
    const auto make = [&](MemoryResource& memory) {
      Table table({.method = method, .memory = &memory});
      table.build(std::span(keys).first(9), std::span(keys).first(9));
      return table;
    };
    const auto describe = [&](const Table& table) {
      const Buffer<std::uint32_t> local(keys, table.memory());
      Buffer<std::uint32_t> values(keys.size(), table.memory());
      table.find_async(local, values, kNoId);
      return values.download();
    };
    fail_each_allocation(
        AfterFailure::readable, make, [&](Table& table) { table.build(keys, keys); }, describe);
  }
}

}  // namespace voxhood::test
