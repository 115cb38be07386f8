#pragma once

#include <vector>

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Rebuilds with ten and a hundred times the triangles, the voxels and the instances: a section for each.
std::vector<Section> time_scaling(const Subject& subject, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
