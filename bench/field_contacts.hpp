// Benchmarks of contacts with distance fields. Answers are checked against the CPU's.
#pragma once

#include <cstddef>
#include <vector>

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// `count` small spheres, fewer shapes of each other kind and size, and a thousandth as many pairs of bodies.
std::vector<Section> time_field_contacts(const Subject& subject, std::size_t count,
                                         const Stopwatch& stopwatch);

}  // namespace voxhood::bench
