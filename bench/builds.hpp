// Benchmarks of all builds except a single mesh's conservative one. Each is checked against a CPU build.
#pragma once

#include <cstddef>

#include "subject.hpp"
#include "timing.hpp"

namespace voxhood::bench {

/// Every mode, without attributes and with them.
Section time_modes(const Subject& subject, const Stopwatch& stopwatch);

/// Colours from vertices and from images of several sizes, also on input that is hard for them.
Section time_colors(const Subject& subject, const Stopwatch& stopwatch);

/// Instances of the mesh, each 64 voxels long, turned at random and standing apart.
Section time_instances(const Subject& subject, std::size_t count, const Stopwatch& stopwatch);

/// Shuffled points on the mesh's surface and throughout its box.
Section time_points(const Subject& subject, std::size_t count, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
