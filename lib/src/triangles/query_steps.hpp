// The queries of triangle_view.hpp as steps.
#pragma once

#include <cstddef>
#include <cstdint>

#include "grid/locations.hpp"
#include "voxhood/triangle_view.hpp"

namespace voxhood::detail::triangles {

/// The fallbacks in doubles would otherwise claim registers that the walks do not need.
constexpr std::uint32_t kResidentRayBlocks = 10;
constexpr std::uint32_t kResidentClosestBlocks = 16;

struct FirstHitStep {
  static constexpr std::uint32_t kResidentBlocks = kResidentRayBlocks;

  TriangleView view;
  InstanceFilter filter;
  const Ray* rays;

  VOXHOOD_HD TriangleHit operator()(std::size_t task) const {
    return voxhood::cast_ray(view, rays[task], filter);
  }
};

struct AnyHitStep {
  static constexpr std::uint32_t kResidentBlocks = kResidentRayBlocks;

  TriangleView view;
  InstanceFilter filter;
  const Ray* rays;
  std::uint8_t* answers;

  VOXHOOD_HD void operator()(std::size_t task) const {
    answers[task] = ray_hits(view, rays[task], filter) ? 1 : 0;
  }
};

struct ClosestStep {
  static constexpr std::uint32_t kResidentBlocks = kResidentClosestBlocks;

  TriangleView view;
  InstanceFilter filter;
  Locations points;
  double radius;

  VOXHOOD_HD TriangleHit operator()(std::size_t task) const {
    return voxhood::closest_point(view, Sphere{points.point(task), radius}, filter);
  }
};

}  // namespace voxhood::detail::triangles
