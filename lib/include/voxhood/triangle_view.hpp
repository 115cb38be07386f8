// Rays and closest points on the triangles of a TriangleIndex, for one thread.
#pragma once

#include "voxhood/detail/triangles/closest_search.hpp"
#include "voxhood/detail/triangles/ray_search.hpp"
#include "voxhood/shapes.hpp"
#include "voxhood/triangle_hit.hpp"

namespace voxhood {

/// A trivially copyable handle to a TriangleIndex, used as a GridView is. It sees every later build, and is
/// valid until the index grows or is destroyed.
class TriangleView {
 public:
  VOXHOOD_HD friend const detail::triangles::IndexArrays& arrays_of(const TriangleView& view) {
    return view.arrays_;
  }

 private:
  friend class TriangleIndex;

  explicit TriangleView(const detail::triangles::IndexArrays& arrays) : arrays_(arrays) {}

  detail::triangles::IndexArrays arrays_;
};

/// The first triangle that a ray meets, from either side and with its edges. Of several at one distance, the
/// earliest in the input wins. A ray without a direction, or with a number that is not finite, hits nothing,
/// but its limit on distance may be infinite.
VOXHOOD_HD inline TriangleHit cast_ray(const TriangleView& triangles, const Ray& ray,
                                       const InstanceFilter& filter = {}) {
  return detail::triangles::search_along<TriangleHit>(arrays_of(triangles), ray, filter);
}

/// Whether cast_ray would hit. It stops at any triangle, so it is faster.
VOXHOOD_HD inline bool ray_hits(const TriangleView& triangles, const Ray& ray,
                                const InstanceFilter& filter = {}) {
  return detail::triangles::search_along<bool>(arrays_of(triangles), ray, filter);
}

/// The point on any triangle that is nearest to the sphere's centre, if it lies within the radius. The radius
/// may be infinite. Of several triangles at the reported distance, the earliest in the input wins.
VOXHOOD_HD inline TriangleHit closest_point(const TriangleView& triangles, const Sphere& around,
                                            const InstanceFilter& filter = {}) {
  return detail::triangles::closest_hit(arrays_of(triangles), around, filter);
}

}  // namespace voxhood
