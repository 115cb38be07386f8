// Benchmarks of distance fields. Each answer is checked against the CPU's.
#pragma once

#include <cstddef>

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Rebuilds at several resolutions and bands, and from harder forms of the mesh.
Section time_field_builds(const Subject& subject, const Stopwatch& stopwatch);

/// Builds from other fields and from a grid, and the surface's extraction. The CPU halves the resolution.
Section time_field_operations(const Subject& whole, const Stopwatch& stopwatch);

/// `count` queries of each kind.
Section time_field_queries(const Subject& subject, std::size_t count, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
