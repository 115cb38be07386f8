#include <algorithm>
#include <array>
#include <cmath>
#include <glm/glm.hpp>

#include "support/figures.hpp"
#include "support/files.hpp"
#include "support/shell.hpp"
#include "voxhood/io.hpp"

namespace voxhood::test {
namespace {

Figures run_cloth(const std::string& arguments, const Shell& shell) {
  return {shell.output("voxhood-cloth " + arguments + " --backend " + std::string(name_of(backend())))};
}

/// For tests of the contact with the mesh.
Figures drop_cloth(const std::string& arguments) {
  const Figures figures = run_cloth(arguments + " --no-self-collision", Shell());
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

using ClothTriangle = std::array<glm::dvec3, 3>;

/// Whether an edge of one triangle passes through the other, by the signs of volumes.
bool edge_pierces(const ClothTriangle& edges, const ClothTriangle& face) {
  const auto is_above = [](glm::dvec3 a, glm::dvec3 b, glm::dvec3 c, glm::dvec3 point) {
    return glm::dot(glm::cross(b - a, c - a), point - a) > 0;
  };
  const auto& [a, b, c] = face;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    const glm::dvec3 from = edges.at(corner);
    const glm::dvec3 to = edges.at((corner + 1) % 3);
    if (is_above(a, b, c, from) == is_above(a, b, c, to)) continue;
    const bool side = is_above(from, to, a, b);
    if (is_above(from, to, b, c) == side && is_above(from, to, c, a) == side) return true;
  }
  return false;
}

/// Tries all pairs of triangles that have no corner in common.
int crossing_pairs(const io::Mesh& mesh) {
  std::vector<ClothTriangle> triangles(mesh.indices.size() / 3);
  for (std::size_t corner = 0; corner < mesh.indices.size(); ++corner) {
    const Double3& at = mesh.vertices[mesh.indices[corner]];
    triangles[corner / 3].at(corner % 3) = {at.x, at.y, at.z};
  }
  int count = 0;
  for (auto first = triangles.begin(); first != triangles.end(); ++first) {
    for (auto second = triangles.begin(); second != first; ++second) {
      if (std::ranges::find_first_of(*first, *second) != first->end()) continue;
      if (edge_pierces(*first, *second) || edge_pierces(*second, *first)) ++count;
    }
  }
  return count;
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

TEST_CASE("Cloth that crumples in a funnel passes through itself only without self-collision", "[cloth]") {
  const Shell shell;
  shell.write("funnel.obj",
              "v 0 -6 0\nv -4 2 -4\nv 4 2 -4\nv 4 2 4\nv -4 2 4\n"
              "v -5 2 -5\nv 5 2 -5\nv 5 2 5\nv -5 2 5\nv 0 -8 0\n"
              "f 1 3 2\nf 1 4 3\nf 1 5 4\nf 1 2 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 5 9 8\nf 5 2 6 9\n"
              "f 10 6 7\nf 10 7 8\nf 10 8 9\nf 10 9 6\n");
  // It lands too fast for repulsion alone, so this needs the impacts too.
  const std::string drop =
      "funnel.obj --still --friction 0 --side 0.6 --offset 0.03 0 --particles 14 --resolution 32 --steps 40 "
      "-o cloth.obj";

  const Figures passing = run_cloth(drop + " --no-self-collision", shell);
  const int crossings = crossing_pairs(mesh_in(shell.file("cloth.obj")));
  CHECK(crossings > 50);
  CHECK(passing["self-intersections"] == crossings);

  const Figures colliding = run_cloth(drop, shell);
  const io::Mesh cloth = mesh_in(shell.file("cloth.obj"));
  CHECK(crossing_pairs(cloth) == 0);
  CHECK(colliding["self-intersections"] == 0);
  CHECK(colliding["deepest penetration"] < 0.2);
  // A cloth that merely stopped would not intersect itself either. This one, 6 wide, is deep in the funnel.
  const Box box = cloth.bounds();
  CHECK(box.min.y < -3.5);
  CHECK(box.max.x - box.min.x < 4.5);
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
