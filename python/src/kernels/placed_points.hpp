// Work on the vertices of many meshes, in one launch.
#pragma once

#include <span>
#include <vector>

#include "arrays/call.hpp"
#include "voxhood/grid_space.hpp"
#include "voxhood/spans.hpp"
#include "voxhood/transform.hpp"

namespace voxhood::python {

struct PlacedPoints {
  PointSpan points;
  Transform transform;
};

/// The box around each one's finite points in world space, which is inverted if there are none. Waits for the
/// stream.
std::vector<Box> bounds_of(const Call& call, std::span<const PlacedPoints> meshes);

/// The box around them all.
Box joined(std::span<const Box> boxes);

/// Where a mesh's own voxels lie in a grid that many meshes share.
struct MeshSpace {
  GridSpace space;
  Int3 shift;  ///< From its own voxel coordinates to the shared ones.
};

/// Copies of the points in the shared grid, whose voxels have the size 1. They snap exactly as the originals
/// do in their own spaces. Waits for the stream.
std::vector<PointSpan> moved_apart(const Call& call, std::span<const PlacedPoints> meshes,
                                   std::span<const MeshSpace> spaces);

}  // namespace voxhood::python
