// The order of a build's steps. All of it only enqueues.
#pragma once

#include <cstddef>

#include "grid/locations.hpp"
#include "voxelize/workspace.hpp"

namespace voxhood::detail {

BuildJob job_for(Grid& grid, const TriangleSource& triangles, const BuildArrays& arrays,
                 Workspace::Counters* counters);

std::size_t index_scan_bytes(const Grid& grid);

void enqueue_build(Grid& grid, const TriangleSource& triangles, const BuildArrays& arrays,
                   Workspace::Counters* counters, Stream stream);
void enqueue_build(Grid& grid, const Locations& points, const BuildArrays& arrays,
                   Workspace::Counters* counters, Stream stream);

}  // namespace voxhood::detail
