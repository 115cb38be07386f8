// The meshes that the tests of a TriangleIndex draw.
#pragma once

#include <string>
#include <vector>

#include "support/grids.hpp"

namespace voxhood::test {

class Awkward;

struct MovingMesh {
  io::Mesh mesh;
  std::vector<Double3> next;  ///< The vertices at the step's end.
  double size = 1;            ///< The scale of its detail and its motion.
  double stretch = 1;         ///< A typical triangle is this many sizes long.
};

struct HardMesh {
  std::string name;
  MovingMesh moving;
};

/// A triangle for each three corners, with vertices of its own.
io::Mesh soup_of(std::vector<Double3> corners);

/// Squares of side 1 in the plane z = 0, from the origin. Each is two triangles.
io::Mesh sheet_mesh(std::uint32_t side);

/// Two rough sheets about the origin that cross each other, and whose vertices move by about half an edge.
MovingMesh crumpled_cloth(Awkward& random, std::uint32_t side);

/// Whole coordinates below `side`. Many triangles share vertices, repeat, or have no area.
io::Mesh lattice_soup(Awkward& random, int triangles, int side);

/// One of each kind of input that could defeat a choice of cell size, or arithmetic in floats.
std::vector<HardMesh> hard_meshes(Awkward& random);

// These take a seed. They serve the tests that nvcc compiles, since it warns about Awkward's use of GLM.

MovingMesh crumpled_cloth(int seed, std::uint32_t side);
std::vector<HardMesh> hard_meshes(int seed);
std::vector<Ray> rays_at(const MovingMesh& moving, int seed, std::size_t count);

}  // namespace voxhood::test
