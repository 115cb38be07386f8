// Layers through edits, operations, copies, files and rebuilds.
#include "support/layers.hpp"
#include "support/scratch_folder.hpp"

namespace voxhood::test {
namespace {

/// Sizes that are copied bytewise, by words, and in more than one launch.
using Odd = std::array<std::uint8_t, 19>;
using Wide = std::array<std::uint32_t, 41>;

constexpr std::uint32_t kWordFill = 0xf111;
constexpr Odd kOddFill{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19};
constexpr Wide kWideFill{5, 6, 7, 8, 9};

/// What a grid's three layers held when they were written.
struct WrittenLayers {
  LayerModel<std::uint32_t> words;
  LayerModel<Odd> odd;
  LayerModel<Wide> wide;
};

WrittenLayers rewrite_layers(Grid& grid, std::uint32_t salt) {
  return {write_values<std::uint32_t>(grid, "word", salt), write_values<Odd>(grid, "odd", salt),
          write_values<Wide>(grid, "wide", salt)};
}

WrittenLayers add_written_layers(Grid& grid, std::uint32_t salt, OnRebuild on_rebuild = OnRebuild::reset) {
  grid.add_layer("word", kWordFill, on_rebuild);
  grid.add_layer("odd", kOddFill, on_rebuild);
  grid.add_layer("wide", kWideFill, on_rebuild);
  return rewrite_layers(grid, salt);
}

void require_layers(const Grid& grid, const WrittenLayers& first, const WrittenLayers& second = {}) {
  require_layer(grid, "word", {first.words, second.words}, kWordFill);
  require_layer(grid, "odd", {first.odd, second.odd}, kOddFill);
  require_layer(grid, "wide", {first.wide, second.wide}, kWideFill);
}

Grid small_ring(Mode mode, double shift = 0, Channels channels = {}) {
  return voxelize(torus_mesh(9, 5, 10).view(), unit_settings(mode, channels), slanted(0.5, 1, {shift, 0, 0}));
}

}  // namespace

TEST_CASE("Edits keep the values of the voxels that stay, and give new ones the fill value", "[layers]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::solid, Mode::filled);
  Grid grid = small_ring(mode, 0, {.colors = GENERATE(false, true)});
  WrittenLayers written = add_written_layers(grid, 0);
  Editor editor;
  std::mt19937 random(5);
  std::uniform_real_distribution place(-14.0, 14.0);
  for (std::uint32_t edit = 1; edit <= 12; ++edit) {
    const Sphere ball{{place(random), place(random), place(random) / 3}, 1.0 + edit % 6};
    if (edit % 2 == 0) {
      editor.add(grid, ball);
    } else {
      editor.carve(grid, ball);
    }
    require_layers(grid, written);
    written = rewrite_layers(grid, edit);
    if (edit % 5 != 0) continue;
    editor.repack(grid);
    require_layers(grid, written);
  }
}

TEST_CASE("A grid that is added as a brush brings its values for the new voxels", "[layers]") {
  Grid grid = small_ring(Mode::conservative);
  Grid brush = small_ring(Mode::conservative, 3);
  const WrittenLayers own = add_written_layers(grid, 1);
  const WrittenLayers brought = add_written_layers(brush, 2);
  Editor().add(grid, brush);
  require_layers(grid, own, brought);
}

TEST_CASE("Operations give their result the operands' layers", "[layers]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::filled);
  Grid a = small_ring(mode);
  Grid b = small_ring(mode, 3);
  const WrittenLayers in_a = add_written_layers(a, 1);
  const WrittenLayers in_b = add_written_layers(b, 2);
  b.add_layer<std::uint8_t>("only b", 3);
  const LayerModel<std::uint8_t> only_b = write_values<std::uint8_t>(b, "only b");
  const auto result_of = [&](const Operation& operation) {
    Grid result(unit_settings(mode));
    Editor().build(result, operation);
    return result;
  };

  for (const Operation& operation : {Operation(Union{a, b}), Operation(Intersection{a, b})}) {
    const Grid result = result_of(operation);
    require_layers(result, in_a, in_b);
    require_layer<std::uint8_t>(result, "only b", {only_b}, 3);
  }
  const Grid difference = result_of(Difference{a, b});
  require_layers(difference, in_a);
  CHECK(!difference.has_layer("only b"));
  std::vector<std::uint8_t> flags(in_a.words.size());
  for (std::size_t index = 0; index < flags.size(); index += 3) flags[index] = 1;
  require_layers(result_of(Selection{a, flags}), in_a);
}

TEST_CASE("A dilation and a coarsening take values from the voxels that they come from", "[layers]") {
  Grid grid = grid_of(std::vector<Int3>{{0, 0, 0}, {9, 9, 9}});
  grid.add_layer<std::uint32_t>("word");
  const LayerModel<std::uint32_t> written = write_values<std::uint32_t>(grid, "word");
  Grid dilated(unit_settings());
  Editor().build(dilated, Dilation{grid, Adjacency::corners});
  for (const auto& [voxel, value] : layer_model_of<std::uint32_t>(dilated, "word")) {
    REQUIRE(value == written.at(voxel.x < 5 ? Int3{0, 0, 0} : Int3{9, 9, 9}));
  }
  Grid coarse({.space = {.voxel_size = 2}, .backend = backend()});
  Editor().build(coarse, Coarsening{grid});
  CHECK(layer_model_of<std::uint32_t>(coarse, "word").at({4, 4, 4}) == written.at({9, 9, 9}));
}

TEST_CASE("Layers of one name and two types are refused before anything changes", "[layers]") {
  Grid a = small_ring(Mode::thin);
  Grid b = small_ring(Mode::thin, 2);
  a.add_layer<float>("first");
  a.add_layer<float>("heat");
  b.add_layer<double>("heat");
  Grid result(unit_settings());
  CHECK_THROWS_WITH(Editor().build(result, Union{a, b}), says("\"heat\" holds"));
  CHECK(result.layers().empty());
  const std::uint64_t digest = digest_of(a);
  CHECK_THROWS_WITH(Editor().add(a, b), says("\"heat\" holds"));
  CHECK(digest_of(a) == digest);
}

TEST_CASE("Copies, growth and files keep layers, also those of an edited grid", "[layers]") {
  Grid grid = small_ring(GENERATE(Mode::thin, Mode::solid), 0, {.voxels = true, .normals = true});
  const WrittenLayers written = add_written_layers(grid, 1, OnRebuild::keep);
  if (GENERATE(false, true)) Editor().carve(grid, Sphere{{9, 0, 0}, 4});
  const std::vector<Int3> voxels = voxels_of(grid);
  const ScratchFolder folder;
  io::write_voxels(grid, folder.path() / "a.vxh");
  const Grid read = io::read_voxels(folder.path() / "a.vxh", {.backend = backend()});
  const Grid copy = grid.copy_to(default_memory(Backend::cpu)).copy_to(grid.memory());
  grid.reserve(3 * grid.capacity());
  for (const Grid* const survivor : {&read, &copy, &std::as_const(grid)}) {
    CHECK((survivor->layers() == grid.layers()));
    CHECK((voxels_of(*survivor) == voxels));
    require_layers(*survivor, written);
  }
}

TEST_CASE("A rebuild resets a layer, or keeps it for the voxels that stay", "[layers]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::solid);
  const OnRebuild on_rebuild = GENERATE(OnRebuild::reset, OnRebuild::keep);
  const io::Mesh mesh = torus_mesh(9, 5, 10);
  Grid grid = small_ring(mode);
  WrittenLayers written = add_written_layers(grid, 0, on_rebuild);
  Voxelizer voxelizer;
  for (std::uint32_t frame = 1; frame <= 4; ++frame) {
    if (frame == 2) {
      Editor().carve(grid, Sphere{{9, 0, 0}, 4});
      written = rewrite_layers(grid, 99);
    }
    voxelizer.build(grid, mesh.view(), slanted(0.5, 1, {0.4 * frame, 0, 0}));
    require_layers(grid, on_rebuild == OnRebuild::keep ? written : WrittenLayers{});
    written = rewrite_layers(grid, frame);
  }
}

TEST_CASE("A kept layer outlasts builds that overflow", "[layers]") {
  const std::vector<Int3> few = random_voxels(50, 4, 1);
  std::vector<Int3> many = random_voxels(5000, 60, 2);
  many.insert(many.end(), few.begin(), few.end());
  Grid grid({.capacity = 30, .backend = backend()});
  Voxelizer voxelizer;
  voxelizer.build_voxels(grid, few);
  const WrittenLayers written = add_written_layers(grid, 1, OnRebuild::keep);
  if (GENERATE(false, true)) {
    const Buffer<Int3> resident(many, grid.memory());
    voxelizer.build_voxels_async(grid, resident);
    voxelizer.build_voxels_async(grid, resident);
    REQUIRE(grid.status().overflowed);
  }
  voxelizer.build_voxels(grid, many);
  require_layers(grid, written);
}

}  // namespace voxhood::test
