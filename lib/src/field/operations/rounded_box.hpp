// Every shape is a box with a radius around it: a sphere's box is a point, and a capsule's a segment.
#pragma once

#include <cmath>
#include <numbers>
#include <variant>

#include "voxhood/detail/collision/in_voxels.hpp"
#include "voxhood/field_operations.hpp"

namespace voxhood::detail {

/// In voxel space.
struct RoundedBox {
  TurnedBox box;
  double radius;

  [[nodiscard]] bool is_valid() const {
    return box.is_valid() && is_within(box.half_size, DBL_MAX) && radius >= 0;
  }

  [[nodiscard]] double area() const {
    const Vec& half = box.half_size;
    return 8 * (half[0] * half[1] + half[1] * half[2] + half[2] * half[0]) +
           4 * std::numbers::pi * radius * (half[0] + half[1] + half[2] + radius);
  }

  /// Negative inside. A large shape needs doubles.
  [[nodiscard]] VOXHOOD_HD double distance_to(const Vec& point) const {
    const Vec past = Vec::from([&](int axis) { return std::fabs(dot(point - box.center, box.axes[axis])); }) -
                     box.half_size;
    const Vec outside = Vec::from([&](int axis) { return larger(past[axis], 0.0); });
    return std::sqrt(dot(outside, outside)) + smaller(largest(past), 0.0) - radius;
  }
};

inline RoundedBox rounded_box_of(const GridSpace& space, const Capsule& capsule) {
  const Vec start = to_voxels(space, capsule.start);
  const Vec end = to_voxels(space, capsule.end);
  const Heading heading = Heading::of(end - start);
  const Vec along = heading.length > 0 ? heading.unit : Vec{{1, 0, 0}};
  const Vec across =
      Heading::of(cross(along, std::fabs(along[0]) < 0.5 ? Vec{{1, 0, 0}} : Vec{{0, 1, 0}})).unit;
  return {{(start + end) * 0.5, {{heading.length / 2, 0, 0}}, {along, across, cross(along, across)}},
          length_in_voxels(space, capsule.radius)};
}

/// The operand must be a shape.
inline RoundedBox rounded_box_of(const GridSpace& space, const FieldOperand& shape) {
  if (const auto* const sphere = std::get_if<Sphere>(&shape)) {
    return rounded_box_of(space, Capsule{sphere->center, sphere->center, sphere->radius});
  }
  if (const auto* const capsule = std::get_if<Capsule>(&shape)) return rounded_box_of(space, *capsule);
  if (const auto* const box = std::get_if<Box>(&shape)) return {in_voxels(space, *box), 0};
  return {in_voxels(space, std::get<OrientedBox>(shape)), 0};
}

}  // namespace voxhood::detail
