#pragma once

#include <cstddef>
#include <span>

#include "subject.hpp"
#include "timing.hpp"
#include "voxhood/shapes.hpp"

namespace voxhood::bench {

/// `count` queries of each kind; 1920 x 1080 gives a full picture of camera rays. A sample of each batch is
/// checked against the same queries on the CPU.
Section time_collisions(const Subject& subject, std::size_t count, const Stopwatch& stopwatch);

/// FCL's tree over a mesh that deforms, and the spheres' contacts with it. Defined where FCL is installed.
void time_fcl(const Subject& subject, std::span<const Sphere> spheres, const Stopwatch& stopwatch,
              Section& section);

}  // namespace voxhood::bench
