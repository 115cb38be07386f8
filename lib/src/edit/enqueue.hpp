// The parts of the editor that the back ends run. All of it only enqueues, once the scratch memory has grown.
#pragma once

#include <variant>

#include "edit/edit_space.hpp"

namespace voxhood::detail {

struct Edit {
  /// Meshes, points and voxels have become a grid by now.
  std::variant<Sphere, Capsule, Box, OrientedBox, const Grid*> brush;
  bool adds;
  Paint paint;
  bool counts_in_status;
};

/// Grows the scratch memory for `space.room` and this grid.
void reserve_for_edits(EditSpace& space, const Grid& grid, Stream stream);

/// Throws if a shape is faulty, or too large to add.
void enqueue_edit(EditSpace& space, Grid& grid, const Edit& edit, Stream stream);

/// The operands have been checked.
void enqueue_operation(EditSpace& space, Grid& result, const Operation& operation, Stream stream);

/// A copy of another grid, in a table with room for `spare_bricks` more.
void enqueue_repack(EditSpace& space, Grid& result, const Grid& grid, std::uint32_t spare_bricks,
                    Stream stream);

}  // namespace voxhood::detail
