#include "support/catch.hpp"
#include "support/colored_voxels.hpp"
#include "support/files.hpp"

namespace voxhood::test {
namespace {

/// A square of side 1: its lowest corner, its normal and its colour.
using UnitFace = std::tuple<Int3, Int3, std::uint32_t>;

Int3 unit_step(const Double3& from, const Double3& to) {
  const auto sign = [](double number) { return static_cast<std::int32_t>(std::clamp(number, -1.0, 1.0)); };
  return {sign(to.x - from.x), sign(to.y - from.y), sign(to.z - from.z)};
}

/// Cuts each pair of triangles, which must form a rectangle of one colour, into unit faces.
std::vector<UnitFace> unit_faces_in(const io::Mesh& mesh) {
  std::vector<UnitFace> faces;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 6) {
    const std::span corners = std::span(mesh.indices).subspan(first, 6);
    const auto color_at = [&](std::uint32_t corner) {
      return std::bit_cast<std::uint32_t>(mesh.colors[corner]);
    };
    const Double3 a = mesh.vertices[corners[0]];
    const Double3 b = mesh.vertices[corners[1]];
    const Double3 c = mesh.vertices[corners[2]];
    const Int3 u = unit_step(a, b);
    const Int3 v = unit_step(b, c);
    const bool is_rectangle =
        corners[3] == corners[0] && corners[4] == corners[2] &&
        mesh.vertices[corners[5]] == Double3(a.x + c.x - b.x, a.y + c.y - b.y, a.z + c.z - b.z);
    if (!is_rectangle || std::ranges::count(corners, color_at(corners[0]), color_at) != 6) {
      FAIL("the triangles from index " << first << " are not a rectangle of one colour");
    }
    const Int3 normal{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const Int3 low = GridSpace{}.voxel_at({std::min(a.x, c.x), std::min(a.y, c.y), std::min(a.z, c.z)});
    const Int3 end = GridSpace{}.voxel_at({std::max(a.x, c.x), std::max(a.y, c.y), std::max(a.z, c.z)});
    const Int3 last{std::max(low.x, end.x - 1), std::max(low.y, end.y - 1), std::max(low.z, end.z - 1)};
    for (const Int3& corner : voxels_between(low, last)) {
      faces.emplace_back(corner, normal, color_at(corners[0]));
    }
  }
  std::ranges::sort(faces);
  return faces;
}

std::vector<UnitFace> unit_faces_around(const ColoredVoxels& voxels) {
  std::vector<UnitFace> faces;
  for (const auto& [at, color] : voxels) {
    for (const Int3& next : face_neighbors(at)) {
      if (voxels.contains(next)) continue;
      faces.emplace_back(Int3{std::max(at.x, next.x), std::max(at.y, next.y), std::max(at.z, next.z)},
                         Int3{next.x - at.x, next.y - at.y, next.z - at.z},
                         std::bit_cast<std::uint32_t>(color));
    }
  }
  std::ranges::sort(faces);
  return faces;
}

}  // namespace

TEST_CASE("Merged faces cover each unit face once, in its colour and facing its way", "[io][property]") {
  std::mt19937 random(12);
  const auto draw = [&](unsigned count) { return static_cast<std::int32_t>(random() % count); };
  for (std::size_t round = 0; round < cases(15); ++round) {
    // Boxes that paint over and cut into each other, with two colours that differ only in alpha.
    ColoredVoxels voxels{{{-20, 0, 0}, {1, 2, 3, 4}}};
    for (std::size_t box = 0; box <= round % 15; ++box) {
      const Int3 low{draw(10) - 8, draw(10) - 8, draw(10) - 8};
      const std::int32_t kind = draw(3);
      for (const Int3& voxel : voxels_between(low, {low.x + draw(9), low.y + draw(9), low.z + draw(9)})) {
        voxels[voxel] = {9, 9, 9, static_cast<std::uint8_t>(kind)};
        if (kind == 2 || draw(50) == 0) voxels.erase(voxel);
      }
    }
    const Grid grid = colored_grid_of(voxels);
    const std::vector<UnitFace> expected = unit_faces_around(voxels);
    REQUIRE((unit_faces_in(io::merged_faces(grid)) == expected));
    REQUIRE((unit_faces_in(io::visible_faces(grid)) == expected));
  }
}

TEST_CASE("A plain slab merges into twelve triangles", "[io]") {
  const Box box{{-64, 3, -16}, {130, 48, 16}};
  const Grid grid = voxelize(box_mesh(box).view(), unit_settings(Mode::solid));
  const ScratchFolder folder;
  for (const char* name : {"a.ply", "a.obj", "a.glb"}) {
    io::write_voxels(grid, folder.path() / name, {.merges_faces = true});
    const io::Mesh mesh = io::read_mesh(folder.path() / name);
    CHECK(mesh.indices.size() == 36);
    CHECK(mesh.vertices.size() == 8);
    CHECK(cpu_digest(mesh.view(), {.mode = Mode::solid}) == digest_of(grid));
  }
  CHECK(io::merged_faces(Grid(unit_settings())).vertices.empty());
}

}  // namespace voxhood::test
