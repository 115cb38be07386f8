#pragma once

#include <cstdint>
#include <string>

#include "voxhood/attributes.hpp"

namespace voxhood {

/// Why a triangle or a point was left out.
enum class InputFault : std::uint8_t {
  none,
  bad_index,     ///< An index is past the last vertex.
  not_finite,    ///< A coordinate or a transform is infinite or not a number.
  out_of_range,  ///< A position lies beyond kCoordinateLimit voxels from the origin.

  /// An index is past the last material or texture coordinate. Such a triangle counts as left out, though it
  /// sets its voxels, as if it had no material.
  bad_appearance,
};

/// How a grid's last build ended.
struct BuildStatus {
  /// A capacity that is enough for this input; pass it to Grid::reserve. For a surface without attributes it
  /// is the exact number of bricks, unless the grid was far too small; then it is an estimate with a margin.
  std::uint32_t needed_capacity = 0;

  /// In the solid modes, the number of edges at which the surface ends. Holes are not an error.
  std::uint32_t open_edges = 0;

  /// Faulty triangles and points are left out, and the others are voxelised.
  std::uint32_t skipped_triangles = 0;
  std::uint32_t skipped_points = 0;
  std::uint32_t first_skipped = 0;               ///< The first one's number within its mesh, from 0.
  std::uint32_t first_skipped_instance = kNoId;  ///< Its position in the scene's list of instances.
  InputFault first_fault = InputFault::none;

  /// The bricks did not fit, and the grid is empty.
  bool overflowed = false;

  /// The grid overflowed and no capacity would be enough. Use larger voxels.
  bool too_large = false;

  /// The grid is complete, but the further ids of the voxels that several instances share did not fit. Until
  /// it is built with `needed_capacity`, a filter sees only each voxel's first instance. Blocking builds
  /// grow.
  bool lacks_shared_ids = false;

  /// What else the solid modes repaired; docs/modes.md has the rules. None of it is an error.
  std::uint32_t doubled_triangles = 0;  ///< Those that repeat another face, or lie back to back with one.
  std::uint32_t turned_triangles = 0;   ///< Those that were turned over to agree with their neighbours.
  std::uint32_t sealing_triangles = 0;  ///< Those that bound no body, so that they only seal space off.

  [[nodiscard]] VOXHOOD_HD bool ok() const { return !overflowed && first_fault == InputFault::none; }

  /// What went wrong, in words; empty if nothing did.
  [[nodiscard]] std::string message() const;
};

}  // namespace voxhood
