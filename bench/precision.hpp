#pragma once

#include <cstddef>

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Times queries in single and in double precision, and the builds and searches whose share of doubles
/// count_doubles.py reports. `count` is the number of rays; other batches are half as long.
Section time_precision(const Subject& subject, std::size_t count, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
