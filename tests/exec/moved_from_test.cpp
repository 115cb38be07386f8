#include "support/catch.hpp"
#include "support/grids.hpp"
#include "voxhood/baselines/sorted_array.hpp"
#include "voxhood/baselines/voxel_table.hpp"
#include "voxhood/map.hpp"

// NOLINTBEGIN(bugprone-use-after-move,clang-analyzer-cplusplus.Move): that is what these tests do.
namespace voxhood::test {
namespace {

/// Each use must throw while the owner is moved from, and work once it has been assigned to.
template <class Owner, class... Uses>
void check_refused_while_moved_from(Owner owner, Uses... uses) {
  Owner keeper = std::move(owner);
  const auto check_refused = [&](auto use) { CHECK_THROWS_WITH(use(owner), says("has been moved from")); };
  (check_refused(uses), ...);
  owner = std::move(keeper);
  (static_cast<void>(uses(owner)), ...);
}

}  // namespace

TEST_CASE("A grid that was moved from is refused wherever it is used", "[memory]") {
  const std::vector<Int3> voxels{{1, 2, 3}};
  const std::vector<Ray> rays{{{0, 0, 0}, {1, 0, 0}}};
  Grid other = grid_of(voxels);
  check_refused_while_moved_from(
      grid_of(voxels), [](Grid& grid) { return grid.view(); }, [](Grid& grid) { return grid.status(); },
      [](Grid& grid) { grid.reserve(1); },
      [](Grid& grid) { return grid.copy_to(default_memory(Backend::cpu)); },
      [](Grid& grid) { return grid.layers(); }, [](Grid& grid) { grid.add_layer<int>("id"); },
      [](Grid& grid) { return read_layer<int>(grid, "id"); },
      [](Grid& grid) { return read_attributes(grid); }, [](Grid& grid) { return statistics(grid); },
      [](Grid& grid) { return list_voxels(grid); }, [&](Grid& grid) { return contains_voxels(grid, voxels); },
      [&](Grid& grid) { return cast_rays(grid, rays); },
      [&](Grid& grid) { return count_shared_voxels(other, grid); },
      [&](Grid& grid) { Voxelizer().build_voxels(grid, voxels); },
      [&](Grid& grid) { Voxelizer().build(grid, dots_mesh(voxels).view()); },
      [&](Grid& grid) { Editor().carve(grid, voxels); }, [&](Grid& grid) { Editor().add(other, grid); },
      [&](Grid& grid) { Editor().build(other, Dilation{grid}); });
}

TEST_CASE("So is every other owner of contents", "[memory]") {
  const std::vector<Double3> points{{1, 2, 3}};
  const std::vector<std::uint32_t> keys{5};
  const io::Mesh box = box_mesh({{0, 0, 0}, {2, 2, 2}});
  const std::vector<MeshView> meshes{box.view()};
  const auto new_scene = [&] { return Scene(meshes, std::vector<Instance>(1), default_memory(backend())); };
  Grid grid = voxelize(box.view(), unit_settings());

  check_refused_while_moved_from(
      new_scene(), [&](Scene& scene) { scene.rebind(meshes); },
      [&](Scene& scene) { Voxelizer().build(grid, scene); },
      [](Scene& scene) { TriangleIndex({.backend = backend()}).build(scene); });
  check_refused_while_moved_from(
      TriangleIndex({.backend = backend()}), [&](TriangleIndex& index) { index.build(box.view()); },
      [&](TriangleIndex& index) { index.build_step_async(box.view(), box.vertices); },
      [](TriangleIndex& index) { return index.status(); }, [](TriangleIndex& index) { index.reserve({}); },
      [](TriangleIndex& index) { return index.view(); },
      [&](TriangleIndex& index) { return closest_points(index, points); },
      [](TriangleIndex& index) { return TrianglePairFinder().intersections(index); },
      [](TriangleIndex& index) { return TrianglePairFinder().safe_step(index); });
  check_refused_while_moved_from(
      PairTracker(unit_settings()), [&](PairTracker& tracker) { tracker.update(new_scene()); },
      [](PairTracker& tracker) { return tracker.read(); });
  check_refused_while_moved_from(
      NeighborSearch({.backend = backend()}), [&](NeighborSearch& search) { search.build(points); },
      [&](NeighborSearch& search) { return find_neighbors(search, points); });
  check_refused_while_moved_from(
      AgingGrid(unit_settings(), 2), [&](AgingGrid& map) { map.add_frame(points); },
      [](AgingGrid& map) { return &map.grid(); });
  check_refused_while_moved_from(
      Map<std::uint32_t, std::uint32_t>({.backend = Backend::cpu}),
      [&](auto& map) { map.insert(keys, keys); }, [&](auto& map) { return map.find(keys); },
      [](auto& map) { return map.view(); });
  check_refused_while_moved_from(
      baselines::Table<std::uint32_t>({.backend = backend()}), [&](auto& table) { table.build(keys, keys); },
      [](auto& table) { return table.view(); });
  check_refused_while_moved_from(
      baselines::SortedArray<std::uint32_t>(baselines::Search::bisection, default_memory(backend())),
      [&](auto& array) { array.build(keys, keys); }, [](auto& array) { return array.view(); });
  check_refused_while_moved_from(
      baselines::VoxelTable(grid, baselines::Cells::bricks, {.backend = backend()}),
      [](baselines::VoxelTable& table) { return table.bytes(); });
  check_refused_while_moved_from(
      distance_field(box.view(), {.backend = backend()}), [](DistanceField& field) { return field.view(); },
      [&](DistanceField& field) { FieldBuilder().build(field, box.view()); },
      [&](DistanceField& field) { FieldBuilder().build_async(field, grid); },
      [&](DistanceField& field) { return sample(field, points); },
      [](DistanceField& field) { return extract_mesh(field); },
      [](DistanceField& field) { return field.copy_to(default_memory(Backend::cpu)); },
      [](DistanceField& field) {
        DistanceField result({.backend = backend()});
        FieldBuilder().build(result, FieldOffset{field, 1});
      });
  check_refused_while_moved_from(io::Model(box), [](io::Model& model) { return model.merged(); });
}

TEST_CASE("Owners of mere scratch memory are as new once moved from", "[memory]") {
  const std::vector<Int3> voxels{{1, 2, 3}, {4, 5, 6}};
  Grid grid(unit_settings());
  std::pair<Voxelizer, Editor> tools;
  for (int round = 0; round < 2; ++round) {
    tools.first.build_voxels(grid, voxels);
    tools.second.carve(grid, std::span(voxels).first(1));
    CHECK(voxels_of(grid) == std::vector<Int3>{{4, 5, 6}});
    const std::pair<Voxelizer, Editor> taken = std::move(tools);
  }
}

TEST_CASE("So is a finder of triangle pairs", "[memory]") {
  const io::Mesh twice{std::vector<Double3>(6), {0, 1, 2, 3, 4, 5}};
  TriangleIndex index({.backend = backend()});
  index.build(twice.view());
  TrianglePairFinder finder;
  for (int round = 0; round < 2; ++round) {
    CHECK(finder.scratch_bytes() == 0);
    CHECK(finder.intersections(index) == std::vector<TrianglePair>{{{0, 0}, {0, 1}}});
    const TrianglePairFinder taken = std::move(finder);
  }
}

}  // namespace voxhood::test
// NOLINTEND(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
