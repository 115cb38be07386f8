#include <set>

#include "support/catch.hpp"
#include "support/grids.hpp"
#include "support/lattice.hpp"

namespace voxhood::test {

TEST_CASE("No path through faces crosses a thin shell", "[modes]") {
  const std::int64_t step = GENERATE(1, kUnits / 2, kUnits);
  Dice dice(static_cast<std::uint32_t>(step));
  const std::vector<Int3> around = voxels_between({-13, -13, -13}, {13, 13, 13});
  std::size_t crossings = 0;
  for (int round = 0; round < 12; ++round) {
    const std::vector<LatticeTriangle> faces = tetrahedra(dice, 1 + round % 2, {}, 12 * kUnits / step, step);
    const Grid grid = voxelize(mesh_of(faces).view(), unit_settings(Mode::thin));
    const std::vector<Int3> shell = voxels_of(grid);
    // A path that changes its winding number has a step that does.
    for (const Int3& voxel : around) {
      const int winding = winding_number(faces, voxel);
      if (winding == 0) continue;
      for (const Int3& next : face_neighbors(voxel)) {
        if (winding_number(faces, next) == winding) continue;
        ++crossings;
        if (!has(shell, voxel) && !has(shell, next)) FAIL("a gap in round " << round);
      }
    }
    const std::vector<Int3> conservative = voxels_of(voxelize(mesh_of(faces).view(), unit_settings()));
    CHECK(std::includes(conservative.begin(), conservative.end(), shell.begin(), shell.end()));
    CHECK(shell.size() < conservative.size());
    CHECK(digest_of(grid) == digest_of(grid_of(shell)));
  }
  CHECK(crossings > 2000);
}

TEST_CASE("A flood stays inside a thin shell of tiny triangles", "[modes]") {
  const std::vector<Int3> shell =
      voxels_of(voxelize(torus_mesh(12, 6, 200).view(), unit_settings(Mode::thin)));
  std::set<Int3> flooded{{12, 0, 0}};
  for (std::vector<Int3> open{{12, 0, 0}}; !open.empty() && flooded.size() < 20'000;) {
    const Int3 voxel = open.back();
    open.pop_back();
    for (const Int3& next : face_neighbors(voxel)) {
      if (!has(shell, next) && flooded.insert(next).second) open.push_back(next);
    }
  }
  CHECK(flooded.size() > 6000);
  CHECK(flooded.size() < 8527);  // The ring's volume.
}

TEST_CASE("A thin plane has one voxel in each column, at the plane's height", "[modes]") {
  // The larger size takes 64-bit words.
  const double size = GENERATE(128.0, 1280.0);
  const double height = GENERATE(0.0, 0.3125, -7.0);
  const auto corner = [&](double x, double y) { return Double3{x, y, height + x * 0.75 - y * 0.5}; };
  const io::Mesh plane{{corner(-size, -40), corner(size, -40), corner(0, 90)}, {0, 1, 2}};
  const std::vector<Int3> shell = voxels_of(voxelize(plane.view(), unit_settings(Mode::thin)));
  std::vector<Int3> middle;
  std::ranges::copy_if(shell, std::back_inserter(middle),
                       [](Int3 voxel) { return std::abs(voxel.x) <= 30 && std::abs(voxel.y) <= 30; });
  std::vector<Int3> expected = voxels_between({-30, -30, 0}, {30, 30, 0});
  for (Int3& voxel : expected) {
    voxel.z = static_cast<std::int32_t>(std::floor(corner(voxel.x + 0.5, voxel.y + 0.5).z));
  }
  CHECK((middle == expected));
}

}  // namespace voxhood::test
