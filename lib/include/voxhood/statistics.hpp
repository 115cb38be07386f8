#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "voxhood/grid.hpp"

namespace voxhood {

struct Statistics {
  std::uint64_t voxels = 0;
  std::uint32_t bricks = 0;  ///< Of all levels.
  std::uint32_t slots = 0;
  double load_factor = 0;  ///< Bricks per slot.

  std::size_t bytes = 0;           ///< The memory that queries read: header, guide words, slots and index.
  std::size_t reserved_bytes = 0;  ///< What the grid has allocated for its capacity, channels included.

  /// The corners of the voxels' bounding box, both included. Zero for an empty grid.
  Int3 min_voxel;
  Int3 max_voxel;

  /// Element d counts the bricks that lie d slots after the start of their home bucket.
  std::vector<std::uint32_t> probe_histogram;
  double mean_probe_distance = 0;

  /// A hash of the table's bytes. It depends on the input and on all settings except capacity and back end.
  /// An edited grid has the digest of the same bricks, freshly packed.
  std::uint64_t digest = 0;
};

/// Copies the table to the host and measures it. Waits for the stream.
Statistics statistics(const Grid& grid, Stream stream = nullptr);

}  // namespace voxhood
