// The nearest point of a field's surface: Newton steps down the gradient, and slides along the surface until
// the way back to the query is normal to it.
#pragma once

#include "voxhood/detail/field/sampler.hpp"

namespace voxhood::detail {

/// Moves `offset`, which counts voxels from `start`, onto the surface. False if it finds none.
VOXHOOD_HD inline bool descend_to_surface(const Sampler& sampler, const CubePoint& start, Floats& offset,
                                          Floats& normal) {
  constexpr int kMaxSteps = 12;
  constexpr float kTolerance = 0.002F;
  VOXHOOD_NO_UNROLL
  for (int step = 0; step < kMaxSteps; ++step) {
    const CubePoint point = start.moved(offset);
    const CubeCorners corners = sampler.corners_of(point.cube);
    if (!corners.are_any_stored) return false;
    const Slope slope = corners.at(point.within);
    const float distance = slope.value * sampler.field().voxels_per_step;
    const float steepness = slope.gradient.length() * sampler.field().voxels_per_step;
    if (steepness == 0 && !corners.are_in_band()) return false;
    // On a ridge the slopes cancel, and any way leads down.
    normal = steepness > 0 ? slope.gradient.unit() : Floats{0.48F, 0.6F, 0.64F};
    if (std::fabs(distance) < kTolerance) return true;
    // Away from the surface a gentle slope is a ridge or the band's edge, and the distance is the better
    // guide.
    offset = offset - normal * (distance / larger(steepness, std::fabs(distance) < 0.5F ? 0.5F : 1.0F));
  }
  return false;
}

VOXHOOD_HD inline FieldHit closest_on_surface(const Sampler& sampler, const Double3& query) {
  constexpr int kMaxSlides = 4;
  constexpr float kMinSlide = 0.02F;
  const Triple<double> position = sampler.position_of(query);
  const FieldSample sample = sampler.sample(query);
  if (!Sampler::is_in_range(position)) return {sample.distance};
  const CubePoint start = CubePoint::of(position);

  Floats best{};
  float shortest = HUGE_VALF;
  Floats aside{};  // From the best point to the foot of the query on its tangent plane.
  float gain = 1;
  VOXHOOD_NO_UNROLL
  for (int round = 0; round <= kMaxSlides; ++round) {
    Floats offset = best + aside * gain;
    Floats normal{};
    if (descend_to_surface(sampler, start, offset, normal) && offset.length() < shortest) {
      best = offset;
      shortest = offset.length();
      // A convex surface falls away from its tangent plane, so a whole slide overshoots.
      const Floats left = normal * dot(normal, offset) - offset;
      if (round > 0) gain /= larger(1 - dot(left, aside) / dot(aside, aside), 0.5F);
      aside = left;
    } else {
      gain *= 0.4F;
    }
    if (aside.length() * gain < kMinSlide) break;
  }
  if (shortest == HUGE_VALF) return {sample.distance};
  FieldHit hit = sampler.hit_at(start.moved(best),
                                std::copysign(shortest * sampler.field().voxel_size, sample.distance));
  hit.started_inside = sample.distance < 0;
  return hit;
}

}  // namespace voxhood::detail
