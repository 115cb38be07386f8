#pragma once

#include <string>

#include "backend/executor.hpp"
#include "voxhood/error.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// An overflowed grid is empty, and an answer from it would pass for a true one. Waits for the stream.
inline void require_whole(const Grid& grid, Stream stream) {
  const BuildStatus status = grid.status(stream);
  if (status.overflowed) throw Error("cannot query a grid whose last build failed: " + status.message());
}

/// A host pointer in a kernel would end the user's whole CUDA context.
inline void require_reachable(Executor& executor, const void* address, const char* name) {
  if (address == nullptr) throw Error(std::string(name) + " is null");
  if (!executor.can_reach(address)) {
    throw Error(std::string(name) +
                " is in host memory that the GPU cannot reach; use a Buffer, or the call without _async");
  }
}

}  // namespace voxhood::detail
