#pragma once

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Times carving and adding spheres of radius 16 voxels at different places on the surface, a rebuild for
/// comparison, and operations on entire grids. Runs on a surface and on a solid.
Section time_edits(const Subject& subject, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
