// A table from a list of bricks, on the host. It gives the bytes that a Voxelizer gives for those bricks.
#pragma once

#include <vector>

#include "table/table_limits.hpp"
#include "voxhood/detail/table/brick_table.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// From level-0 bricks, each given once: adds the levels above, and leaves out what is full.
std::vector<BrickSlot> with_levels(std::vector<BrickSlot> bricks);

/// A table in host memory. Throws unless the bricks, of all levels and in any order, form one tree.
Buffer<std::byte> pack_table(std::vector<BrickSlot> bricks, double load_factor, bool has_index);

inline const TableHeader& header_of(const Buffer<std::byte>& table) {
  return *reinterpret_cast<const TableHeader*>(table.data());
}

/// The table of an edited grid's bricks, freshly packed.
Buffer<std::byte> repacked_table(const BrickTable& edited, const TableLimits& limits);

/// Just enough for a table and its layers; see TableLimits::has_blocks.
std::uint32_t capacity_for(const TableHeader& header, double load_factor, bool has_blocks);

/// Copies a table into a grid that has the capacity for it, and leaves the layers. Waits for the stream.
void set_table(Grid& grid, const Buffer<std::byte>& table, Stream stream);

/// A grid that holds this table, with just enough capacity and uninitialised layers. Waits for the stream.
Grid grid_with(const Buffer<std::byte>& table, GridSettings settings, Stream stream);

/// A copy of an edited grid on the CPU, as a build would leave it.
Grid repacked_on_host(const Grid& edited);

}  // namespace voxhood::detail
