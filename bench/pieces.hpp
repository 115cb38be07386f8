#pragma once

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Times searches for pieces, their moments, lookups and splits: in the mesh's solid at three resolutions, in
/// its surface, in the solid cut into blocks, and in dust. The CPU leaves out the highest resolution.
Section time_pieces(const Subject& subject, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
