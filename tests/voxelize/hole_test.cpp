// Solids of meshes that are not watertight.
#include <iterator>

#include "support/catch.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

Grid capped_solid_of(const io::Mesh& mesh, const Transform& transform = {}) {
  return voxelize(mesh.view(), unit_settings(Mode::solid), transform);
}

/// Each triangle is kept `times(number)` times, and turned over if that is negative.
template <class Times>
io::Mesh edited(const io::Mesh& mesh, Times times) {
  io::Mesh result{mesh.vertices, {}};
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const int count = times(first / 3);
    const std::size_t second = count < 0 ? 2 : 1;
    for (int copy = 0; copy < std::abs(count); ++copy) {
      result.indices.insert(result.indices.end(), {mesh.indices[first + second],
                                                   mesh.indices[first + 3 - second], mesh.indices[first]});
    }
  }
  return result;
}

/// The two solids may differ only in voxels that the whole mesh's surface meets, so there is no streak.
void check_alike(const io::Mesh& damaged, const io::Mesh& whole, const Transform& transform,
                 std::size_t one_in = 500) {
  const Grid grid = capped_solid_of(damaged, transform);
  CHECK(digest_of(grid) == cpu_digest(damaged.view(), unit_settings(Mode::solid), transform));
  const std::vector<Int3> found = voxels_of(grid);
  const std::vector<Int3> expected = voxels_of(capped_solid_of(whole, transform));
  std::vector<Int3> different;
  std::set_symmetric_difference(found.begin(), found.end(), expected.begin(), expected.end(),
                                std::back_inserter(different));
  CHECK(different.size() < expected.size() / one_in);
  CHECK(std::ranges::count(contains_voxels(voxelize(whole.view(), unit_settings(), transform), different),
                           0) == 0);
}

/// A cube whose faces are cut into grids of different sizes, which leaves T-junctions along every edge.
io::Mesh cube_with_t_junctions(double side) {
  io::Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    const int cuts = face + 1;
    const auto add_corner = [&](int u, int v) {
      double at[3] = {};
      at[face % 3] = face < 3 ? side : 0;
      at[(face + (face < 3 ? 1 : 2)) % 3] = side * u / cuts;
      at[(face + (face < 3 ? 2 : 1)) % 3] = side * v / cuts;
      mesh.indices.push_back(static_cast<std::uint32_t>(mesh.vertices.size()));
      mesh.vertices.emplace_back(at[0], at[1], at[2]);
    };
    for (int square = 0; square < cuts * cuts; ++square) {
      for (const int corner : {0, 1, 3, 0, 3, 2}) {
        add_corner(square % cuts + corner % 2, square / cuts + corner / 2);
      }
    }
  }
  return mesh;
}

}  // namespace

TEST_CASE("A flat hole is capped flat", "[modes]") {
  const io::Mesh box = box_mesh({{-7, 0, 2.25}, {30, 21, 33}});
  // A bit for each face; the last two leave a tube.
  const unsigned missing = GENERATE(1U, 2U, 4U, 8U, 16U, 32U, 3U, 48U);
  CAPTURE(missing);
  const io::Mesh open =
      edited(box, [&](std::size_t triangle) { return (missing >> triangle / 2 & 1) != 0 ? 0 : 1; });
  CHECK(capped_solid_of(open).status().open_edges == 4 * static_cast<std::uint32_t>(std::popcount(missing)));
  CHECK(digest_of(capped_solid_of(open)) == digest_of(capped_solid_of(box)));
  check_alike(open, box, slanted(0.7));
}

TEST_CASE("Missing, doubled and turned faces leave no streaks", "[modes]") {
  const io::Mesh ring = torus_mesh(30, 14, 90);
  std::mt19937 random(5);
  SECTION("missing") {
    check_alike(edited(ring, [&](std::size_t) { return random() % 30 == 0 ? 0 : 1; }), ring, slanted(1));
  }
  SECTION("turned") {
    check_alike(edited(ring, [&](std::size_t) { return random() % 30 == 0 ? -1 : 1; }), ring, slanted(2));
  }
  SECTION("doubled") {
    const io::Mesh doubled = edited(ring, [&](std::size_t) { return 1 + static_cast<int>(random() % 3); });
    CHECK(digest_of(capped_solid_of(doubled)) == digest_of(capped_solid_of(ring)));
    CHECK(capped_solid_of(doubled).status().open_edges == 0);
  }
}

TEST_CASE("A slit that winds round a ring is zipped up", "[modes]") {
  constexpr std::size_t kSegments = 90;
  const io::Mesh ring = torus_mesh(30, 14, kSegments);
  const std::size_t first_side = GENERATE(0U, 45U);
  const std::size_t climb = GENERATE(0U, 1U);
  const auto times = [&](std::size_t triangle) {
    const std::size_t around = triangle / 2 / kSegments;
    const std::size_t side = (triangle / 2 + 2 * kSegments - first_side - climb * around / 2) % kSegments;
    return around < 80 && side <= climb ? 0 : 1;
  };
  check_alike(edited(ring, times), ring, slanted(0.9));
}

TEST_CASE("A double-sided mesh has the solid of one side, also with a hole", "[modes]") {
  io::Mesh mesh = joined(torus_mesh(30, 14, 20), box_mesh({{-9, -9, -40}, {9, 9, 40}}));
  mesh.indices.resize(mesh.indices.size() - GENERATE(0U, 6U));
  const io::Mesh both_sides = joined(mesh, edited(mesh, [](std::size_t) { return -1; }));
  CHECK(digest_of(capped_solid_of(both_sides)) == digest_of(capped_solid_of(mesh)));
  CHECK(capped_solid_of(both_sides).status().open_edges == capped_solid_of(mesh).status().open_edges);
}

TEST_CASE("Cracks at T-junctions are closed where they lie", "[modes]") {
  const Transform transform = slanted(GENERATE(0.0, 0.3, 1.1, 2.5));
  CHECK(capped_solid_of(cube_with_t_junctions(70), transform).status().open_edges > 50);
  check_alike(cube_with_t_junctions(70), box_mesh({{0, 0, 0}, {70, 70, 70}}), transform);
}

TEST_CASE("Patches with narrow gaps between them enclose their solid", "[modes]") {
  const double gap = GENERATE(0.02, 0.15);
  CAPTURE(gap);
  const auto is_patchwork = GENERATE(false, true);
  const io::Mesh whole = is_patchwork ? cube_with_t_junctions(140) : torus_mesh(60, 28, 40);
  // Each face of the cube is a patch, and each triangle of the ring.
  const auto patch_of = [&](std::size_t triangle) {
    std::size_t patch = 0;
    for (std::size_t end = 2; is_patchwork && triangle >= end; end += 2 * (patch + 1) * (patch + 1)) ++patch;
    return is_patchwork ? patch : triangle;
  };
  io::Mesh apart;
  for (std::size_t corner = 0; corner < whole.indices.size(); ++corner) {
    std::mt19937 random(static_cast<std::uint32_t>(patch_of(corner / 3)));
    const auto moved = [&](double coordinate) {
      return coordinate + std::uniform_real_distribution(-gap, gap)(random);
    };
    const Double3& at = whole.vertices[whole.indices[corner]];
    apart.vertices.emplace_back(moved(at.x), moved(at.y), moved(at.z));
    apart.indices.push_back(static_cast<std::uint32_t>(corner));
  }
  check_alike(apart, whole, slanted(0.4), 100);
}

TEST_CASE("A faulty triangle is a hole, and a sheet has no inside", "[modes]") {
  io::Mesh box = box_mesh({{0, 0, 0}, {20, 20, 20}});
  box.indices[7] = 99;
  Grid grid(unit_settings(Mode::solid));
  Voxelizer().build_async(grid, box.view());
  CHECK(grid.status().skipped_triangles == 1);
  CHECK(statistics(grid).voxels == std::uint64_t{20} * 20 * 20);

  box.indices.resize(6);
  CHECK(statistics(capped_solid_of(box, Transform::translation({0, 0, 0.5}))).voxels == 0);
  CHECK(digest_of(voxelize(box.view(), unit_settings(Mode::filled))) ==
        digest_of(voxelize(box.view(), unit_settings())));
}

TEST_CASE("Any soup of triangles gives one bounded solid, in any order", "[modes]") {
  const std::uint32_t seed = GENERATE(1U, 2U, 3U);
  std::mt19937 random(seed);
  io::Mesh soup;
  for (const Int3& voxel : random_voxels(std::size_t{20} * seed * seed, 20, seed)) {
    soup.vertices.emplace_back(voxel.x, voxel.y, voxel.z);
  }
  soup.indices.resize(600);
  for (std::uint32_t& index : soup.indices) {
    index = static_cast<std::uint32_t>(random() % soup.vertices.size());
  }
  const Statistics table = statistics(capped_solid_of(soup));
  CHECK(table.voxels > 0);
  CHECK(std::min({table.min_voxel.x, table.min_voxel.y, table.min_voxel.z}) >= -20);
  CHECK(std::max({table.max_voxel.x, table.max_voxel.y, table.max_voxel.z}) < 20);
  std::ranges::rotate(soup.indices, soup.indices.begin() + 333);
  soup = edited(soup, [](std::size_t) { return 1; });
  CHECK(cpu_digest(soup.view(), unit_settings(Mode::solid)) == table.digest);
}

}  // namespace voxhood::test
