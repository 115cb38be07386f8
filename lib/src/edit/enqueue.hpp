// The parts of the editor that the back ends run. All of it only enqueues, once the scratch memory has grown.
#pragma once

#include <variant>

#include "edit/edit_scratch.hpp"

namespace voxhood::detail {

struct Edit {
  /// Meshes, points and voxels have become a grid by now.
  std::variant<Sphere, Capsule, Box, OrientedBox, const Grid*> brush;
  bool adds;
  Paint paint;
  bool counts_in_status;
  bool reveals_material = false;
};

/// Grows the scratch memory for `scratch.edit_bricks` and this grid.
void reserve_for_edits(const Context& context, EditScratch& scratch, const Grid& grid);

/// Throws if a shape is faulty, or too large to add.
void enqueue_edit(const Context& context, EditScratch& scratch, Grid& grid, const Edit& edit);

/// The operands have been checked.
void enqueue_operation(const Context& context, EditScratch& scratch, Grid& result,
                       const Operation& operation);

/// Copies a grid into a table with slots for `spare_bricks` more bricks.
void enqueue_repack(const Context& context, EditScratch& scratch, Grid& result, const Grid& grid,
                    std::uint32_t spare_bricks);

/// Copies a grid without an index into one with an index. A solid regains the full bricks at its surface.
void enqueue_indexing(const Context& context, EditScratch& scratch, Grid& result, const Grid& grid);

}  // namespace voxhood::detail
