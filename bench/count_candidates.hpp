// A narrow phase of the user's that does next to nothing, so that its time is that of the broad phase.
#pragma once

#include <cstdint>
#include <span>

#include "voxhood/triangle_index.hpp"

namespace voxhood::bench {

/// Adds 1 to the count of each candidate pair's first triangle.
void count_candidates_async(const TriangleIndex& index, std::span<std::uint32_t> counts, Stream stream);

}  // namespace voxhood::bench
