// The first and the last step of every build. Passes, or other steps that fill the scratch table, go between.
#pragma once

#include <cstddef>

#include "raster/build_job.hpp"
#include "voxhood/detail/exec/context.hpp"

namespace voxhood::detail {

/// The scratch that TableJob::tile_states needs.
std::size_t tile_state_bytes(const Context& context, const TableLimits& limits);

/// Empties the scratch table, and turns the triangles into footprints.
void begin_build(const Context& context, const BuildJob& job);

/// Packs the scratch table into the grid's, and writes the header and the status.
void end_build(const Context& context, const BuildJob& job);

}  // namespace voxhood::detail
