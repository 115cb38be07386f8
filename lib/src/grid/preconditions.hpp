#pragma once

#include <string>

#include "grid/grid_access.hpp"
#include "voxhood/error.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// An overflowed grid is empty, so its answers would look valid but be wrong. Waits for the stream.
inline void require_not_overflowed(const Grid& grid, Stream stream) {
  const BuildStatus status = grid.status(stream);
  if (status.overflowed) throw Error("cannot query a grid whose last build failed: " + status.message());
}

inline void require_index(const Grid& grid) {
  GridAccess::check_not_moved(grid);
  if (!grid.channels().index) throw Error("the grid keeps no index; ask for one in GridSettings::channels");
}

inline void require_same_device(const Grid& a, const Grid& b) {
  if (GridAccess::place(a).backend() != GridAccess::place(b).backend()) {
    throw Error("the grids are on different back ends; use Grid::copy_to");
  }
  if (a.device() != b.device()) {
    throw Error("one grid is on " + name_of_device(a.device()) + " and the other on " +
                name_of_device(b.device()) + "; use Grid::copy_to");
  }
}

inline void require_alike(const Grid& a, const Grid& b) {
  if (a.space() != b.space()) {
    throw Error("the grids differ in voxel size or origin, so they share no voxels");
  }
  require_same_device(a, b);
}

}  // namespace voxhood::detail
