#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "timing.hpp"

namespace voxhood::bench {

/// Times the textbook neighbour search on a GPU (Green 2010): a dense grid over bounds that it is told, CUB's
/// sort of the bits that the cells need, and a thread for each point in sorted order. It tests in floats.
///
/// One form reads 27 cells, and a tuned one joins them into 9 ranges. Each is timed at its best cell size and
/// block size. `expected` has each point's count.
void time_sorted_grid(std::span<const Float3> points, float radius, std::span<const std::uint32_t> expected,
                      const Stopwatch& stopwatch, Section& section);

}  // namespace voxhood::bench
