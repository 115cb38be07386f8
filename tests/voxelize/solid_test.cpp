#include <iterator>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/lattice.hpp"
#include "voxhood/baselines/voxel_table.hpp"

namespace voxhood::test {
namespace {

Grid solid_of(const io::Mesh& mesh, Mode mode = Mode::solid) {
  return voxelize(mesh.view(), unit_settings(mode));
}

/// Holds every query against a list of the voxels, which all lie in `around`.
void check_solid(const Grid& grid, const std::vector<Int3>& expected, const std::vector<Int3>& around) {
  REQUIRE((voxels_of(grid) == expected));
  CHECK(count_shared_voxels(grid, grid) == expected.size());
  std::vector<std::uint8_t> answers;
  answers.reserve(around.size());
  for (const Int3& voxel : around) answers.push_back(has(expected, voxel) ? 1 : 0);
  CHECK((contains_voxels(grid, around) == answers));

  const Statistics table = statistics(grid);
  const Statistics plain = statistics(grid_of(expected));
  CHECK(table.voxels == expected.size());
  CHECK(table.min_voxel == plain.min_voxel);
  CHECK(table.max_voxel == plain.max_voxel);
}

}  // namespace

TEST_CASE("A solid is the voxels whose centre has a winding number", "[modes]") {
  // On the coarser lattices, many centres lie on faces, edges and corners.
  const std::int64_t step = GENERATE(1, kUnits / 2, 2 * kUnits, 4 * kUnits);
  constexpr std::int32_t kReach = 16;
  constexpr std::int32_t kFar = kCoordinateLimit - kReach;
  Dice dice(static_cast<std::uint32_t>(step));
  for (const Int3 center : {Int3{}, Int3{64, -1024, 3}, Int3{-kFar, -kFar, -kFar},
                            Int3{kFar - 1, kFar - 1, -kFar}, Int3{21, 6, -9}}) {
    CAPTURE(step, center);
    const std::int64_t shift = center.x == 21 ? kUnits / 2 : 0;
    const auto faces = tetrahedra(
        dice, 12, {center.x * kUnits + shift, center.y * kUnits + shift, center.z * kUnits + shift},
        kReach * kUnits / step, step);
    const std::vector<Int3> around =
        voxels_between({center.x - kReach, center.y - kReach, center.z - kReach},
                       {center.x + kReach, center.y + kReach, center.z + kReach});
    std::vector<Int3> inside;
    std::ranges::copy_if(around, std::back_inserter(inside),
                         [&](Int3 voxel) { return winding_number(faces, voxel) != 0; });
    REQUIRE(inside.size() > 500);
    const Grid solid = solid_of(mesh_of(faces));
    CHECK(solid.status().open_edges == 0);
    check_solid(solid, inside, around);

    const std::vector<Int3> shell = voxels_of(solid_of(mesh_of(faces), Mode::conservative));
    std::vector<Int3> both;
    std::set_union(inside.begin(), inside.end(), shell.begin(), shell.end(), std::back_inserter(both));
    check_solid(solid_of(mesh_of(faces), Mode::filled), both, around);
  }
}

TEST_CASE("Winding numbers hold across many levels, and for long needles", "[modes]") {
  Dice dice(GENERATE(1U, 2U));
  std::vector<LatticeTriangle> faces = tetrahedra(dice, 3, {}, 600, kUnits / 2);
  std::vector<Int3> samples = random_voxels(20'000, 300, 1);
  // Its edges are too long for 32-bit words.
  const LatticePoint tip{9000 * kUnits, 5000 * kUnits, -7000 * kUnits};
  const auto [a, b, c] = dice.triangle_near({}, 30 * kUnits);
  faces.insert(faces.end(), {{a, b, c}, {b, a, tip}, {c, b, tip}, {a, c, tip}});
  for (const Int3& aside : random_voxels(20'000, 14, 2)) {
    const auto along = static_cast<std::int32_t>(dice.between(0, 1000));
    samples.emplace_back(aside.x + 9 * along, aside.y + 5 * along, aside.z - 7 * along);
  }
  std::vector<std::uint8_t> expected;
  expected.reserve(samples.size());
  for (const Int3& voxel : samples) expected.push_back(winding_number(faces, voxel) != 0 ? 1 : 0);
  CHECK(std::ranges::count(expected, 1) > 200);
  CHECK((contains_voxels(solid_of(mesh_of(faces)), samples) == expected));
}

TEST_CASE("A box takes the centres on its lower faces, wherever it lies among the bricks", "[modes]") {
  const double low =
      GENERATE(-kCoordinateLimit + 0.0, -kCoordinateLimit + 0.5, -64.0, -16.5, 0.0, 0.5, 3.75, 4.25);
  const double side = GENERATE(1.0, 4.0, 16.0, 67.0);
  CAPTURE(low, side);
  const Statistics table =
      statistics(solid_of(box_mesh({{low, low, low}, {low + side, low + side, low + side}})));
  const auto first = static_cast<std::int32_t>(std::ceil(low - 0.5));
  const std::int32_t last = first + static_cast<std::int32_t>(side) - 1;
  CHECK(table.voxels == static_cast<std::uint64_t>(side * side * side));
  CHECK(table.min_voxel == Int3{first, first, first});
  CHECK(table.max_voxel == Int3{last, last, last});
}

TEST_CASE("A solid costs memory by its surface, and counts in 64 bits", "[modes]") {
  const Grid grid = solid_of(box_mesh({{0, 0, 0}, {1792, 1792, 1536}}));
  const Statistics table = statistics(grid);
  CHECK(table.voxels == std::uint64_t{1792} * 1792 * 1536);
  CHECK(table.bytes < 1000);
  CHECK(count_shared_voxels(grid, grid) == table.voxels);
  CHECK(contains_voxels(grid, std::vector<Int3>{{0, 0, 0}, {900, 1791, 77}, {900, 900, 1536}}) ==
        std::vector<std::uint8_t>{1, 1, 0});

  Buffer<Int3> some(1000, grid.memory());
  Buffer<std::uint64_t> count(1, grid.memory());
  list_voxels_async(grid, some, count.data());
  CHECK(count.download().front() == table.voxels);
  CHECK(std::ranges::count(contains_voxels(grid, some), 1) == 1000);

  const io::Mesh far_apart = joined(box_mesh({{-2e6, -2e6, -2e6}, {-2e6 + 9, -2e6 + 9, -2e6 + 9}}),
                                    box_mesh({{2e6, 2e6, 2e6}, {2e6 + 9, 2e6 + 9, 2e6 + 9}}));
  CHECK(statistics(solid_of(far_apart)).voxels == std::uint64_t{2} * 9 * 9 * 9);
}

TEST_CASE("Meshes that give the same solid give the same table", "[modes]") {
  const io::Mesh box = box_mesh({{-20, -3, 0}, {45, 40, 37}});
  const std::uint64_t digest = cpu_digest(box.view(), unit_settings(Mode::solid));
  CHECK(digest_of(solid_of(joined(box_mesh({{-20.2, -3, 0}, {20, 40, 37.4}}),
                                  box_mesh({{1, -3, 0}, {45, 40, 37}})))) == digest);
  CHECK(digest_of(solid_of(box_mesh({{-20, -3, 0}, {44.5, 39.5, 36.5}}), Mode::filled)) == digest);

  io::Mesh inside_out = box;
  std::ranges::reverse(inside_out.indices);
  CHECK(digest_of(solid_of(inside_out)) == digest);

  // No count wraps around, and none of them fits in a brick's lowest bit plane.
  io::Mesh copies;
  for (int copy = 0; copy < 256; ++copy) copies = joined(std::move(copies), box);
  CHECK(digest_of(solid_of(copies)) == digest);
}

TEST_CASE("An inside-out part makes a cavity", "[modes]") {
  io::Mesh cavity = box_mesh({{2, 2, 2}, {70, 70, 70}});
  std::ranges::reverse(cavity.indices);
  CHECK(statistics(solid_of(joined(box_mesh({{0, 0, 0}, {80, 80, 80}}), cavity))).voxels ==
        80 * 80 * 80 - 68 * 68 * 68);
}

TEST_CASE("Grids of any two modes share the voxels that their lists share", "[modes]") {
  std::vector<Grid> grids;
  grids.push_back(solid_of({}));
  grids.push_back(solid_of(box_mesh({{-64, -32, -16}, {0, 32, 16}})));
  grids.push_back(solid_of(box_mesh({{-41, -9, -5}, {-18, 18, 7}})));
  for (const Mode mode : {Mode::conservative, Mode::thin, Mode::solid, Mode::filled}) {
    grids.push_back(
        voxelize(torus_mesh(24, 19, 12).view(), unit_settings(mode), slanted(static_cast<double>(mode))));
  }
  std::vector<std::vector<Int3>> lists;
  std::ranges::transform(grids, std::back_inserter(lists), voxels_of);
  for (std::size_t pair = 0; pair < grids.size() * grids.size(); ++pair) {
    const std::size_t a = pair / grids.size();
    const std::size_t b = pair % grids.size();
    CAPTURE(a, b);
    std::vector<Int3> shared;
    std::set_intersection(lists[a].begin(), lists[a].end(), lists[b].begin(), lists[b].end(),
                          std::back_inserter(shared));
    CHECK(count_shared_voxels(grids[a], grids[b]) == shared.size());
    CHECK((sorted(list_shared_voxels(grids[a], grids[b])) == shared));
  }
}

TEST_CASE("A baseline sees a solid's interior", "[modes]") {
  const Grid grid = solid_of(box_mesh({{-19, -1, 0}, {18, 33, 21}}));
  const baselines::VoxelTable table(grid, GENERATE(baselines::Cells::voxels, baselines::Cells::bricks),
                                    {.method = baselines::Method::cuckoo, .backend = backend()});
  const Buffer<Int3> samples(random_voxels(20'000, 40, 3), grid.memory());
  Buffer<std::uint8_t> answers(samples.size(), grid.memory());
  contains_voxels_async(table, samples, answers);
  CHECK((answers.download() == contains_voxels(grid, samples)));
}

TEST_CASE("A solid that overflows is empty, and leaves nothing behind for the next build", "[modes]") {
  io::Mesh open = torus_mesh(30, 12, 40);
  open.indices.resize(open.indices.size() - 900);
  const io::Mesh mesh = joined(open, transformed(open, Transform::translation({0.1, 0, 0})));
  GridSettings settings =
      unit_settings(GENERATE(Mode::solid, Mode::filled), {.normals = GENERATE(false, true)});
  settings.capacity = GENERATE(0U, 100U, 1200U);
  Grid grid(settings);
  Voxelizer voxelizer;
  voxelizer.build_async(grid, mesh.view());
  CHECK(grid.status().overflowed);
  CHECK(grid.status().needed_capacity > settings.capacity);
  CHECK(statistics(grid).voxels == 0);

  voxelizer.build(grid, mesh.view());
  CHECK(digest_of(grid) == cpu_digest(mesh.view(), settings));

  settings.capacity = grid.status().needed_capacity;
  Grid tight(settings);
  voxelizer.build_async(tight, mesh.view());
  CHECK(digest_of(tight) == digest_of(grid));
}

}  // namespace voxhood::test
