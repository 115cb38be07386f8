// Numbers all voxels of a grid, also those deep in a solid. The voxels of bricks come first, in the table's
// order, so their rows are their indices. Those of full cells follow.
#pragma once

#include <cstdint>
#include <span>

#include "arrays/call.hpp"
#include "voxhood/editor.hpp"

namespace voxhood::python {

class VoxelRows {
 public:
  /// The grid must be as a build or a repack leaves it. The rows live in the call's scratch memory. Throws
  /// past 2^31 - 1 voxels. Waits for the stream.
  VoxelRows(const Call& call, const Grid& grid);

  [[nodiscard]] std::size_t size() const { return size_; }

  void list(std::span<Int3> voxels) const;

  /// These write kNoIndex for a voxel that is not set.
  void find(VoxelSpan voxels, std::span<std::uint32_t> rows) const;
  void find(PointSpan points, std::span<std::uint32_t> rows) const;

  /// For each voxel, its neighbours' rows, in the lexicographic order of their offsets.
  void find_neighbors(std::span<const Int3> voxels, Adjacency adjacency, std::span<std::uint32_t> rows) const;

  /// What a step needs to know.
  struct Table {
    const detail::TableHeader* header;
    std::uint64_t* full_cells;  ///< For each slot.
    std::uint32_t* firsts;  ///< The first row of each slot's own voxels, and then of each one's full cells.
  };

 private:
  const Call* call_;
  GridSpace space_;
  std::uint32_t slots_;
  std::size_t size_;
  Table table_;
};

constexpr std::uint32_t neighbor_count(Adjacency adjacency) { return adjacency == Adjacency::faces ? 6 : 26; }

}  // namespace voxhood::python
