// Textbook geometry in doubles, which shares no code with the library.
#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "rays.hpp"
#include "voxhood/io/mesh.hpp"

namespace voxhood::bench {

using Segment = std::array<Point, 2>;
using Corners = std::array<Point, 3>;

Corners corners_at(const io::Mesh& mesh, std::size_t triangle);

double distance_between(const Point& point, const Corners& triangle);
double distance_between(const Segment& one, const Segment& other);
double distance_between(const Corners& one, const Corners& other);

/// Where the segment passes through the triangle, if it does so by more than the tolerance: its ends are that
/// far from the plane, and the point is that far from the edges.
std::optional<Point> clear_crossing(const Segment& segment, const Corners& triangle, double tolerance);

/// Whether an edge of either triangle has a clear crossing with the other.
bool cross_clearly(const Corners& one, const Corners& other, double tolerance);

}  // namespace voxhood::bench
