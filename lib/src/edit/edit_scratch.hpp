// An Editor's scratch memory.
#pragma once

#include <cstdint>
#include <list>

#include "table/voxel_bounds.hpp"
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

/// What a voxel has of its solid.
struct VoxelMaterial {
  std::uint32_t instance_id = kNoId;
  Color color{};

  [[nodiscard]] VOXHOOD_HD bool exists() const {
    return instance_id != kNoId || (color.red | color.green | color.blue | color.alpha) != 0;
  }
};

/// A level-0 brick in which a carve lays bare some voxels that have no material; see reveal.hpp.
struct BareBrick {
  Order order;
  std::uint64_t blank;  ///< Those voxels.
  std::uint64_t stops;  ///< The voxels that were empty or had a material.

  /// For each face and row, the depth of the first such voxel beyond the brick; zero if none was found.
  std::uint32_t stop_depths[6][16];

  VoxelMaterial materials[64];
};

/// Totals of the added voxels minus the carved ones, modulo 2^64.
struct EditTally {
  std::uint64_t voxels;
  std::uint64_t full_voxels;
  VoxelBounds bounds;

  VOXHOOD_HD friend EditTally operator+(const EditTally& a, const EditTally& b) {
    return {a.voxels + b.voxels, a.full_voxels + b.full_voxels, a.bounds + b.bounds};
  }
};

/// Zero between edits.
struct EditCounters {
  EditTally tally;
  std::uint64_t wanted_indices;
  std::uint32_t changes[kLevels];
  std::uint32_t wanted_slots;
  std::uint32_t opened_slots;
  std::uint32_t added_bricks;  ///< Minus the removed bricks, modulo 2^32.
  std::uint32_t bare_bricks;
};

/// How an edit in place ended.
struct EditOutcome {
  enum class Overflow : std::uint8_t { none, grid, brush, list, bare_list, table };

  Overflow overflow;
  std::uint32_t wanted_slots;
  std::uint64_t wanted_indices;
  std::uint32_t bare_bricks;
};

class EditScratch {
 public:
  struct Records {
    EditCounters counters;
    EditOutcome last;
    EditStatus status;
  };

  /// The bricks that an edit may touch unless Editor::reserve has asked for more.
  static constexpr std::uint32_t kMinEditBricks = 4096;

  static constexpr std::uint64_t kSpareChanges = 128;

  /// Returns `scratch`, after replacing it if it is null or belongs to another Place.
  static EditScratch& in(const Context& context, std::unique_ptr<EditScratch>& scratch);

  explicit EditScratch(const Context& context);

  /// Grows the list to hold the changes of this many level-0 bricks.
  void grow_list(const Context& context, std::uint64_t bricks);

  /// The fewest bricks for which grow_list makes a list of this length.
  VOXHOOD_HD static constexpr std::uint64_t bricks_for_list(std::uint64_t changes) {
    return divide_up<std::uint64_t>(2 * (changes - smaller(changes, kSpareChanges)), 3);
  }

  /// A grid with these settings, and with a capacity of at least `edit_bricks`. It is the first of `brushes`.
  Grid& brush_for(const Context& context, GridSettings settings);

  Place place;
  std::uint32_t edit_bricks = kMinEditBricks;
  Buffer<Records> records;
  Buffer<Change> changes;
  Buffer<BareBrick> bare_bricks;  ///< Empty until a carve reveals material.
  Buffer<std::uint32_t> locks;
  Workspace packing;
  Voxelizer voxelizer;
  std::list<Grid> brushes;  ///< The last few kinds, so that a frame may use several.
};

}  // namespace voxhood::detail
