// Converts a caller's shape to a field's voxels. Only this step takes doubles.
#pragma once

#include <concepts>

#include "voxhood/convex_hull.hpp"
#include "voxhood/detail/collision/in_voxels.hpp"
#include "voxhood/detail/field/contact/ball.hpp"
#include "voxhood/detail/field/contact/convex.hpp"

namespace voxhood::detail {

template <class T>
concept FieldShape = Shape<T> || std::same_as<T, Cylinder> || std::same_as<T, voxhood::Triangle> ||
                     std::same_as<T, PlacedHull>;

namespace smooth {

/// No shape is larger, and no search goes farther. In voxels.
inline constexpr float kLongest = 4.0F * kCoordinateLimit;

/// A shape whose own centre is still zero.
template <class Shape>
struct Placement {
  Doubles position;  ///< As Sampler::position_of gives it.
  Shape shape;

  [[nodiscard]] VOXHOOD_HD bool has_valid_size() const {
    return shape.radius >= 0 && shape.extent().manhattan_length() <= 3 * kLongest;
  }

  [[nodiscard]] VOXHOOD_HD bool is_valid() const {
    return has_valid_size() && Sampler::is_in_range(position);
  }
};

/// A field and a shape in the same local coordinates.
template <class Shape>
struct Meeting {
  NearField field;
  Shape shape;

  /// The placement must be valid.
  VOXHOOD_HD static Meeting of(const Sampler& sampler, const Placement<Shape>& placed) {
    const CubePoint center = CubePoint::of(placed.position);
    Meeting meeting{{sampler, center.cube}, placed.shape};
    meeting.shape.center = center.within;
    return meeting;
  }
};

/// Not a number for a length that is negative or too long for a float.
VOXHOOD_HD inline float voxels_of(const Sampler& sampler, double length) {
  const double voxels = length * sampler.field().voxels_per_length;
  return voxels >= 0 && voxels <= FLT_MAX ? static_cast<float>(voxels) : NAN;
}

VOXHOOD_HD inline Placement<Ball> place(const Sampler& sampler, const Sphere& sphere) {
  return {sampler.position_of(sphere.center), {{}, voxels_of(sampler, sphere.radius)}};
}

VOXHOOD_HD inline Placement<Convex> place(const TurnedBox& box, Convex::Kind kind) {
  const auto floats = [](const Vec& vector) {
    return Floats::from([&](int axis) { return static_cast<float>(vector[axis]); });
  };
  return {Doubles::from([&](int axis) { return box.center[axis] - 0.5; }),
          {{},
           box.is_valid() ? 0 : NAN,
           kind,
           floats(box.half_size),
           {floats(box.axes[0]), floats(box.axes[1]), floats(box.axes[2])}}};
}

template <class AnyBox>
  requires std::same_as<AnyBox, Box> || std::same_as<AnyBox, OrientedBox>
VOXHOOD_HD Placement<Convex> place(const Sampler& sampler, const AnyBox& box) {
  return place(in_voxels(sampler.field().space, box), Convex::Kind::box);
}

VOXHOOD_HD inline Placement<Convex> place(const Sampler& sampler, const Cylinder& cylinder) {
  const OrientedBox around{
      cylinder.center, {cylinder.radius, cylinder.half_height, cylinder.radius}, cylinder.rotation};
  return place(in_voxels(sampler.field().space, around), Convex::Kind::cylinder);
}

VOXHOOD_HD inline Placement<Convex> place(const Sampler& sampler, const Capsule& capsule) {
  const Doubles start = sampler.position_of(capsule.start);
  const Doubles end = sampler.position_of(capsule.end);
  const Floats half = Floats::of((end - start) * 0.5);
  const Floats along = direction_of(half);
  const Floats across = Axes{}.tangent_to(along);
  return {(start + end) * 0.5,
          {{},
           voxels_of(sampler, capsule.radius),
           Convex::Kind::capsule,
           {0, half.length(), 0},
           {across, along, cross(across, along)}}};
}

VOXHOOD_HD inline Placement<Convex> place(const Sampler& sampler, const voxhood::Triangle& triangle) {
  const Doubles a = sampler.position_of(triangle.a);
  const Doubles b = sampler.position_of(triangle.b);
  const Doubles c = sampler.position_of(triangle.c);
  const Doubles middle = (a + b + c) * (1.0 / 3);
  const Axes corners{Floats::of(a - middle), Floats::of(b - middle), Floats::of(c - middle)};
  const Floats half_size = Floats::from([&](int axis) {
    return larger(std::fabs(corners.x[axis]), larger(std::fabs(corners.y[axis]), std::fabs(corners.z[axis])));
  });
  return {middle, {{}, voxels_of(sampler, triangle.radius), Convex::Kind::triangle, half_size, corners}};
}

VOXHOOD_HD inline Placement<Convex> place(const Sampler& sampler, const PlacedHull& placed) {
  const HullView& hull = placed.hull;
  const double scale = sampler.field().voxels_per_length;
  TurnedBox around =
      in_voxels(sampler.field().space, OrientedBox{placed.position, hull.half_size, placed.rotation});
  around.center = around.center + (around.axes[0] * hull.center.x + around.axes[1] * hull.center.y +
                                   around.axes[2] * hull.center.z) *
                                      scale;
  Placement<Convex> result = place(around, Convex::Kind::hull);
  if (!hull.is_usable()) result.shape.radius = NAN;
  result.shape.hull_corners = hull.corners;
  result.shape.hull_faces = hull.faces;
  result.shape.hull_corner_count = hull.corner_count;
  result.shape.hull_face_count = hull.face_count;
  result.shape.hull_scale = static_cast<float>(scale);
  return result;
}

}  // namespace smooth
}  // namespace voxhood::detail
