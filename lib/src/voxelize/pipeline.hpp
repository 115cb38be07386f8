// The order of a build's steps. All of it only enqueues.
#pragma once

#include <cstddef>

#include "grid/locations.hpp"
#include "voxelize/color/appearance_source.hpp"
#include "voxelize/workspace.hpp"

namespace voxhood::detail {

BuildJob job_for(Grid& grid, const TriangleSource& triangles, const BuildArrays& arrays,
                 Workspace::Counters* counters);

void enqueue_build(const Context& context, Grid& grid, const TriangleSource& triangles,
                   const BuildArrays& arrays, Workspace::Counters* counters,
                   const AppearanceSource& appearance);
void enqueue_build(const Context& context, Grid& grid, const Locations& points, const BuildArrays& arrays,
                   Workspace::Counters* counters);

/// Snaps the triangles and reports their faults, but leaves the grid empty.
void enqueue_footprints(const Context& context, Grid& grid, const TriangleSource& triangles,
                        const BuildArrays& arrays, Workspace::Counters* counters,
                        const AppearanceSource& appearance);

}  // namespace voxhood::detail
