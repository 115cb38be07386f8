// The sample's voxels are 50 mm wide.
#include <algorithm>
#include <cmath>
#include <set>

#include "support/figures.hpp"
#include "support/shell.hpp"
#include "voxhood/io.hpp"

namespace voxhood::test {
namespace {

TEST_CASE("Under Bullet, the loose pieces of a carved wall fall, stack and come to rest", "[bullet]") {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "scene.ply";
  const Figures figures{Shell().output("voxhood-bullet --steps 300 -o '" + path.string() + "'")};
  CHECK(figures["loose pieces"] == 5);
  CHECK(figures["standing voxels"] + figures["loose voxels"] == figures["voxels after carving"]);
  CHECK(figures["farthest move of a piece"] > 400);
  CHECK(figures["pieces on other pieces"] >= 2);
  CHECK(figures["highest speed"] < 25);
  CHECK(figures["highest spin"] < 3);
  CHECK(figures["deepest penetration"] < 5);

  // Only the wall's three materials and the colour of Bullet's shapes show: no cut is blank.
  const io::Mesh scene = io::read_mesh(path);
  std::set<int> reds;
  for (const Color& color : scene.colors) reds.insert(color.red);
  CHECK(reds == std::set<int>{110, 150, 180, 215});

  // The box, the cylinder, the capsule, the ball and the cone lie on the footing, and do not hover.
  for (const double x : {-1.2, -0.6, 0.0, 0.65, 1.25}) {
    double lowest = HUGE_VAL;
    for (std::size_t number = 0; number < scene.vertices.size(); ++number) {
      const Double3& vertex = scene.vertices[number];
      if (scene.colors[number].red == 110 && std::abs(vertex.x - x) < 0.28) {
        lowest = std::min(lowest, vertex.y);
      }
    }
    CAPTURE(x);
    CHECK(std::abs(lowest - 0.4) < 0.01);
  }
}

TEST_CASE("Under Bullet, a tower of ten voxel blocks stands", "[bullet]") {
  const Figures figures{Shell().output("voxhood-bullet --tower --steps 120")};
  CHECK(figures["pieces on other pieces"] == 9);
  CHECK(figures["farthest move of a piece"] < 10);
  CHECK(figures["highest speed"] < 50);
  CHECK(figures["deepest penetration"] < 2);
}

}  // namespace
}  // namespace voxhood::test
