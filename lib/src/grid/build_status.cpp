#include "voxhood/build_status.hpp"

#include "voxhood/grid.hpp"

namespace voxhood {
namespace {

std::string describe(TriangleFault fault) {
  if (fault == TriangleFault::bad_index) return "has an index past the last vertex";
  if (fault == TriangleFault::not_finite) return "has a vertex that is not finite";
  return "has a vertex out of range: the grid reaches " + std::to_string(kCoordinateLimit) +
         " voxels from its origin, so use larger voxels or a nearer origin";
}

}  // namespace

std::string BuildStatus::message() const {
  std::string text;
  if (skipped_triangles > 0) {
    text = "triangle " + std::to_string(first_skipped_triangle) + " " + describe(first_fault);
    if (skipped_triangles > 1) text += " (" + std::to_string(skipped_triangles) + " triangles are faulty)";
    if (overflowed) text += "; and ";
  }
  if (too_large) {
    text +=
        "the mesh is too large at this voxel size: a grid holds some 8 billion voxels, and a build takes "
        "triangles of some 16 billion square voxels in all";
  } else if (overflowed) {
    text += "the grid overflowed: it needs a capacity of " + std::to_string(needed_capacity) + " bricks";
  }
  return text;
}

}  // namespace voxhood
