#include "support/distances.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace voxhood::test {
namespace {

glm::dquat rotation_of(const OrientedBox& box) {
  return glm::normalize(glm::dquat(box.rotation.w, box.rotation.x, box.rotation.y, box.rotation.z));
}

OrientedBox oriented(const Box& box) {
  return {(point_of(box.min) + point_of(box.max)) / 2.0, (point_of(box.max) - point_of(box.min)) / 2.0};
}

/// The least distance from a box's edges to something convex.
template <class DistanceTo>
double from_edges(const OrientedBox& box, DistanceTo distance_to) {
  const auto corner = [&](int number) {
    const auto sign = [&](int bit) { return (number & bit) != 0 ? 1 : -1; };
    return point_of(box.center) +
           rotation_of(box) * (point_of(box.half_size) * Point(sign(1), sign(2), sign(4)));
  };
  double least = HUGE_VAL;
  for (int edge = 0; edge < 24; ++edge) {
    const int step = 1 << edge % 3;
    if ((edge / 3 & step) != 0) continue;
    const Point from = corner(edge / 3);
    const Point to = corner(edge / 3 + step);
    least = std::min(least, least_of([&](double share) { return distance_to(from + (to - from) * share); }));
  }
  return least;
}

}  // namespace

double distance_to(const Point& point, Int3 voxel) {
  return glm::distance(point, glm::clamp(point, point_of(voxel), point_of(voxel) + 1.0));
}

double distance_to(const Sphere& sphere, Int3 voxel) {
  return std::max(distance_to(point_of(sphere.center), voxel) - sphere.radius, 0.0);
}

double distance_to(const Capsule& capsule, Int3 voxel) {
  const Point run = point_of(capsule.end) - point_of(capsule.start);
  return std::max(least_of([&](double share) {
                    return distance_to(point_of(capsule.start) + run * share, voxel);
                  }) - capsule.radius,
                  0.0);
}

double distance_to(const OrientedBox& box, Int3 voxel) {
  // The nearest points of two polyhedra include one on an edge.
  const glm::dmat3 to_own = glm::mat3_cast(glm::inverse(rotation_of(box)));
  const auto to_box = [&](const Point& point) {
    return glm::length(
        glm::max(glm::abs(to_own * (point - point_of(box.center))) - point_of(box.half_size), 0.0));
  };
  return std::min(from_edges(box, [&](const Point& point) { return distance_to(point, voxel); }),
                  from_edges({point_of(voxel) + 0.5, {0.5, 0.5, 0.5}}, to_box));
}

double distance_to(const Box& box, Int3 voxel) {
  return glm::length(glm::max(
      glm::max(point_of(box.min) - point_of(voxel) - 1.0, point_of(voxel) - point_of(box.max)), 0.0));
}

double signed_distance(const Point& point, const Sphere& sphere) {
  return glm::distance(point, point_of(sphere.center)) - sphere.radius;
}

double signed_distance(const Point& point, const Capsule& capsule) {
  const Point run = point_of(capsule.end) - point_of(capsule.start);
  const Point offset = point - point_of(capsule.start);
  return glm::distance(offset, run * std::clamp(glm::dot(offset, run) / glm::dot(run, run), 0.0, 1.0)) -
         capsule.radius;
}

double signed_distance(const Point& point, const OrientedBox& box) {
  const Point beyond =
      glm::abs(glm::inverse(rotation_of(box)) * (point - point_of(box.center))) - point_of(box.half_size);
  return glm::length(glm::max(beyond, 0.0)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
}

double signed_distance(const Point& point, const Box& box) { return signed_distance(point, oriented(box)); }

Sphere placed(Sphere sphere, const Point& offset, double inset) {
  return {point_of(sphere.center) + offset, sphere.radius - inset};
}

Capsule placed(Capsule capsule, const Point& offset, double inset) {
  return {point_of(capsule.start) + offset, point_of(capsule.end) + offset, capsule.radius - inset};
}

OrientedBox placed(OrientedBox box, const Point& offset, double inset) {
  return {point_of(box.center) + offset, point_of(box.half_size) - inset, box.rotation};
}

Box placed(Box box, const Point& offset, double inset) {
  return {point_of(box.min) + offset + inset, point_of(box.max) + offset - inset};
}

}  // namespace voxhood::test
