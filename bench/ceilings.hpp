#pragma once

#include <cstddef>
#include <vector>

#include "timing.hpp"

namespace voxhood::bench {

/// Times a copy of `mebibytes`, and random reads from a table of that size and from one that fits the cache.
std::vector<Timing> measure_ceilings(const Stopwatch& stopwatch, std::size_t mebibytes);

}  // namespace voxhood::bench
