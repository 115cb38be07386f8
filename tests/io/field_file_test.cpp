#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/vxh_bytes.hpp"

namespace voxhood::test {
namespace {

constexpr const char* kFieldFixture = VOXHOOD_FIXTURES "/version2-field.vxh";

std::string saved_field(const DistanceField& field) {
  const ScratchFolder folder;
  io::write_field(field, folder.path() / "a.VXH");
  return folder.read("a.VXH");
}

DistanceField loaded_field(std::string_view bytes, Backend on = backend()) {
  const ScratchFolder folder;
  folder.write("file", bytes);
  return io::read_field(folder.path() / "file", {.backend = on});
}

std::vector<std::int16_t> stored_distances(const DistanceField& field) {
  return read_layer<std::int16_t>(field.bricks(), "distances");
}

/// A few bricks, so that each byte of its file can be tried.
DistanceField speck_field(FieldChannels channels = {}) {
  return distance_field(box_mesh({{1.4, 1.4, 1.4}, {2.4, 2.4, 2.4}}).view(),
                        {.band = 2, .channels = channels, .backend = backend()});
}

/// A grid's file with a field's chunk in it.
std::string passed_off_as_field(const Grid& grid) {
  const ScratchFolder folder;
  io::write_voxels(grid, folder.path() / "a.vxh");
  std::string file = folder.read("a.vxh");
  return with_chunk(file.insert(file.find("TABL"), chunk_of("BAND", little_endian(3.0, 2.0, 1U, 0U))), "");
}

}  // namespace

TEST_CASE("A field's file loads on either back end as it was saved", "[io]") {
  const bool is_plain = GENERATE(true, false);
  const FieldSettings settings{
      .space = {0.25, {1e6, -0.1, 3}},
      .band = is_plain ? 2 : 4.5,
      .encloses = GENERATE(true, false),
      .sheet_thickness = 2.5,
      .channels = GENERATE(FieldChannels{}, FieldChannels{.colors = true}, FieldChannels{true, true, true}),
      .load_factor = is_plain ? 0.25 : 0.99,
      .backend = backend()};
  io::Mesh mesh = transformed(torus_mesh(6, 3, 12), slanted(0.4, 1, {1e6, 0, 0}));
  mesh.colors.assign(mesh.vertices.size(), {10, 20, 30, 255});
  DistanceField field(settings);
  CHECK(statistics(loaded_field(saved_field(field)).bricks()).voxels == 0);
  FieldBuilder().build(field, mesh.view());
  const std::string file = saved_field(field);
  for (const Backend on : {Backend::cpu, backend()}) {
    DistanceField back = loaded_field(file, on);
    CHECK(back.backend() == on);
    CHECK(back.space() == settings.space);
    CHECK(back.band() == settings.band);
    CHECK(back.settings().encloses == settings.encloses);
    CHECK(back.settings().sheet_thickness == settings.sheet_thickness);
    CHECK(back.settings().channels == settings.channels);
    CHECK(digest_of(back.bricks()) == digest_of(field.bricks()));
    CHECK((stored_distances(back) == stored_distances(field)));
    CHECK((read_attributes(back.bricks()) == read_attributes(field.bricks())));
    CHECK((extract_mesh(back).indices == extract_mesh(field).indices));
    FieldBuilder().build(back, mesh.view());
    CHECK((saved_field(back) == file));
  }
}

TEST_CASE("A field's file of version 2 opens whole", "[io]") {
  // A box from (0, 1, 2) to (2, 3, 4), painted (10, 20, 30).
  const DistanceField field = io::read_field(kFieldFixture, {.backend = backend()});
  CHECK(field.space() == GridSpace{0.5, {-1, 0, 1}});
  CHECK(field.band() == 2);
  CHECK(field.settings().sheet_thickness == 1.75);
  const std::vector<FieldSample> samples = sample(field, std::vector<Double3>{{2.2, 2, 3}, {1, 1.1, 3}});
  CHECK(std::abs(samples[0].distance - 0.2) < 1e-3);
  CHECK(std::abs(samples[1].distance + 0.1) < 1e-3);
  const FieldHit hit = cast_rays(field, std::vector<Ray>{{{1, 2, 9}, {0, 0, -1}}}).at(0);
  CHECK(std::abs(hit.distance - 5) < 1e-3);
  CHECK(read_attributes(field.bricks()).colors.at(hit.index) == Color{10, 20, 30, 255});
}

TEST_CASE("Each reader names what a file holds instead", "[io]") {
  const io::ReadSettings settings{.backend = backend()};
  CHECK(std::holds_alternative<DistanceField>(io::read_any(kFieldFixture, settings)));
  CHECK(std::holds_alternative<Grid>(io::read_any(VOXHOOD_FIXTURES "/version1.vxh", settings)));
  CHECK_THROWS_WITH(io::read(kFieldFixture, settings),
                    says("version2-field.vxh: it holds a distance field") && says("read_field"));
  CHECK_THROWS_WITH(io::read_voxels(kFieldFixture, settings), says("read_field"));
  CHECK_THROWS_WITH(io::read_mesh(kFieldFixture, settings), says("read_field"));
  CHECK_THROWS_WITH(io::read_field(VOXHOOD_FIXTURES "/version2-layers.vxh", settings), says("holds voxels"));
  CHECK_THROWS_WITH(loaded_field("v 0 0 0\n"), says("holds a mesh"));
}

TEST_CASE("A field that cannot be written leaves the old file", "[io]") {
  const ScratchFolder folder;
  folder.write("a.vxh", "old");
  DistanceField field({.capacity = 1, .backend = backend()});
  CHECK_THROWS_WITH(io::write_field(field, folder.path() / "a.ply"), says("only as .vxh"));
  const io::Mesh mesh = box_mesh({{}, {40, 40, 40}});
  FieldBuilder builder;
  builder.build_async(field, mesh.view());
  CHECK_THROWS_WITH(io::write_field(field, folder.path() / "a.vxh"), says("last build failed"));
  CHECK(folder.read("a.vxh") == "old");
}

TEST_CASE("A field's file that is cut short or altered is refused", "[io]") {
  const std::string file = saved_field(speck_field());
  const std::size_t table = file.find("TABL");
  const std::size_t first_distance = file.find("distances") + 96;
  for (std::size_t offset = 0; offset < file.size() - 4; ++offset) {
    CAPTURE(offset);
    REQUIRE_THROWS_AS(loaded_field(file.substr(0, offset), Backend::cpu), Error);
    std::string altered = file;
    altered[offset] = static_cast<char>(altered[offset] ^ 1 << offset % 8);
    REQUIRE_THROWS_AS(loaded_field(altered, Backend::cpu), Error);
    if (offset >= table && offset < first_distance) {
      REQUIRE_THROWS_AS(loaded_field(with_good_checksum(altered), Backend::cpu), Error);
    }
  }
}

TEST_CASE("A file whose distances fit no surface is safe to use", "[io][property]") {
  std::mt19937 random(1);
  for (std::size_t round = 0; round < cases(6); ++round) {
    CAPTURE(round);
    // Lone bricks and full cells, in the middle of the range and at both of its ends.
    const std::int32_t start = std::array{-8, -kCoordinateLimit, kCoordinateLimit - 24}.at(round % 3);
    const auto corner = [&](std::uint32_t first_brick) {
      const auto any = [&] { return start + 4 * static_cast<double>(first_brick + random() % 3); };
      return Double3{any(), any(), any()};
    };
    const Double3 low = corner(0);
    const Double3 high = corner(4);
    const Double3 lone = corner(0);
    const auto block = [](Double3 from, Double3 to) {
      return box_mesh({{from.x + 0.1, from.y + 0.1, from.z + 0.1}, {to.x - 0.1, to.y - 0.1, to.z - 0.1}});
    };
    const io::Mesh blocks = joined(block(low, high), block(lone, {lone.x + 4, lone.y + 4, lone.z + 4}));
    Grid grid = voxelize(blocks.view(), unit_settings(Mode::solid, {.index = true}));
    grid.add_layer<std::int16_t>("distances", 32767);
    std::vector noise = read_layer<std::int16_t>(grid, "distances");
    for (std::int16_t& distance : noise) distance = static_cast<std::int16_t>(random() | 1U);
    write_layer(grid, "distances", noise);
    const DistanceField field = loaded_field(passed_off_as_field(grid));

    const ExtractedMesh surface = extract_mesh(field);
    REQUIRE(!surface.indices.empty());
    CHECK(std::ranges::max(surface.indices) < surface.vertices.size());
    CHECK(std::ranges::all_of(closest_points(field, surface.vertices), [&](const FieldHit& hit) {
      return hit.index == kNoIndex || hit.index < noise.size();
    }));
    DistanceField moved(field.settings());
    CHECK_NOTHROW(FieldBuilder().build(moved, FieldOffset{field, 1}));
    CHECK_NOTHROW(FieldBuilder().build(moved, FieldRedistance{field}));
  }
}

TEST_CASE("A forged field's settings and distances must be in range", "[io]") {
  const std::string file = saved_field(speck_field());
  const auto forged = [&](std::size_t offset, const std::string& bytes) {
    return loaded_field(with_good_checksum(std::string(file).replace(offset, bytes.size(), bytes)));
  };
  const std::size_t grid = file.find("GRID") + 16;
  const std::size_t band = file.find("BAND") + 16;
  CHECK(forged(band, little_endian(32.0)).band() == 32);
  for (const double wrong : {1.9, 33.0, std::nan("")}) {
    CHECK_THROWS_WITH(forged(band, little_endian(wrong)), says("the band is"));
  }
  CHECK_THROWS_WITH(forged(band + 8, little_endian(-1.0)), says("sheet thickness"));
  CHECK_THROWS_WITH(forged(band + 16, little_endian(2U)), says("unknown flags"));
  CHECK_THROWS_WITH(forged(band + 20, little_endian(1U)), says("unknown flags"));
  CHECK_THROWS_WITH(forged(band - 8, little_endian(std::uint64_t{32})), says("wrong size"));
  CHECK_THROWS_WITH(forged(grid, little_endian(3U)), says("mode solid"));
  CHECK_THROWS_WITH(forged(grid + 8, little_endian(0.0)), says("voxel size"));
  CHECK_THROWS_WITH(forged(file.size() - 6, little_endian(std::int16_t{-32768})), says("out of range"));
  CHECK_THROWS_WITH(loaded_field(with_chunk(file, file.substr(band - 16, 48))), says("out of place"));
}

TEST_CASE("A grid cannot pass for a field", "[io]") {
  const DistanceField field = speck_field({.colors = true});
  const auto bricks = [&] { return field.bricks().copy_to(field.memory()); };
  CHECK((stored_distances(loaded_field(passed_off_as_field(bricks()))) == stored_distances(field)));

  Grid more = bricks();
  more.add_layer<float>("heat");
  CHECK_THROWS_WITH(loaded_field(passed_off_as_field(more)), says("layers are not a field's"));
  Grid other = bricks();
  other.remove_layer("distances");
  CHECK_THROWS_WITH(loaded_field(passed_off_as_field(other)), says("layers are not a field's"));
  other.add_layer<std::int8_t>("distances");
  CHECK_THROWS_WITH(loaded_field(passed_off_as_field(other)), says("layers are not a field's"));

  Grid solid = voxelize(box_mesh({{}, {6, 6, 6}}).view(), unit_settings(Mode::solid));
  CHECK_THROWS_WITH(loaded_field(passed_off_as_field(solid)), says("an index"));
  solid.add_layer<std::int16_t>("distances", 32767);
  CHECK_THROWS_WITH(loaded_field(passed_off_as_field(solid)), says("lacks some of its voxels"));
}

}  // namespace voxhood::test
