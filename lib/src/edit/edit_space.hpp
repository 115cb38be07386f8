// An editor's scratch memory, all from one resource.
#pragma once

#include <cstdint>
#include <list>

#include "table/reach.hpp"
#include "voxelize/workspace.hpp"
#include "voxhood/editor.hpp"
#include "voxhood/voxelizer.hpp"

namespace voxhood::detail {

/// A brick that the walk has listed.
struct Change {
  Order order;
  std::uint64_t to_visit;
  std::uint64_t cells;
  std::uint64_t full_cells;
  std::uint32_t parent;
  std::uint32_t slot;         ///< In the old table, or kNoSlot.
  std::uint32_t first_index;  ///< Of a new stretch of indices, or kNoIndex.

  /// Once the walk is done. Zero if the table is not to hold it.
  [[nodiscard]] VOXHOOD_HD std::uint64_t mask() const {
    return full_cells == kAllCells && !BrickKey::of_order(order).is_root() ? 0 : cells;
  }

  [[nodiscard]] VOXHOOD_HD bool needs_slot() const { return slot == kNoSlot && mask() != 0; }
};

/// Of the voxels that were added, less those that were carved, modulo 2^64.
struct EditTally {
  std::uint64_t voxels;
  std::uint64_t full_voxels;
  Reach reach;

  VOXHOOD_HD friend EditTally operator+(const EditTally& a, const EditTally& b) {
    return {a.voxels + b.voxels, a.full_voxels + b.full_voxels, a.reach + b.reach};
  }
};

/// Zero between edits.
struct EditCounters {
  EditTally tally;
  std::uint64_t wanted_indices;
  std::uint32_t changes[kLevels];
  std::uint32_t wanted_slots;
  std::uint32_t opened_slots;
  std::uint32_t added_bricks;  ///< Less those that were taken out, modulo 2^32.
};

/// How an edit in place ended.
struct EditOutcome {
  enum class Lack : std::uint8_t { none, whole_grid, whole_brush, list, table };

  Lack lack;
  std::uint32_t wanted_slots;
  std::uint64_t wanted_indices;
};

class EditSpace {
 public:
  struct Records {
    EditCounters counters;
    EditOutcome last;
    EditStatus status;
  };

  /// The bricks that an edit may touch before anybody has asked for room.
  static constexpr std::uint32_t kLeastRoom = 4096;

  /// Makes a new one unless `space` has this memory.
  static EditSpace& in(std::unique_ptr<EditSpace>& space, MemoryResource& memory, Stream stream);

  EditSpace(MemoryResource& resource, Stream stream);

  /// Makes room to list the changes of this many level-0 bricks.
  void grow_list(std::uint64_t bricks, Stream stream);

  /// A grid with these settings, and with `room` at least. It is the first of `brushes`.
  Grid& brush_for(GridSettings settings, Stream stream);

  MemoryResource* memory;
  std::uint32_t room = kLeastRoom;
  Buffer<Records> records;
  Buffer<Change> changes;
  Buffer<std::uint32_t> locks;
  Workspace packing;
  Voxelizer voxelizer;
  std::list<Grid> brushes;  ///< The last few kinds, so that a frame may use several.
};

}  // namespace voxhood::detail
