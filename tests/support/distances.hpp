// Distances between shapes and voxels of size 1, by methods that the library does not use.
#pragma once

#include <glm/glm.hpp>

#include "voxhood/shapes.hpp"

namespace voxhood::test {

using Point = glm::dvec3;

inline Point point_of(const auto& vector) { return {vector.x, vector.y, vector.z}; }

double distance_to(const Point& point, Int3 voxel);

/// Zero if they meet.
double distance_to(const Sphere& sphere, Int3 voxel);
double distance_to(const Capsule& capsule, Int3 voxel);
double distance_to(const OrientedBox& box, Int3 voxel);
double distance_to(const Box& box, Int3 voxel);

/// Negative inside; exact outside.
double signed_distance(const Point& point, const Sphere& sphere);
double signed_distance(const Point& point, const Capsule& capsule);
double signed_distance(const Point& point, const OrientedBox& box);
double signed_distance(const Point& point, const Box& box);

/// Moved, and then thinner all round by `inset`.
Sphere placed(Sphere sphere, const Point& offset, double inset = 0);
Capsule placed(Capsule capsule, const Point& offset, double inset = 0);
OrientedBox placed(OrientedBox box, const Point& offset, double inset = 0);
Box placed(Box box, const Point& offset, double inset = 0);

/// The least value of a convex function between 0 and 1, by golden sections.
template <class Function>
double least_of(Function function, int steps = 44) {
  constexpr double kShare = 0.381966011250105;
  double low = 0;
  double high = 1;
  double inner = kShare;
  double least = function(inner);
  for (; steps > 0; --steps) {
    const double other =
        inner - low > high - inner ? inner - (inner - low) * kShare : inner + (high - inner) * kShare;
    const double value = function(other);
    if (value < least) {
      (other < inner ? high : low) = inner;
      inner = other;
      least = value;
    } else {
      (other < inner ? low : high) = other;
    }
  }
  return least;
}

}  // namespace voxhood::test
