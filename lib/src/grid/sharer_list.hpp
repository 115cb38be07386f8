// How much of a grid's memory its sharers get, and their form in a file.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "table/spilling_set.hpp"
#include "voxhood/detail/table/sharers.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

VOXHOOD_HD constexpr std::uint64_t capacity_for_sharers(std::uint64_t count) { return 2 * count; }

/// The shape of the block that a build fills. It holds a sharer for each chain.
constexpr Sharers sharers_for(std::uint32_t capacity) {
  return {capacity / 2, SpillingSet<Sharer>::slots_for(capacity), 0};
}

struct ListedSharer {
  Int3 lowest_voxel;  ///< Of the brick.
  std::uint32_t id;
  std::uint64_t cells;
};

/// Those of a grid on the CPU, by brick and then by id.
std::vector<ListedSharer> list_sharers(const Grid& grid);

/// Replaces a grid's sharers, and grows it if they need that. Throws unless each names voxels of `table`,
/// which is the grid's table in host memory. Waits for the stream.
void set_sharers(Grid& grid, const BrickTable& table, std::span<const ListedSharer> sharers, Stream stream);

}  // namespace voxhood::detail
