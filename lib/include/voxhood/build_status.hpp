#pragma once

#include <cstdint>
#include <string>

#include "voxhood/detail/portable.hpp"

namespace voxhood {

/// Why a triangle was left out.
enum class TriangleFault : std::uint8_t {
  none,
  bad_index,     ///< An index is past the last vertex.
  not_finite,    ///< A vertex is infinite or not a number.
  out_of_range,  ///< A vertex lies beyond kCoordinateLimit voxels from the origin.
};

/// How a grid's last build ended.
struct BuildStatus {
  /// A capacity that holds this mesh, for Grid::reserve. It is the exact number of bricks unless the grid
  /// was far too small; then it is an estimate with a margin.
  std::uint32_t needed_capacity = 0;

  /// Faulty triangles are left out, and the others are voxelised.
  std::uint32_t skipped_triangles = 0;
  std::uint32_t first_skipped_triangle = 0;  ///< Counted from 0.
  TriangleFault first_fault = TriangleFault::none;

  /// The bricks did not fit, and the grid is empty.
  bool overflowed = false;

  /// They overflowed, and no capacity would do: the voxels must be larger.
  bool too_large = false;

  [[nodiscard]] VOXHOOD_HD bool ok() const { return !overflowed && skipped_triangles == 0; }

  /// What went wrong, in words; empty if nothing did.
  [[nodiscard]] std::string message() const;
};

}  // namespace voxhood
