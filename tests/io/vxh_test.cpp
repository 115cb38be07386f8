#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/layers.hpp"
#include "support/vxh_bytes.hpp"

namespace voxhood::test {
namespace {

std::string saved(const Grid& grid) {
  const ScratchFolder folder;
  io::write_voxels(grid, folder.path() / "a.vxh");
  return folder.read("a.vxh");
}

Grid loaded(std::string_view bytes, Backend on = backend()) {
  const ScratchFolder folder;
  folder.write("file", bytes);
  return io::read_voxels(folder.path() / "file", {.backend = on});
}

}  // namespace

TEST_CASE("A .vxh file loads on either back end as it was saved", "[io]") {
  const GridSettings settings{.space = {0.25, {1e6, -0.1, 3}},
                              .mode = GENERATE(Mode::conservative, Mode::thin, Mode::solid, Mode::filled),
                              .channels = GENERATE(Channels{}, kAllChannels),
                              .load_factor = GENERATE(0.25, 0.99),
                              .backend = backend()};
  const io::Mesh mesh = transformed(torus_mesh(6, 3, 12), slanted(0.4));
  Grid grid(settings);
  CHECK(statistics(loaded(saved(grid))).voxels == 0);
  Voxelizer().build(grid, mesh.view(), Transform::translation({1e6, 0, 0}));
  const std::string file = saved(grid);
  for (const Backend on : {Backend::cpu, backend()}) {
    Grid back = loaded(file, on);
    CHECK(back.backend() == on);
    CHECK(back.space() == settings.space);
    CHECK(back.mode() == settings.mode);
    CHECK(digest_of(back) == digest_of(grid));
    if (settings.channels.index) CHECK((read_attributes(back) == read_attributes(grid)));
    Voxelizer().build(back, mesh.view(), Transform::translation({1e6, 0, 0}));
    CHECK((saved(back) == file));
  }
}

TEST_CASE("A .vxh file of version 1 opens whole", "[io]") {
  // A box from (-1, 0, 2) to (7, 8, 9), as a solid, painted (10, 20, 30).
  const Grid grid = io::read_voxels(VOXHOOD_FIXTURES "/version1.vxh", {.backend = backend()});
  CHECK(grid.space() == GridSpace{0.5, {-1, 0, 1}});
  CHECK(grid.mode() == Mode::solid);
  CHECK((voxels_of(grid) == voxels_between({0, 0, 2}, {15, 15, 15})));
  const Attributes attributes = read_attributes(grid);
  const std::uint32_t index = index_voxels(grid, std::vector<Int3>{{5, 0, 7}}).at(0);
  CHECK(attributes.voxels.at(index) == Int3{5, 0, 7});
  CHECK(attributes.instance_ids.at(index) == 0);
  CHECK(attributes.triangle_ids.at(index) < 12);
  CHECK(attributes.normals.at(index) == Float3{0, -1, 0});
  CHECK(attributes.colors.at(index) == Color{10, 20, 30, 255});
}

TEST_CASE("A plain solid and a surface of version 1 open whole", "[io]") {
  const Grid solid = io::read_voxels(VOXHOOD_FIXTURES "/version1-solid.vxh", {.backend = backend()});
  CHECK((voxels_of(solid) == voxels_between({0, 0, 0}, {16, 16, 16})));
  const Grid surface = io::read_voxels(VOXHOOD_FIXTURES "/version1-surface.vxh", {.backend = backend()});
  // A red triangle with the corners (0, 0), (5, 0) and (0, 1).
  CHECK(statistics(surface).max_voxel == Int3{5, 1, 0});
  CHECK((read_attributes(surface).colors == std::vector<Color>(7, {255, 0, 0, 255})));
}

TEST_CASE("A .vxh file of version 2 opens whole", "[io]") {
  // The solid of version1.vxh, with a layer that holds each voxel's x, and one of three bytes.
  const Grid grid = io::read_voxels(VOXHOOD_FIXTURES "/version2-layers.vxh", {.backend = backend()});
  const Grid first = io::read_voxels(VOXHOOD_FIXTURES "/version1.vxh", {.backend = backend()});
  CHECK(grid.space() == first.space());
  CHECK(digest_of(grid) == digest_of(first));
  CHECK((read_attributes(grid) == read_attributes(first)));
  CHECK(gather_layer<float>(grid, "x", std::vector<Int3>{{5, 0, 7}, {99, 0, 0}}) ==
        std::vector<float>{5, -1});
  CHECK(grid.layers().at(5).on_rebuild == OnRebuild::keep);
  require_layer<std::array<std::uint8_t, 3>>(grid, "bytes", {}, {1, 2, 3});
}

TEST_CASE("Chunks that another program appends are read, passed over or refused", "[io]") {
  const std::string file = saved(
      grid_of(std::vector<Int3>{{0, 0, 0}, {1, 0, 0}}, unit_settings(Mode::conservative, {.index = true})));
  const std::string values = little_endian(-1.0F, 0U, 0U, 0U, 2.5F, 3.5F);
  const std::string heat = layer_chunk("heat", ScalarType::float32, values);
  const Grid grid = loaded(with_chunk(with_chunk(file, chunk_of("note", "made elsewhere")), heat));
  CHECK(gather_layer<float>(grid, "heat", voxels_between({0, 0, 0}, {2, 0, 0})) ==
        std::vector<float>{2.5, 3.5, -1});
  CHECK((saved(grid) == with_chunk(file, heat)));

  CHECK_THROWS_WITH(loaded(with_chunk(file, chunk_of("DIST", ""))), says("needs a later release"));
  CHECK_THROWS_WITH(loaded(with_chunk(with_chunk(file, heat), heat)), says("repeats the layer \"heat\""));
  CHECK_THROWS_WITH(loaded(with_chunk(file, layer_chunk("heat", ScalarType::float64, values))),
                    says("an element for each index"));
  CHECK_THROWS_WITH(loaded(with_chunk(file, layer_chunk("colors", ScalarType::float32, values))),
                    says("built in"));
  CHECK_THROWS_WITH(loaded(with_chunk(file, layer_chunk("a\tb", ScalarType::float32, values))),
                    says("printable ASCII"));
}

TEST_CASE("A .vxh file that is cut short or altered is refused", "[io]") {
  const std::string file =
      saved(grid_of(random_voxels(6, 5, 1), unit_settings(Mode::conservative, {.voxels = true})));
  const std::size_t name = file.find("voxels");
  for (std::size_t offset = 0; offset < file.size(); ++offset) {
    CAPTURE(offset);
    REQUIRE_THROWS_AS(loaded(file.substr(0, offset), Backend::cpu), Error);
    std::string altered = file;
    altered[offset] = static_cast<char>(altered[offset] ^ 1 << offset % 8);
    REQUIRE_THROWS_AS(loaded(altered, Backend::cpu), Error);
    // A table that is not sound could send a query out of bounds. Other settings and names make valid files.
    const bool is_setting = offset >= 48 && offset < 96;
    const bool is_name = offset >= name && offset < name + 7;
    if (!is_setting && !is_name && offset != name - 16 && offset < file.size() - 4) {
      REQUIRE_THROWS_AS(loaded(with_good_checksum(altered), Backend::cpu), Error);
    }
  }
  CHECK_THROWS_WITH(loaded(file + "x"), says("the header claims " + std::to_string(file.size())));
  CHECK_THROWS_WITH(loaded(std::string(file).replace(8, 1, "\3")), says("version 3"));
  CHECK_THROWS_WITH(loaded(std::string(file).replace(70, 1, "?")), says("checksum"));
  CHECK_THROWS_WITH(loaded("v 0 0 0\n"), says("holds a mesh"));
}

}  // namespace voxhood::test
