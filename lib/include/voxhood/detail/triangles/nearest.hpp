// The point of a triangle or a parallelogram that is nearest to the origin. Either may have no area.
#pragma once

#include "voxhood/detail/triangles/poses.hpp"

namespace voxhood::detail::triangles {

/// `point` is first + u * (second - first) + v * (third - first), for the polygon's first three corners.
template <class T>
struct NearestPoint {
  Triple<T> point;
  T u;
  T v;

  [[nodiscard]] VOXHOOD_HD T squared_distance() const { return dot(point, point); }

  /// Converts a point whose u and v count from this corner towards b and c.
  [[nodiscard]] VOXHOOD_HD NearestPoint converted(const NearestPoint& local, const NearestPoint& b,
                                                  const NearestPoint& c) const {
    return {local.point, u + (b.u - u) * local.u + (c.u - u) * local.v,
            v + (b.v - v) * local.u + (c.v - v) * local.v};
  }

  [[nodiscard]] VOXHOOD_HD NearestPoint or_nearer(NearestPoint other) const {
    if (other.squared_distance() < squared_distance()) return other;
    return *this;
  }
};

template <class T>
VOXHOOD_HD void exchange(NearestPoint<T>& a, NearestPoint<T>& b) {
  const NearestPoint<T> former = a;
  a = b;
  b = former;
}

/// It measures from the nearer end, since the other may be very far. The point does not depend on which end
/// comes first, so triangles tie exactly on an edge that they share.
template <class T>
VOXHOOD_HD NearestPoint<T> nearest_between(NearestPoint<T> from, NearestPoint<T> to) {
  const Triple<T> run = to.point - from.point;
  T order = to.squared_distance() - from.squared_distance();
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) order = order != 0 ? order : run[axis];
  if (order < 0) exchange(from, to);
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

/// Doubles get the polygons with a corner so far away that the plane must be measured from the nearest one.
template <class T>
inline constexpr bool kStartsAtNearestCorner = sizeof(T) == sizeof(double);

template <class T>
VOXHOOD_HD NearestPoint<T> nearest_on_triangle(const CornersOf<T>& corners) {
  NearestPoint<T> a{corners.at[0], 0, 0};
  NearestPoint<T> b{corners.at[1], 1, 0};
  NearestPoint<T> c{corners.at[2], 0, 1};
  if (kStartsAtNearestCorner<T>) {
    if (b.squared_distance() < a.squared_distance()) exchange(a, b);
    if (c.squared_distance() < a.squared_distance()) exchange(a, c);
  }
  const NearestPoint<T> foot = nearest_on_plane(a.point, b.point - a.point, c.point - a.point);
  if (foot.u > 0 && foot.v > 0 && foot.u + foot.v < 1) {
    // A corner at the origin must tie with its neighbours, though rounding has moved the foot inside.
    return a.converted(foot, b, c).or_nearer(b).or_nearer(c);
  }
  return nearest_between(a, b).or_nearer(nearest_between(b, c)).or_nearer(nearest_between(c, a));
}

/// The fourth corner lies opposite the first.
template <class T>
VOXHOOD_HD NearestPoint<T> nearest_on_parallelogram(const Triple<T> (&corners)[4]) {
  NearestPoint<T> a{corners[0], 0, 0};
  NearestPoint<T> b{corners[1], 1, 0};
  NearestPoint<T> c{corners[2], 0, 1};
  NearestPoint<T> d{corners[3], 1, 1};
  if (kStartsAtNearestCorner<T>) {
    if (b.or_nearer(d).squared_distance() < a.or_nearer(c).squared_distance()) {
      exchange(a, b);
      exchange(c, d);
    }
    if (c.squared_distance() < a.squared_distance()) {
      exchange(a, c);
      exchange(b, d);
    }
  }
  const NearestPoint<T> foot = nearest_on_plane(a.point, b.point - a.point, c.point - a.point);
  if (foot.u > 0 && foot.v > 0 && foot.u < 1 && foot.v < 1) return a.converted(foot, b, c);
  return nearest_between(a, b)
      .or_nearer(nearest_between(b, d))
      .or_nearer(nearest_between(d, c))
      .or_nearer(nearest_between(c, a));
}

}  // namespace voxhood::detail::triangles
