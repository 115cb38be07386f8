#pragma once

#include <vector>

#include "timing.hpp"

namespace voxhood::bench {

/// Sweeps the size of the inputs that hurt: shapes that rest on a floor, and meshes that are all holes.
std::vector<Section> time_hard_input(const Stopwatch& stopwatch);

}  // namespace voxhood::bench
