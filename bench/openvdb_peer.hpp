// OpenVDB on the same work, with as many threads as OpenMP has.
#pragma once

#include "query_sets.hpp"
#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// meshToVolume at its cheapest: unsigned, a band of 0.75 voxels, and every clean-up pass turned off.
Timing time_openvdb_build(const Subject& subject, const Stopwatch& stopwatch);

/// meshToLevelSet, with this band on each side.
Timing time_openvdb_level_set(const Subject& subject, double band, const Stopwatch& stopwatch);

/// On a mask grid of the same voxels, with a caching accessor for each thread.
Timing time_openvdb_lookups(const VoxelList& list, const QuerySet& set, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
