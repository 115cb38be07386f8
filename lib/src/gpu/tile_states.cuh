#pragma once

#include <cub/agent/single_pass_scan_operators.cuh>

#include "gpu/launch.cuh"
#include "voxelize/build_job.hpp"

namespace voxhood::detail::gpu {

/// Carries the scan of runs from tile to tile within one launch, by CUB's decoupled look-back.
/// A Run is small enough to be published with its flag in a single store.
using TileStates = cub::ScanTileState<Run, true>;

inline std::size_t bytes_of_tile_states(std::uint32_t tiles) {
  std::size_t bytes = 0;
  check(TileStates::AllocationSize(static_cast<int>(tiles), bytes), "size the scan");
  return bytes;
}

inline TileStates tile_states_of(const BuildJob& job) {
  TileStates states;
  check(states.Init(static_cast<int>(job.tiles), job.tile_states, bytes_of_tile_states(job.tiles)),
        "set up the scan");
  return states;
}

}  // namespace voxhood::detail::gpu
