// What the flood needs and leaves, for each slot of the scratch table.
#pragma once

#include <cstdint>

#include "raster/build_job.hpp"

namespace voxhood::detail {

/// Starts zeroed.
struct BrickWalls {
  /// For sheets and then bodies, and for each axis: the voxels with a wall between their centre and the next
  /// one up, which may lie in the next brick.
  std::uint64_t blocked[2][3];

  std::uint64_t leaders;  ///< The lowest cell of each of the brick's regions.
};

/// Most bricks of a surface have two regions: one on each side.
inline constexpr std::uint32_t kRegionsPerCapacity = 4;

struct Seals {
  std::uint64_t* cells;          ///< Those that are sealed off.
  std::uint32_t* first_regions;  ///< Zero for a brick that was added after the flood.
};

}  // namespace voxhood::detail
