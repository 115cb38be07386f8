#include "voxhood/build_status.hpp"

#include "grid/describe_fault.hpp"
#include "voxhood/grid.hpp"

namespace voxhood {

std::string detail::describe_fault(const BuildStatus& status, const std::string& range) {
  const bool is_point = status.skipped_points > 0;
  const std::string noun = is_point ? "point" : "triangle";
  std::string text = noun + " " + std::to_string(status.first_skipped);
  const bool is_in_scene = status.first_skipped_instance != kNoId;
  if (is_in_scene) text += " of instance " + std::to_string(status.first_skipped_instance);
  if (status.first_fault == InputFault::bad_index) {
    text += " has an index past the last vertex";
  } else if (status.first_fault == InputFault::bad_appearance) {
    text += " has an index past the last material or texture coordinate";
  } else if (status.first_fault == InputFault::not_finite) {
    text +=
        is_point ? " is" : std::string(" has a vertex ") + (is_in_scene ? "or a transform " : "") + "that is";
    text += " not finite";
  } else {
    text += std::string(is_point ? " is" : " has a vertex") + " out of range: " + range;
  }
  const std::uint32_t count = status.skipped_points + status.skipped_triangles;
  return count > 1 ? text + " (" + std::to_string(count) + " " + noun + "s are faulty)" : text;
}

std::string BuildStatus::message() const {
  std::string text;
  if (first_fault != InputFault::none) {
    const std::string range = "the grid reaches " + std::to_string(kCoordinateLimit) +
                              " voxels from its origin, so use larger voxels or a nearer origin";
    text = detail::describe_fault(*this, range) + (overflowed ? "; and " : "");
  }
  if (too_large) {
    text +=
        "the input is too large at this voxel size: a grid holds some 8 billion voxels of surface, or half "
        "as many with an index, a field 4 billion voxels of band, and a build takes "
        "triangles of some 16 billion square voxels in all";
  } else if (overflowed) {
    text += "the grid overflowed: it needs a capacity of " + std::to_string(needed_capacity) + " bricks";
  }
  return text;
}

}  // namespace voxhood
