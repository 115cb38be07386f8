// Benchmarks of the triangle index. A sample of each answer is checked against brute force.
#pragma once

#include <cstddef>
#include <span>

#include "subject.hpp"
#include "timing.hpp"
#include "triangle_inputs.hpp"

namespace voxhood::bench {

/// Builds, pairs, a step, rays and closest points, with at most `most_queries` in a batch.
Section time_triangle_index(const Subject& subject, std::size_t most_queries, const Stopwatch& stopwatch);

/// The main kinds of work, on 2^N triangles for each N in `triangle_bits`.
Section time_hard_triangles(const HardTriangles& kind, std::span<const int> triangle_bits,
                            std::size_t most_queries, const Stopwatch& stopwatch);

/// Builds FCL's tree, and collides it with itself. It must find at least half of the `expected` pairs.
/// Defined where FCL is installed.
Timing time_fcl_intersections(const Subject& subject, std::size_t expected, const Stopwatch& stopwatch);

}  // namespace voxhood::bench
