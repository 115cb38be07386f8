#pragma once

#include <cstddef>

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Rebuilds a scene of the mesh as it bends and swells, in grids, a field and a triangle index that are too
/// small for some frames. Throws if a frame differs from the CPU's build, or if memory grows.
Section soak(const Subject& subject, std::size_t frames, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
