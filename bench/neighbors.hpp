#pragma once

#include <cstddef>

#include "point_clouds.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Times builds of a neighbour search, and counts of each point's neighbours. On a GPU it times a sorted grid
/// as well, unless the cloud has a period or groups.
Section time_neighbor_counts(const PointCloud& cloud, const Stopwatch& stopwatch);

/// Times the other queries, in a uniform cloud: a kernel of the user's, lists, the nearest, other positions,
/// and doubles.
Section time_neighbor_queries(std::size_t count, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
