#include <algorithm>
#include <cmath>

#include "support/figures.hpp"
#include "support/shell.hpp"
#include "voxhood/io.hpp"

namespace voxhood::test {
namespace {

Figures drop_cloth(const std::string& arguments) {
  const Figures figures{
      Shell().output("voxhood-cloth " + arguments + " --backend " + std::string(name_of(backend())))};
  CAPTURE(arguments);
  CHECK(figures["deepest penetration"] < 0.2);
  return figures;
}

/// The same drop twice: a level cloth, 1.2 times as long as the mesh, from just above the middle of its box.
void check_that_only_friction_holds(const std::string& arguments) {
  const Figures rough = drop_cloth(arguments + " --still --friction 0.6");
  CHECK(rough["cloth on the mesh"] > 20);
  CHECK(rough["cloth above the mesh's foot"] == 100);

  const Figures smooth = drop_cloth(arguments + " --still --friction 0");
  CHECK(smooth["cloth on the mesh"] == 0);
  CHECK(smooth["cloth above the mesh's foot"] == 0);
}

TEST_CASE("Cloth turns with the level top of a twisting cube, but only through friction", "[cloth]") {
  // The top stays in its plane, so only the field's velocities can tell the cloth that it moves.
  const std::string drop = "cube.obj --side 0.6 --particles 8 --resolution 12 --steps 60";
  const Figures rough = drop_cloth(drop);
  CHECK(rough["turn of the mesh's top"] == 30);
  CHECK(std::abs(rough["turn of the cloth"] - 30) < 2);

  const Figures smooth = drop_cloth(drop + " --friction 0");
  CHECK(smooth["cloth on the mesh"] == 100);
  CHECK(std::abs(smooth["turn of the cloth"]) < 1);
}

TEST_CASE("Draped cloth stays on a twisting mesh, and is carried along", "[cloth]") {
  const Figures figures = drop_cloth("cube.obj --side 1.6 --particles 16 --resolution 16 --steps 90");
  CHECK(figures["cloth on the mesh"] > 30);
  CHECK(figures["cloth above the mesh's foot"] == 100);
  CHECK(std::abs(figures["turn of the cloth"] / figures["turn of the mesh's top"] - 1) < 0.15);
}

TEST_CASE("The saved cloth lies one particle's radius above the mesh", "[cloth]") {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.path() / "cloth.ply";
  drop_cloth("cube.obj --still --side 0.5 --particles 9 --resolution 16 --steps 30 -o '" + path.string() +
             "'");
  const io::Mesh cloth = io::read_mesh(path);
  CHECK(cloth.indices.size() == std::size_t{8} * 8 * 6);
  const Box box = cloth.bounds();
  CHECK(std::abs(box.min.y - 8.3) < 0.01);
  CHECK(std::abs(box.max.y - 8.3) < 0.01);
  CHECK(std::abs(box.max.x - box.min.x - 4) < 0.01);
}

TEST_CASE("Frictionless cloth slides off a still pebble", "[cloth]") {
  check_that_only_friction_holds("--particles 14 --resolution 24 --steps 120");
}

TEST_CASE("Frictionless cloth slides off a still bunny", "[.][meshes]") {
  // It lands on the ears first, and covers them.
  check_that_only_friction_holds("'" +
                                 std::filesystem::absolute(real_meshes() / "stanford-bunny.obj").string() +
                                 "' --particles 24 --resolution 48 --steps 120");
}

}  // namespace
}  // namespace voxhood::test
