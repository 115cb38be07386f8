#pragma once

#include <cstddef>

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Rebuilds and rays on the CPU, beside Embree's with as many threads. Defined where Embree is installed.
Section time_against_embree(const Subject& subject, std::size_t rays, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
