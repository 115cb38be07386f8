// Procedural meshes for the tests and the benchmark.
#pragma once

#include <cstdint>
#include <span>

#include "voxhood/io.hpp"
#include "voxhood/transform.hpp"

namespace voxhood::test {

/// Twelve triangles.
io::Mesh box_mesh(const Box& box);

/// A closed ring around the z axis, of 2 * segments^2 triangles.
io::Mesh torus_mesh(double radius, double thickness, std::uint32_t segments);

/// For each voxel of size 1, a triangle collapsed to its centre.
io::Mesh dots_mesh(std::span<const Int3> voxels);

/// Triangles whose corners lie anywhere in a cube from the origin.
io::Mesh loose_triangles_mesh(std::size_t count, double side);

/// Each vertex is moved, and the triangles stay as they are.
io::Mesh transformed(io::Mesh mesh, const Transform& transform);

io::Mesh joined(io::Mesh mesh, const io::Mesh& other);

/// Turns about a slanted axis, scales, and then moves.
Transform slanted(double angle, double scale = 1, Double3 offset = {});

/// The triangles in another order, each from another corner, and some turned over.
io::Mesh shuffled(io::Mesh mesh, std::uint32_t seed);

}  // namespace voxhood::test
