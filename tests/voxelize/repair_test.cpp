// Solids of meshes whose faces are doubled, turned, crossed or joined to inner walls.
#include <iterator>

#include "common/audited_memory.hpp"
#include "support/catch.hpp"
#include "support/damage.hpp"
#include "support/grids.hpp"

namespace voxhood::test {
namespace {

Grid repaired(const io::Mesh& mesh, const Transform& transform = {}) {
  return voxelize(mesh.view(), unit_settings(Mode::solid), transform);
}

std::uint64_t volume_of(const io::Mesh& mesh) { return statistics(repaired(mesh)).voxels; }

/// The voxels in which two solids differ, and which lie more than `slack` voxels from the whole mesh's
/// surface.
std::ptrdiff_t count_wrong(const io::Mesh& broken, const io::Mesh& whole, const Transform& transform,
                           double slack = 0) {
  const Grid grid = repaired(broken, transform);
  if (backend() != Backend::cpu) {
    REQUIRE(digest_of(grid) == cpu_digest(broken.view(), unit_settings(Mode::solid), transform));
  }
  std::vector<Int3> different;
  std::ranges::set_symmetric_difference(voxels_of(grid), voxels_of(repaired(whole, transform)),
                                        std::back_inserter(different), std::less{});
  std::vector<Box> around;
  around.reserve(different.size());
  for (const Int3& voxel : different) {
    around.push_back({point_of(voxel) + (0.4 - slack), point_of(voxel) + (0.6 + slack)});
  }
  return std::ranges::count(overlaps(voxelize(whole.view(), unit_settings(), transform), around), 0);
}

/// The faces of a cube from the origin, each a square that is cut at these places along both of its sides.
io::Mesh cut_panels(double side, const std::vector<double>& cuts) {
  io::Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    const auto along = [&](int turn, double length) {
      Point vector(0);
      vector[(face + turn) % 3] = length;
      return vector;
    };
    const int one = face < 3 ? 1 : 2;
    for (std::size_t row = 1; row < cuts.size(); ++row) {
      for (std::size_t column = 1; column < cuts.size(); ++column) {
        const Point corner =
            along(0, face < 3 ? side : 0) + along(one, cuts[row - 1]) + along(3 - one, cuts[column - 1]);
        mesh = joined(std::move(mesh), panel_mesh(corner, along(one, cuts[row] - cuts[row - 1]),
                                                  along(3 - one, cuts[column] - cuts[column - 1])));
      }
    }
  }
  return mesh;
}

/// Each extends past its neighbours.
io::Mesh crossing_panels(double side, double overhang) {
  return cut_panels(side, {-overhang, side + overhang});
}

/// Each pair of triangles, which must form a quad, again from behind and cut along its other diagonal.
io::Mesh with_back_quads(io::Mesh mesh) {
  const std::vector<std::uint32_t> front = mesh.indices;
  for (std::size_t first = 0; first < front.size(); first += 6) {
    std::array<std::uint32_t, 3> one{front[first], front[first + 1], front[first + 2]};
    const std::span other = std::span(front).subspan(first + 3, 3);
    const auto is_in = [](const auto& face) {
      return [&face](std::uint32_t index) { return std::ranges::count(face, index) > 0; };
    };
    std::ranges::rotate(one, std::ranges::find_if_not(one, is_in(other)));
    const std::uint32_t opposite = *std::ranges::find_if_not(other, is_in(one));
    mesh.indices.insert(mesh.indices.end(), {one[0], opposite, one[1], one[0], one[2], opposite});
  }
  return mesh;
}

/// Discs across the tube of torus_mesh, which share its edges.
io::Mesh with_bulkheads(io::Mesh ring, std::uint32_t segments) {
  for (std::uint32_t first = 0; first < segments * segments; first += 7 * segments) {
    for (std::uint32_t side = 1; side + 1 < segments; ++side) {
      ring.indices.insert(ring.indices.end(), {first, first + side, first + side + 1});
    }
  }
  return ring;
}

Transform any_pose(std::uint32_t seed) {
  return seed % 3 == 0 ? Transform::translation({0.5 * (seed % 2), 0, 0.5})
                       : slanted(seed, 1, {0.3 * seed, 0, 0});
}

}  // namespace

TEST_CASE("A damaged ring has the solid of the whole one", "[modes][property]") {
  constexpr std::uint32_t kSegments = 48;
  const io::Mesh ring = torus_mesh(17, 8, kSegments);
  const std::array<Damage, 8> damages{{{},
                                       {.dropped = 0.03},
                                       {.copied = 0.3, .twinned = 0.5},
                                       {.turned = 0.5},
                                       {.split = 0.4},
                                       {.overshot = 0.1},
                                       {.turned = 0.5, .overshot = 1},
                                       {0.01, 0.1, 0.1, 0.2, 0.1, 0.02}}};
  for (std::uint32_t seed = 0; seed < cases(2 * damages.size()); ++seed) {
    CAPTURE(seed);
    const bool has_walls = seed / damages.size() % 2 != 0;
    const io::Mesh broken =
        damaged(has_walls ? with_bulkheads(ring, kSegments) : ring, damages[seed % damages.size()], seed);
    // Neighbouring holes share a cap, which cuts across the ring's curve.
    CHECK(count_wrong(broken, ring, any_pose(seed), /*slack=*/1) == 0);
  }
}

TEST_CASE("A damaged building keeps its rooms solid, and its cavity empty", "[modes][property]") {
  const io::Mesh outside = box_mesh({{0, 0, 0}, {40, 30, 24}});
  const io::Mesh cavity = turned_over(box_mesh({{3, 3, 3}, {12, 11, 20}}));
  const std::array<Damage, 5> damages{{{},
                                       {.copied = 0.4, .twinned = 0.4},
                                       {.turned = 0.3, .split = 0.5},
                                       {.overshot = 0.3},
                                       {0, 0.2, 0.2, 0.3, 0.2, 1}}};
  for (std::uint32_t seed = 0; seed < cases(2 * damages.size()); ++seed) {
    CAPTURE(seed);
    const double overhang = seed / damages.size() % 2 != 0 ? 2.5 : 0;
    const io::Mesh walls = joined(panel_mesh({20, -overhang, 0}, {0, 30 + 2 * overhang, 0}, {0, 0, 24}),
                                  panel_mesh({20, 15, -overhang}, {20, 0, 0}, {0, 0, 24 + overhang}));
    const io::Mesh broken = joined(damaged(joined(outside, walls), damages[seed % damages.size()], seed),
                                   damaged(cavity, {.copied = 0.2, .split = 0.2}, seed));
    CHECK(count_wrong(broken, joined(outside, cavity), any_pose(seed)) == 0);
  }
}

TEST_CASE("Panels that cross or just meet seal a box, however they face", "[modes]") {
  const double overhang = GENERATE(0, 0.3, 1, 3, 40);
  const std::uint32_t seed = GENERATE(0U, 1U, 3U);
  CAPTURE(overhang, seed);
  const io::Mesh panels = damaged(crossing_panels(16, overhang), {.turned = seed == 0 ? 0 : 0.5}, seed);
  CHECK(count_wrong(panels, box_mesh({{0, 0, 0}, {16, 16, 16}}), any_pose(seed)) == 0);
  if (overhang != 0.3) CHECK(volume_of(panels) == 4096);
}

TEST_CASE("Panels that share edges where they cross seal only the box", "[modes]") {
  const double overhang = GENERATE(3, 8, 40);
  const std::uint32_t seed = GENERATE(0U, 1U, 2U, 3U);
  CAPTURE(overhang, seed);
  const io::Mesh panels = damaged(cut_panels(16, {-overhang, 0, 16, 16 + overhang}), {.copied = 0.2}, seed);
  CHECK(volume_of(panels) == 4096);
  // Snapping parts a slanted panel from its cap, which encloses a few centres that lie on the panel.
  const io::Mesh box = box_mesh({{0, 0, 0}, {16, 16, 16}});
  CHECK(count_wrong(panels, box, any_pose(seed)) <= static_cast<std::ptrdiff_t>(overhang * overhang / 2));
}

TEST_CASE("A closed part that is listed twice counts once", "[modes]") {
  const io::Mesh box = box_mesh({{0, 0, 0}, {8, 8, 8}});
  const io::Mesh cavity = turned_over(box_mesh({{2, 2, 2}, {6, 6, 6}}));
  const Grid grid = repaired(joined(joined(box, cavity), GENERATE(false, true) ? box : cavity));
  CHECK(statistics(grid).voxels == 448);
  CHECK(grid.status().doubled_triangles == 12);

  // Two bodies that share a face both need it.
  const Grid nested = repaired(joined(box, box_mesh({{0, 0, 0}, {8, 8, 12}})));
  CHECK(statistics(nested).voxels == 768);
  CHECK(nested.status().doubled_triangles == 0);
}

TEST_CASE("Quads that are listed on both sides enclose what one side does", "[modes]") {
  const io::Mesh box = box_mesh({{0, 0, 0}, {8, 8, 8}});
  const Grid both = repaired(with_back_quads(box));
  CHECK(digest_of(both) == digest_of(repaired(box)));
  CHECK(both.status().doubled_triangles == 12);
  CHECK(volume_of(joined(joined(box, turned_over(box)), box_mesh({{12, 0, 0}, {14, 2, 2}}))) == 520);
  CHECK(volume_of(joined(crossing_panels(8, 2), turned_over(crossing_panels(8, 2)))) == 512);
  io::Mesh cup = box;
  cup.indices.resize(30);
  CHECK(volume_of(with_back_quads(cup)) == 512);

  const io::Mesh ring = torus_mesh(17, 8, 30);
  CHECK(count_wrong(with_back_quads(ring), ring, slanted(1)) == 0);
}

TEST_CASE("Open shells that cross seal the space between them", "[modes]") {
  // Two trays, each open towards the other, overlap at their rims.
  io::Mesh lower = box_mesh({{0, 0, 0}, {30, 30, 12}});
  io::Mesh upper = box_mesh({{-1, -1, 6}, {31, 31, 20}});
  const auto remove_face_at = [](io::Mesh& mesh, double z) {
    std::vector<std::uint32_t> kept;
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      const std::span face = std::span(mesh.indices).subspan(first, 3);
      if (std::ranges::any_of(face, [&](std::uint32_t index) { return mesh.vertices[index].z != z; })) {
        kept.insert(kept.end(), face.begin(), face.end());
      }
    }
    mesh.indices = kept;
  };
  remove_face_at(lower, 12);
  remove_face_at(upper, 6);
  CHECK(volume_of(joined(lower, upper)) == 30 * 30 * 6 + 32 * 32 * 14);
}

TEST_CASE("Closed bodies keep the space between them empty, until a sheet seals it", "[modes]") {
  const auto blocks_but = [](const std::vector<Int3>& missing) {
    io::Mesh mesh;
    for (const Int3& block : voxels_between({0, 0, 0}, {2, 2, 2})) {
      if (std::ranges::count(missing, block) > 0) continue;
      mesh = joined(std::move(mesh), box_mesh({point_of(block) * 5.0, point_of(block) * 5.0 + 5.0}));
    }
    return mesh;
  };
  constexpr std::uint64_t kBlock = 125;
  const io::Mesh hollow = blocks_but({{1, 1, 1}});
  CHECK(volume_of(hollow) == 26 * kBlock);
  CHECK(volume_of(turned_over(blocks_but({}))) == 27 * kBlock);
  CHECK(volume_of(joined(hollow, panel_mesh({-9, 0, 0}, {0, 9, 0}, {0, 0, 9}))) == 26 * kBlock);
  const io::Mesh vault = blocks_but({{1, 1, 1}, {0, 1, 1}});
  CHECK(volume_of(vault) == 25 * kBlock);
  CHECK(volume_of(joined(vault, panel_mesh({2, 4, 4}, {0, 7, 0}, {0, 0, 7}))) == 26 * kBlock + 75);
}

TEST_CASE("Sealed space costs by its surface, up to the ends of the range", "[modes]") {
  const double start = GENERATE(-kCoordinateLimit + 3.0, -700.0, kCoordinateLimit - 803.0);
  const Grid grid = repaired(crossing_panels(800, 2), Transform::translation({start, start, start}));
  CHECK(statistics(grid).voxels == std::uint64_t{800} * 800 * 800);
  CHECK(grid.status().sealing_triangles == 12);
}

TEST_CASE("Sealed space has the same voxels with an index, and in the filled mode", "[modes]") {
  const io::Mesh cavity = turned_over(box_mesh({{20, 20, 20}, {27, 29, 31}}));
  const GridSettings settings =
      unit_settings(GENERATE(Mode::solid, Mode::filled), {.normals = GENERATE(false, true)});
  const Grid grid = voxelize(joined(crossing_panels(64, 3), cavity).view(), settings);
  std::vector<Int3> expected = voxels_of(repaired(joined(box_mesh({{0, 0, 0}, {64, 64, 64}}), cavity)));
  if (settings.mode == Mode::filled) {
    const std::vector<Int3> inside = std::exchange(expected, {});
    std::ranges::set_union(
        inside, voxels_of(voxelize(joined(crossing_panels(64, 3), cavity).view(), unit_settings())),
        std::back_inserter(expected), std::less{});
  }
  CHECK((voxels_of(grid) == expected));
}

TEST_CASE("An instance that encloses nothing seals nothing", "[modes]") {
  const io::Mesh panels = crossing_panels(16, 3);
  const std::span indices(panels.indices);
  const std::vector<MeshView> meshes{{panels.vertices, indices.first(30)},
                                     {panels.vertices, indices.subspan(30)}};
  const bool encloses = GENERATE(false, true);
  Grid grid(unit_settings(Mode::solid));
  Voxelizer().build(grid, Scene(meshes, std::vector<Instance>{{.mesh = 0}, {.mesh = 1, .encloses = encloses}},
                                grid.memory()));
  CHECK(statistics(grid).voxels == (encloses ? 4096U : 0U));
}

TEST_CASE("The status says what was repaired", "[modes]") {
  io::Mesh box = box_mesh({{0, 0, 0}, {8, 8, 8}});
  const BuildStatus clean = repaired(box).status();
  CHECK(clean.open_edges + clean.doubled_triangles + clean.turned_triangles + clean.sealing_triangles == 0);
  std::swap(box.indices[0], box.indices[1]);
  box.indices.insert(box.indices.end(), {box.indices[9], box.indices[10], box.indices[11]});
  box.indices.erase(box.indices.begin() + 18, box.indices.begin() + 21);
  const Grid grid = repaired(box);
  CHECK(statistics(grid).voxels == 512);
  CHECK(grid.status().open_edges == 3);
  CHECK(grid.status().doubled_triangles == 1);
  CHECK(grid.status().turned_triangles == 1);
}

TEST_CASE("A stray fold in a watertight mesh is no damage, and two-sided panels beside it still seal",
          "[modes]") {
  io::Mesh scan = torus_mesh(170, 80, 100);
  // A point beyond one of a face's edges splits it into three, of which one is folded over.
  const auto [a, b, c] = std::array{scan.indices[0], scan.indices[1], scan.indices[2]};
  const auto beyond = static_cast<std::uint32_t>(scan.vertices.size());
  const Point point =
      0.6 * (point_of(scan.vertices[a]) + point_of(scan.vertices[b])) - 0.2 * point_of(scan.vertices[c]);
  scan.vertices.emplace_back(point.x, point.y, point.z);
  scan.indices[2] = beyond;
  scan.indices.insert(scan.indices.end(), {b, c, beyond, c, a, beyond});
  const BuildStatus status = repaired(scan).status();
  CHECK(status.open_edges + status.doubled_triangles + status.sealing_triangles == 0);

  io::Mesh panels = crossing_panels(8, 2);
  for (std::size_t first = 0; first < panels.indices.size(); first += 6) {
    panels.indices[first + 3] = panels.indices[first];
    panels.indices[first + 4] = panels.indices[first + 2];
  }
  const Grid both = repaired(joined(scan, with_back_quads(panels)));
  CHECK(statistics(both).voxels == volume_of(scan) + 512);
  CHECK(both.status().doubled_triangles == 12);
}

TEST_CASE("A small two-sided box is found beside a large watertight mesh", "[modes]") {
  const io::Mesh ring = torus_mesh(60, 20, 400);
  const io::Mesh box = box_mesh({{0, 0, 0}, {2, 2, 2}});
  const io::Mesh both = GENERATE(false, true) ? with_back_quads(box) : joined(box, turned_over(box));
  CHECK(volume_of(joined(ring, both)) == volume_of(ring) + 8);
}

TEST_CASE("A loose triangle takes under 2.5 KB", "[modes]") {
  constexpr std::size_t kCount = 4000;
  AuditedMemory memory(backend());
  Grid grid({.mode = Mode::solid, .memory = &memory});
  Voxelizer voxelizer;
  voxelizer.build(grid, loose_triangles_mesh(kCount, 3).view());
  CHECK(memory.live_bytes < 2500 * kCount);
}

}  // namespace voxhood::test
