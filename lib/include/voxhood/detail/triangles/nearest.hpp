// The point of a triangle or a parallelogram that is nearest to the origin. Either may have no area.
#pragma once

#include "voxhood/detail/triangles/poses.hpp"

namespace voxhood::detail::triangles {

/// `point` is corner + u * first side + v * second side.
template <class T>
struct NearestPoint {
  Triple<T> point;
  T u;
  T v;

  [[nodiscard]] VOXHOOD_HD NearestPoint or_nearer(NearestPoint other) const {
    if (dot(other.point, other.point) < dot(point, point)) return other;
    return *this;
  }
};

/// It measures from the nearer end, since the other may be very far. The point does not depend on which end
/// comes first, so triangles tie exactly on an edge that they share.
template <class T>
VOXHOOD_HD NearestPoint<T> nearest_between(NearestPoint<T> from, NearestPoint<T> to) {
  const Triple<T> run = to.point - from.point;
  T order = dot(to.point, to.point) - dot(from.point, from.point);
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) order = order != 0 ? order : run[axis];
  if (order < 0) {
    const NearestPoint<T> other = from;
    from = to;
    to = other;
  }
  const Triple<T> edge = to.point - from.point;
  const T along = -dot(from.point, edge);
  const T squared_length = dot(edge, edge);
  if (along <= 0) return from;
  if (along >= squared_length) return to;
  const T share = along / squared_length;
  return {from.point + edge * share, from.u + (to.u - from.u) * share, from.v + (to.v - from.v) * share};
}

/// On the whole plane; u and v are NaN if the sides span none. Orthogonalising them keeps slivers accurate.
template <class T>
VOXHOOD_HD NearestPoint<T> nearest_on_plane(const Triple<T>& corner, const Triple<T>& first_side,
                                            const Triple<T>& second_side) {
  const T inverse = 1 / dot(first_side, first_side);
  const T along = -dot(corner, first_side) * inverse;
  const T lean = dot(second_side, first_side) * inverse;
  const Triple<T> height = second_side - first_side * lean;
  const Triple<T> on_line = corner + first_side * along;
  const T v = -dot(on_line, height) / dot(height, height);
  return {on_line + height * v, along - lean * v, v};
}

template <class T>
VOXHOOD_HD NearestPoint<T> nearest_on_triangle(const CornersOf<T>& corners) {
  const NearestPoint<T> a{corners.at[0], 0, 0};
  const NearestPoint<T> b{corners.at[1], 1, 0};
  const NearestPoint<T> c{corners.at[2], 0, 1};
  const NearestPoint<T> foot = nearest_on_plane(a.point, b.point - a.point, c.point - a.point);
  if (foot.u > 0 && foot.v > 0 && foot.u + foot.v < 1) return foot;
  return nearest_between(a, b).or_nearer(nearest_between(b, c)).or_nearer(nearest_between(c, a));
}

template <class T>
VOXHOOD_HD NearestPoint<T> nearest_on_parallelogram(const Triple<T>& corner, const Triple<T>& first_side,
                                                    const Triple<T>& second_side) {
  const NearestPoint<T> foot = nearest_on_plane(corner, first_side, second_side);
  if (foot.u > 0 && foot.v > 0 && foot.u < 1 && foot.v < 1) return foot;
  const NearestPoint<T> a{corner, 0, 0};
  const NearestPoint<T> b{corner + first_side, 1, 0};
  const NearestPoint<T> c{b.point + second_side, 1, 1};
  const NearestPoint<T> d{corner + second_side, 0, 1};
  return nearest_between(a, b)
      .or_nearer(nearest_between(b, c))
      .or_nearer(nearest_between(c, d))
      .or_nearer(nearest_between(d, a));
}

}  // namespace voxhood::detail::triangles
