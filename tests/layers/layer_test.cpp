#include <glm/glm.hpp>

#include "common/audited_memory.hpp"
#include "support/layers.hpp"

namespace voxhood::test {
namespace {

struct Particle {
  double mass;
  std::uint64_t flags;

  friend bool operator==(const Particle&, const Particle&) = default;
};

}  // namespace

TEST_CASE("A layer describes its element type", "[layers]") {
  CHECK(name_of(kElementType<float>) == "float32");
  CHECK(name_of(kElementType<std::int8_t>) == "int8");
  CHECK(name_of(kElementType<std::uint64_t>) == "uint64");
  CHECK(name_of(kElementType<Color>) == "uint8[4]");
  CHECK(name_of(kElementType<Int3>) == "int32[3]");
  CHECK(name_of(kElementType<glm::dvec2>) == "float64[2]");
  CHECK(name_of(kElementType<std::array<std::uint16_t, 5>>) == "uint16[5]");
  CHECK(name_of(kElementType<Particle>) == "opaque[16]");
}

TEST_CASE("A new layer holds its fill value, and gives the grid the index that a build would", "[layers]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::thin, Mode::solid, Mode::filled);
  const io::Mesh mesh = transformed(torus_mesh(20, 11, 12), slanted(0.3));
  Grid grid = voxelize(mesh.view(), unit_settings(mode));
  const std::vector<Int3> voxels = voxels_of(grid);
  grid.add_layer<Particle>("particle", {2.5, 7});
  CHECK(grid.channels().index);
  CHECK((voxels_of(grid) == voxels));
  require_layer<Particle>(grid, "particle", {}, {2.5, 7});
  if (mode < Mode::solid) {
    CHECK(digest_of(grid) == cpu_digest(mesh.view(), unit_settings(mode, {.index = true})));
  }
}

TEST_CASE("Views, gathers and whole arrays see the same elements", "[layers]") {
  const std::vector<Int3> voxels = random_voxels(3000, 15, 1);
  Grid grid = grid_of(voxels);
  grid.add_layer<std::uint16_t>("tag", 9);
  const LayerModel<std::uint16_t> written = write_values<std::uint16_t>(grid, "tag");

  const std::vector<Int3> asked = voxels_between({-16, -3, -3}, {16, 3, 3});
  std::vector<Double3> points;
  std::vector<std::uint16_t> expected;
  for (const Int3& voxel : asked) {
    points.emplace_back(voxel.x, voxel.y + 0.5, voxel.z + 0.999);
    expected.push_back(written.contains(voxel) ? written.at(voxel) : 9);
  }
  CHECK((gather_layer<std::uint16_t>(grid, "tag", asked) == expected));
  CHECK((gather_layer<std::uint16_t>(grid, "tag", points) == expected));
  CHECK(gather_layer<std::uint16_t>(grid, "tag", std::vector<Double3>{{NAN, 0, 0}, {1e300, 0, 0}}) ==
        std::vector<std::uint16_t>{9, 9});

  Grid host = grid.copy_to(default_memory(Backend::cpu));
  const LayerView<std::uint16_t> writer = host.layer<std::uint16_t>("tag");
  const LayerView<const std::uint16_t> reader = writer;
  CHECK(reader.size() == voxels.size());
  for (std::size_t number = 0; number < asked.size(); ++number) {
    REQUIRE(reader.at_voxel(asked[number]) == expected[number]);
    REQUIRE((reader.find_point(points[number]) != nullptr) == written.contains(asked[number]));
  }
  *writer.find_voxel(voxels[5]) = 1234;
  CHECK(layer_model_of<std::uint16_t>(host, "tag").at(voxels[5]) == 1234);
}

TEST_CASE("The channels and an aging grid's ages are layers", "[layers]") {
  Grid grid = voxelize(torus_mesh(8, 3, 8).view(), unit_settings(Mode::conservative, kAllChannels));
  const Attributes attributes = read_attributes(grid);
  CHECK(grid.layers().size() == 5);
  CHECK((read_layer<Int3>(grid, "voxels") == attributes.voxels));
  CHECK((read_layer<std::uint32_t>(grid, "triangle_ids") == attributes.triangle_ids));
  CHECK((read_layer<Float3>(grid, "normals") == attributes.normals));
  write_values<Color>(grid, "colors");
  CHECK(read_attributes(grid).colors.front() == value_for<Color>(attributes.voxels.front()));
  CHECK_THROWS_WITH(write_layer(grid, "voxels", attributes.voxels), says("cannot be written"));
  CHECK_THROWS_WITH(grid.remove_layer("colors"), says("built in"));

  AgingGrid map(unit_settings(), 5);
  map.add_frame(std::vector<Double3>{{0, 0, 0}});
  map.add_frame(std::vector<Double3>{{9, 0, 0}});
  map.add_frame(std::vector<Double3>{{0, 9, 0}});
  CHECK((layer_model_of<std::uint32_t>(map.grid(), "ages") ==
         LayerModel<std::uint32_t>{{{0, 0, 0}, 2}, {{9, 0, 0}, 1}, {{0, 9, 0}, 0}}));
}

TEST_CASE("Faulty uses of a layer are refused by their cause", "[layers]") {
  Grid grid = grid_of(random_voxels(10, 9, 2));
  CHECK_THROWS_WITH(grid.layer<float>("heat"), says("no layer \"heat\"; it has none"));
  grid.add_layer<float>("heat");
  CHECK_THROWS_WITH(grid.layer<float>("Heat"), says("it has \"heat\""));
  CHECK_THROWS_WITH(grid.layer<int>("heat"), says("holds float32, not int32"));
  CHECK_THROWS_WITH(grid.layer<Color>("colors"), says("GridSettings::channels"));
  CHECK_THROWS_WITH(grid.add_layer<int>("heat"), says("already has"));
  CHECK_THROWS_WITH(grid.add_layer<Color>("colors"), says("built in"));
  for (const std::string& name :
       {std::string(), std::string(65, 'a'), std::string("a\nb"), std::string(1, '\0')}) {
    CHECK_THROWS_WITH(grid.add_layer<int>(name), says("printable ASCII"));
  }
  CHECK_THROWS_WITH(grid.add_layer({"a", {ScalarType::int32, 0}}), says("elements of 0 bytes"));
  CHECK_THROWS_WITH(grid.add_layer({"a", {ScalarType::int32, 1}}), says("fill value of 0 bytes"));
  CHECK_THROWS_WITH(write_layer(grid, "heat", std::vector<float>(3)), says("3 values"));
  CHECK(grid.layers().size() == 1);

  grid.remove_layer("heat");
  CHECK(!grid.has_layer("heat"));
  for (std::size_t layer = 0; layer < kMaxLayers; ++layer) grid.add_layer<char>(std::to_string(layer));
  CHECK_THROWS_WITH(grid.add_layer<char>("more"), says("at most 256"));
}

TEST_CASE("A grid is as it was if adding a layer runs out of memory", "[layers]") {
  const bool has_index = GENERATE(false, true);
  AuditedMemory memory(backend());
  Grid grid = voxelize(torus_mesh(20, 6, 10).view(), {.channels = {.index = has_index}, .memory = &memory});
  const std::uint64_t digest = digest_of(grid);
  const std::size_t bytes = memory.live_bytes;
  std::size_t allowed = 0;
  for (; !grid.has_layer("heat"); ++allowed) {
    REQUIRE(digest_of(grid) == digest);
    REQUIRE(memory.live_bytes == bytes);
    memory.limit = memory.allocations + allowed;
    try {
      grid.add_layer<float>("heat", 1, OnRebuild::keep);
    } catch (const Error& error) {
      CHECK_THAT(error.what(), says("audit"));
    }
    memory.limit = ~std::size_t{0};
  }
  CHECK(allowed > 3);
  require_layer<float>(grid, "heat", {}, 1);
}

}  // namespace voxhood::test
