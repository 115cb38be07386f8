#include "support/voxel_model.hpp"

namespace voxhood::test {
namespace {

/// Its voxels have the id `number`, but deep in a solid. 0 is a shell, 1 a solid, and 2 a solid with full
/// cells at its surface.
Grid operand(std::uint32_t number, Channels channels) {
  const io::Mesh mesh = number == 2 ? box_mesh({{-16, 0, -16}, {16, 19, 0}})
                                    : transformed(torus_mesh(11, 7, 8), slanted(number + 0.3));
  Grid grid(unit_settings(number == 0 ? Mode::conservative : Mode::solid, channels));
  Voxelizer().build(grid,
                    Scene(std::vector{mesh.view()}, std::vector<Instance>{{.id = number}}, grid.memory()));
  return grid;
}

Grid result_of(const Operation& operation, GridSettings settings) {
  settings.capacity = 0;
  Grid result(settings);
  Editor().build(result, operation);
  return result;
}

std::vector<Int3> neighbors_of(Int3 voxel, Adjacency adjacency) {
  const std::array faces = face_neighbors(voxel);
  if (adjacency == Adjacency::faces) return {faces.begin(), faces.end()};
  return voxels_between({voxel.x - 1, voxel.y - 1, voxel.z - 1}, {voxel.x + 1, voxel.y + 1, voxel.z + 1});
}

}  // namespace

TEST_CASE("Union, intersection and difference agree with sets", "[edit]") {
  const Channels channels{.instance_ids = GENERATE(false, true)};
  const std::uint32_t number = GENERATE(0U, 1U, 2U);
  const Grid a = operand(number, channels);
  const Grid b = operand((number + 1) % 3, channels);
  const VoxelModel first = model_of(a);
  const VoxelModel second = model_of(b);
  VoxelModel either = second;
  VoxelModel both;
  VoxelModel only_first;
  for (const auto& [voxel, id] : first) {
    either[voxel] = id;
    (second.contains(voxel) ? both : only_first)[voxel] = id;
  }
  for (const Mode mode : {Mode::conservative, Mode::solid}) {
    CAPTURE(channels.instance_ids, number, mode);
    const GridSettings settings = unit_settings(mode, channels);
    require_voxels(result_of(Union{a, b}, settings), voxels_of(either));
    require_voxels(result_of(Intersection{b, a}, settings), voxels_of(both));
    CHECK((model_of(result_of(Difference{a, b}, settings)) == only_first));
    require_voxels(result_of(Difference{a, a}, settings), {});
    if (number == 0) CHECK((model_of(result_of(Union{a, b}, settings)) == either));

    Grid edited = a.copy_to(a.memory());
    Editor().add(edited, b);
    require_voxels(edited, voxels_of(either));
    Editor().carve(edited, b);
    require_voxels(edited, voxels_of(only_first));
  }
}

TEST_CASE("Dilation, erosion and coarsening agree with sets", "[edit]") {
  const std::uint32_t number = GENERATE(0U, 1U, 2U);
  const Adjacency adjacency = GENERATE(Adjacency::faces, Adjacency::corners);
  const Channels channels{.instance_ids = number == 0};
  const Grid grid = operand(number, channels);
  const VoxelModel model = model_of(grid);
  VoxelModel dilated = model;
  VoxelModel eroded;
  VoxelModel coarse;
  for (const auto& [voxel, id] : model) {
    const std::vector<Int3> around = neighbors_of(voxel, adjacency);
    for (const Int3& neighbor : around) dilated[neighbor] = id;
    if (std::ranges::all_of(around, [&](Int3 neighbor) { return model.contains(neighbor); })) {
      eroded[voxel] = id;
    }
    coarse[{voxel.x >> 1, voxel.y >> 1, voxel.z >> 1}] = id;
  }
  GridSettings settings = unit_settings(grid.mode(), channels);
  CAPTURE(number, adjacency);
  require_voxels(result_of(Dilation{grid, adjacency}, settings), voxels_of(dilated));
  require_voxels(result_of(Erosion{grid, adjacency}, settings), voxels_of(eroded));
  CHECK((model_of(result_of(Dilation{grid, adjacency}, settings)) == dilated));
  CHECK_THROWS_WITH(result_of(Coarsening{grid}, settings), says("twice the voxel size"));
  settings.space.voxel_size = 2;
  CHECK((model_of(result_of(Coarsening{grid}, settings)) == coarse));
}

TEST_CASE("Operations stay within the coordinate range", "[edit]") {
  constexpr std::int32_t kLast = kCoordinateLimit - 1;
  const Grid ends = grid_of(std::vector<Int3>{{-kCoordinateLimit, kLast, 0}});
  CHECK(voxels_of(result_of(Dilation{ends}, unit_settings())).size() == 5);
  CHECK((voxels_of(result_of(Coarsening{ends}, {.space = {.voxel_size = 2}, .backend = backend()})) ==
         std::vector<Int3>{{-kCoordinateLimit / 2, kLast / 2, 0}}));
}

TEST_CASE("A selection keeps the flagged voxels, and a solid's interior if asked", "[edit]") {
  const Grid grid = operand(2, {.voxels = true});
  const std::vector<Int3> indexed = read_attributes(grid).voxels;
  std::vector<std::uint8_t> flags;
  std::vector<Int3> flagged;
  for (const Int3& voxel : indexed) {
    if (flags.emplace_back(voxel.x > voxel.y) != 0) flagged.push_back(voxel);
  }
  require_voxels(result_of(Selection{grid, flags}, unit_settings()), sorted(flagged));
  CHECK(statistics(result_of(Selection{grid, flags, true}, unit_settings(Mode::solid))).voxels ==
        statistics(grid).voxels - indexed.size() + flagged.size());
  CHECK_THROWS_WITH(result_of(Selection{grid, std::span(flags).first(3)}, unit_settings()), says("3 flags"));
}

TEST_CASE("An enqueued operation reports an overflow, its own or an operand's", "[edit]") {
  Grid grid = operand(0, {});
  Grid small({.capacity = 20, .backend = backend()});
  Editor editor;
  editor.build_async(small, Dilation{grid});
  CHECK(small.status().overflowed);
  Grid roomy({.capacity = 9000, .backend = backend()});
  editor.build_async(roomy, Union{grid, small});
  CHECK(roomy.status().overflowed);
  editor.build_async(roomy, Union{grid, grid});
  CHECK(digest_of(roomy) == digest_of(grid));
  CHECK_THROWS_WITH(editor.build(grid, Union{grid, roomy}), says("another grid"));
}

TEST_CASE("An aging grid forgets what it has not seen for its lifetime", "[edit]") {
  const std::uint32_t lifetime = GENERATE(1U, 3U);
  AgingGrid map({.channels = {.voxels = true}, .capacity = 8, .backend = backend()}, lifetime);
  VoxelModel ages;
  for (std::uint32_t frame = 0; frame < 10; ++frame) {
    std::erase_if(ages, [&](const auto& entry) { return entry.second + 1 >= lifetime; });
    for (auto& [voxel, age] : ages) ++age;
    std::vector<Double3> points;
    for (const Int3& voxel : random_voxels(frame == 4 ? 0 : 900, 8, frame)) {
      points.push_back(GridSpace{}.center_of(voxel));
      ages[voxel] = 0;
    }
    if (frame < 6) {
      map.add_frame(points);
    } else {
      map.reserve(1000);
      const Buffer<Double3> local(points, map.grid().memory());
      map.add_frame_async(local);
      REQUIRE(map.grid().status().ok());
    }
    CHECK_THROWS_WITH(map.add_frame(std::vector<Double3>{{NAN, 0, 0}}), says("not finite"));
    REQUIRE((model_of(map.grid()) == ages));
  }
  CHECK_THROWS_WITH(AgingGrid(unit_settings(), 0), says("lifetime"));
}

}  // namespace voxhood::test
