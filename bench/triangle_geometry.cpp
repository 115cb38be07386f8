#include "triangle_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace voxhood::bench {
namespace {

std::array<Segment, 3> sides_of(const Corners& triangle) {
  const auto& [a, b, c] = triangle;
  return {Segment{a, b}, Segment{b, c}, Segment{c, a}};
}

double distance_to_segment(const Point& point, const Segment& segment) {
  const Point along = segment[1] - segment[0];
  const Point offset = point - segment[0];
  const double squared_length = glm::dot(along, along);
  const double share =
      squared_length > 0 ? std::clamp(glm::dot(offset, along) / squared_length, 0.0, 1.0) : 0;
  return glm::length(offset - share * along);
}

double distance_to_sides(const Point& point, const Corners& triangle) {
  double least = HUGE_VAL;
  for (const Segment& side : sides_of(triangle)) least = std::min(least, distance_to_segment(point, side));
  return least;
}

/// Zero for a triangle without area.
Point unit_normal_of(const Corners& triangle) {
  const Point normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
  return glm::length(normal) > 0 ? glm::normalize(normal) : normal;
}

/// Whether the point's shadow along the normal lies strictly inside.
bool lies_over(const Point& point, const Corners& triangle, const Point& normal) {
  return std::ranges::all_of(sides_of(triangle), [&](const Segment& side) {
    return glm::dot(glm::cross(side[1] - side[0], point - side[0]), normal) > 0;
  });
}

}  // namespace

Corners corners_at(const io::Mesh& mesh, std::size_t triangle) {
  const auto corner = [&](std::size_t number) {
    return point_of(mesh.vertices[mesh.indices[3 * triangle + number]]);
  };
  return {corner(0), corner(1), corner(2)};
}

double distance_between(const Point& point, const Corners& triangle) {
  const Point normal = unit_normal_of(triangle);
  return lies_over(point, triangle, normal) ? std::abs(glm::dot(point - triangle[0], normal))
                                            : distance_to_sides(point, triangle);
}

double distance_between(const Segment& one, const Segment& other) {
  double least = std::min({distance_to_segment(one[0], other), distance_to_segment(one[1], other),
                           distance_to_segment(other[0], one), distance_to_segment(other[1], one)});
  const Point along = one[1] - one[0];
  const Point other_along = other[1] - other[0];
  const Point normal = glm::cross(along, other_along);
  if (const double squared_area = glm::dot(normal, normal); squared_area > 0) {
    const double share = glm::dot(glm::cross(other[0] - one[0], other_along), normal) / squared_area;
    least = std::min(least, distance_to_segment(one[0] + std::clamp(share, 0.0, 1.0) * along, other));
  }
  return least;
}

double distance_between(const Corners& one, const Corners& other) {
  if (cross_clearly(one, other, 0)) return 0;
  double least = HUGE_VAL;
  for (const Point& corner : one) least = std::min(least, distance_between(corner, other));
  for (const Point& corner : other) least = std::min(least, distance_between(corner, one));
  for (const Segment& side : sides_of(one)) {
    for (const Segment& other_side : sides_of(other)) {
      least = std::min(least, distance_between(side, other_side));
    }
  }
  return least;
}

std::optional<Point> clear_crossing(const Segment& segment, const Corners& triangle, double tolerance) {
  const Point normal = unit_normal_of(triangle);
  const double start = glm::dot(segment[0] - triangle[0], normal);
  const double end = glm::dot(segment[1] - triangle[0], normal);
  if (std::min(start, end) >= -tolerance || std::max(start, end) <= tolerance) return std::nullopt;
  const Point point = segment[0] + start / (start - end) * (segment[1] - segment[0]);
  if (!lies_over(point, triangle, normal) || distance_to_sides(point, triangle) < tolerance) {
    return std::nullopt;
  }
  return point;
}

bool cross_clearly(const Corners& one, const Corners& other, double tolerance) {
  const auto pierces = [&](const Corners& needle, const Corners& face) {
    return std::ranges::any_of(sides_of(needle), [&](const Segment& side) {
      return clear_crossing(side, face, tolerance).has_value();
    });
  };
  return pierces(one, other) || pierces(other, one);
}

}  // namespace voxhood::bench
