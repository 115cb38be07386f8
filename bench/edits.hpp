#pragma once

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Spheres of radius 16 voxels, each carved or added at another place on the surface, beside a rebuild; and
/// operations on whole grids. For a surface and for a solid.
Section time_edits(const Subject& subject, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
