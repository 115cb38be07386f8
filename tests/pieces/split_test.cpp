#include <set>

#include "grid/sharer_list.hpp"
#include "support/layers.hpp"
#include "support/piece_model.hpp"
#include "support/voxel_model.hpp"

namespace voxhood::test {

TEST_CASE("A piece splits off as the grid that a build of its voxels gives", "[pieces]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::solid);
  Grid grid = rubble(7, {-16, -16, -32}, unit_settings(mode));
  const std::vector<std::vector<Int3>> model = flood_fill(list_voxels(grid), Adjacency::faces);
  PieceFinder finder;
  const auto count = static_cast<std::uint32_t>(finder.find(grid).size());
  // The finder no longer needs the voxels.
  grid = Grid(unit_settings(mode));
  for (const std::uint32_t piece : {0U, 1U, 30U, count - 1}) {
    CAPTURE(mode, piece);
    require_voxels(finder.split(grid, piece), model[piece]);
  }
}

TEST_CASE("Pieces take their layers along, while the grid is carved away", "[pieces]") {
  const Mode mode = GENERATE(Mode::conservative, Mode::solid);
  Grid grid(unit_settings(mode, {.voxels = true, .instance_ids = true}));
  Editor editor;
  for (std::uint32_t id = 0; id < 4; ++id) editor.add(grid, Sphere{{23.0 * id, 0, 0}, 11.0 - 2 * id}, {id});
  using OddValue = std::array<std::uint8_t, 19>;
  grid.add_layer<OddValue>("bytes", {}, OnRebuild::keep);
  const LayerModel<OddValue> values = write_values<OddValue>(grid, "bytes");
  const VoxelModel ids = model_of(grid);
  PieceFinder finder;
  const std::vector<Piece> pieces = finder.find(grid);
  REQUIRE(pieces.size() == 4);
  VoxelModel all_ids;
  LayerModel<OddValue> all_values;
  for (std::uint32_t number = 0; number < 4; ++number) {
    const Grid piece = finder.split(grid, number);
    editor.carve(grid, piece);
    editor.repack(grid);
    CHECK(statistics(piece).voxels == pieces[number].voxels);
    all_ids.merge(model_of(piece));
    all_values.merge(layer_model_of<OddValue>(piece, "bytes"));
  }
  CHECK(statistics(grid).voxels == 0);
  CHECK((all_ids == ids));
  CHECK((all_values == values));
  CHECK(model_of(finder.split(grid, 3)).begin()->second == kNoId);
}

TEST_CASE("A piece keeps the instances that share its voxels", "[pieces]") {
  const io::Mesh box = box_mesh({{}, {6, 6, 6}});
  Grid grid(unit_settings(Mode::conservative, {.instance_ids = true}));
  const std::vector<Instance> instances{{.id = 1},
                                        {.transform = Transform::translation({3, 0, 0}), .id = 2},
                                        {.transform = Transform::translation({40, 0, 0}), .id = 3},
                                        {.transform = Transform::translation({40, 0, 0}), .id = 4}};
  Voxelizer().build(grid, Scene(std::vector{box.view()}, instances, grid.memory()));
  PieceFinder finder;
  REQUIRE(finder.find(grid).size() == 2);
  const auto sharers_of = [](const Grid& of) {
    std::vector<std::tuple<Int3, std::uint32_t, std::uint64_t>> all;
    for (const detail::ListedSharer& sharer :
         detail::list_sharers(of.copy_to(default_memory(Backend::cpu)))) {
      all.emplace_back(sharer.lowest_voxel, sharer.id, sharer.cells);
    }
    return std::set(all.begin(), all.end());
  };
  auto both = sharers_of(finder.split(grid, 0));
  const auto second = sharers_of(finder.split(grid, 1));
  CHECK((!both.empty() && !second.empty()));
  both.insert(second.begin(), second.end());
  CHECK((both == sharers_of(grid)));
}

TEST_CASE("An enqueued split fills a given grid, or says why not", "[pieces]") {
  const GridSettings settings = unit_settings(Mode::solid, {.index = true});
  Grid grid = voxelize(torus_mesh(14, 4, 9).view(), settings);
  grid.add_layer<float>("heat", 20);
  PieceFinder finder;
  finder.find_async(grid);
  Grid result({.mode = Mode::solid, .channels = {.colors = true}, .capacity = 8, .backend = backend()});
  result.add_layer<int>("own", 5);
  finder.split_async(result, grid, 0);
  for (int round = 0; round < 4 && result.status().overflowed; ++round) {
    result.reserve(result.status().needed_capacity);
    finder.split_async(result, grid, 0);
  }
  CHECK(digest_of(result) == digest_of(grid));
  require_layer<float>(result, "heat", {}, 20);
  require_layer<int>(result, "own", {}, 5);
  finder.split_async(result, grid, 1);
  CHECK((result.status().ok() && list_voxels(result).empty()));

  CHECK_THROWS_WITH(finder.split(grid, 1), says("no piece 1"));
  CHECK_THROWS_WITH(finder.split_async(grid, grid, 0), says("another grid"));
  const auto check_refused = [&](const GridSettings& other, const char* difference) {
    Grid unlike(other);
    CHECK_THROWS_WITH(finder.split_async(unlike, grid, 0), says("the result") && says(difference));
    CHECK_THROWS_WITH(finder.split(unlike, 0), says("the grid to split") && says(difference));
  };
  check_refused(unit_settings(Mode::solid), "index");
  check_refused(unit_settings(Mode::thin, {.index = true}), "mode");
  check_refused({.space = {.voxel_size = 2}, .backend = backend()}, "voxel size");
  Grid clashing(settings);
  clashing.add_layer<int>("heat");
  CHECK_THROWS_WITH(finder.split_async(clashing, grid, 0), says("heat"));
}

}  // namespace voxhood::test
