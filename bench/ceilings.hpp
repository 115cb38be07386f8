#pragma once

#include <cstddef>
#include <vector>

#include "timing.hpp"

namespace voxhood::bench {

/// A copy of `mebibytes`, and random reads from that much and from a table that fits the cache.
std::vector<Timing> measure_ceilings(const Stopwatch& stopwatch, std::size_t mebibytes);

}  // namespace voxhood::bench
