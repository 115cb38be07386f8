// Holds a sample of the triangle index's answers against brute force. Whatever lies within a thousandth of
// the input's `edge` of a decision may go either way.
#pragma once

#include <span>

#include "triangle_inputs.hpp"
#include "voxhood/shapes.hpp"
#include "voxhood/triangle_hit.hpp"

namespace voxhood::bench {

bool are_first_hits(const TriangleInput& input, std::span<const Ray> rays, std::span<const TriangleHit> hits);

bool are_closest_points(const TriangleInput& input, std::span<const Double3> points, double radius,
                        std::span<const TriangleHit> hits);

/// Whether the triangles that cross or lie within the margin are among the pairs.
bool hold_all_near_triangles(const TriangleInput& input, double margin, std::span<const TrianglePair> pairs);

bool are_intersections(const TriangleInput& input, std::span<const TrianglePair> pairs);

bool are_near_pairs(const TriangleInput& input, double margin, std::span<const FeaturePair> pairs);

/// Features that are within the margin at the start, the middle or the end of the step must be listed, and no
/// later than that.
bool are_impacts(const TriangleInput& input, std::span<const Double3> next_vertices, double margin,
                 std::span<const FeaturePair> pairs);

}  // namespace voxhood::bench
