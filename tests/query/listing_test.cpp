#include "support/voxel_model.hpp"

namespace voxhood::test {

TEST_CASE("The voxels in a box are listed, be it small or large", "[edit]") {
  const Grid grid = voxelize(transformed(torus_mesh(20, 12, 9), slanted(0.5)).view(),
                             unit_settings(GENERATE(Mode::thin, Mode::solid)));
  const VoxelBox box =
      GENERATE(VoxelBox{{-3, 9, -7}, {21, 30, 2}}, VoxelBox{{INT32_MIN, -9000, 1}, {17, INT32_MAX, 6}},
               VoxelBox{{1, 0, 0}, {0, 50, 50}});
  std::vector<Int3> expected = voxels_of(grid);
  std::erase_if(expected, [&](Int3 at) {
    return at.x < box.min.x || at.y < box.min.y || at.z < box.min.z || at.x > box.max.x || at.y > box.max.y ||
           at.z > box.max.z;
  });
  CHECK((sorted(list_voxels_in(grid, box)) == expected));
  CHECK(list_voxels_in(Grid(unit_settings()), box).empty());
}

TEST_CASE("Morton order interleaves all bits of the coordinates", "[edit]") {
  std::vector<Int3> voxels = random_voxels(2000, GENERATE(9, 3000, kCoordinateLimit), 4);
  const Grid grid = grid_of(voxels);
  const auto code_of = [](Int3 voxel) {
    std::string bits;
    for (int bit = 21; bit >= 0; --bit) {
      for (const int coordinate : {voxel.z, voxel.y, voxel.x}) {
        bits += ((coordinate + kCoordinateLimit) >> bit & 1) != 0 ? '1' : '0';
      }
    }
    return bits;
  };
  std::ranges::sort(voxels, {}, code_of);
  CHECK((list_in_morton_order(grid).download() == voxels));
}

TEST_CASE("A join pairs the indices of two grids' shared voxels", "[edit]") {
  const GridSettings settings = unit_settings(Mode::conservative, {.voxels = true});
  const Grid a = grid_of(random_voxels(2000, 9, 1), settings);
  Grid b = grid_of(random_voxels(2000, 9, 2), settings);
  Editor().add(b, Sphere{{}, 4});
  const std::vector<Int3> in_a = read_attributes(a).voxels;
  const std::vector<Int3> in_b = read_attributes(b).voxels;
  std::vector<Int3> voxels;
  for (const auto& [voxel, index_a, index_b] : join_attributes(a, b)) {
    REQUIRE((in_a.at(index_a) == voxel && in_b.at(index_b) == voxel));
    voxels.push_back(voxel);
  }
  CHECK((sorted(voxels) == sorted(list_shared_voxels(a, b))));
  CHECK_THROWS_WITH(join_attributes(a, Grid(unit_settings())), says("no index"));
}

TEST_CASE("Voxels are counted for each instance, and their ranges can be written", "[edit]") {
  Grid grid(unit_settings(Mode::conservative, {.instance_ids = true}));
  Editor editor;
  editor.add(grid, Box{{}, {9, 9, 9}}, {.instance_id = 2});
  editor.add(grid, Box{{}, {10, 9, 9}}, {.instance_id = 0});
  editor.add(grid, Box{{}, {11, 9, 9}}, {.instance_id = 3});
  CHECK(count_per_instance(grid, 3) == std::vector<std::uint32_t>{81, 0, 729});
  editor.repack(grid);
  const AttributeRanges ranges = attribute_ranges(grid);
  CHECK(ranges.instance_ids.size() == 891);
  CHECK(ranges.colors.empty());
  if (backend() != Backend::cpu) return;
  std::ranges::replace(ranges.instance_ids, 3U, 1U);
  CHECK(count_per_instance(grid, 3) == std::vector<std::uint32_t>{81, 81, 729});
}

}  // namespace voxhood::test
