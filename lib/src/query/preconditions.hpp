#pragma once

#include <string>

#include "voxhood/error.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// An overflowed grid is empty, and an answer from it would pass for a true one. Waits for the stream.
inline void require_whole(const Grid& grid, Stream stream) {
  const BuildStatus status = grid.status(stream);
  if (status.overflowed) throw Error("cannot query a grid whose last build failed: " + status.message());
}

}  // namespace voxhood::detail
