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

/// The way from the query to a point of the surface, in voxels.
struct Way {
  Floats offset{};
  float length = HUGE_VALF;
};

/// Descends from `first` voxels beside the query, and then slides.
VOXHOOD_HD inline Way way_from(const Sampler& sampler, const CubePoint& start, const Floats& first) {
  constexpr int kMaxSlides = 4;
  constexpr float kMinSlide = 0.02F;
  Way best{first};
  Floats aside{};  // From the best point to the foot of the query on its tangent plane.
  float gain = 1;
  VOXHOOD_NO_UNROLL
  for (int round = 0; round <= kMaxSlides; ++round) {
    Floats offset = best.offset + aside * gain;
    Floats normal{};
    if (descend_to_surface(sampler, start, offset, normal) && offset.length() < best.length) {
      best = {offset, offset.length()};
      // A convex surface falls away from its tangent plane, so a whole slide overshoots.
      const Floats left = normal * dot(normal, offset) - offset;
      if (round > 0) gain /= larger(1 - dot(left, aside) / dot(aside, aside), 0.5F);
      aside = left;
    } else {
      gain *= 0.4F;
    }
    if (aside.length() * gain < kMinSlide) break;
  }
  return best;
}

VOXHOOD_HD inline FieldHit closest_on_surface(const Sampler& sampler, const FieldPoint& query) {
  const FieldSample sample = sampler.sample(query);
  const FieldHit miss{.distance = sample.distance, .started_inside = sample.distance < 0};
  if (!query.is_in_range) return miss;
  const CubePoint start = query.at;
  const float expected = sample.distance / sampler.field().voxel_size;

  // On a ridge the gradient may lead between two walls, and to the farther. Starts on all sides find both.
  constexpr float kDetour = 0.5F;
  Way best;
  VOXHOOD_NO_UNROLL
  for (std::uint32_t attempt = 0; attempt <= 8; ++attempt) {
    const Floats first = attempt == 0 ? Floats{} : Floats::of(corner_offset(attempt - 1) * 2 - Ints::all(1));
    if (const Way way = way_from(sampler, start, first); way.length < best.length) best = way;
    if (!sample.is_in_band || best.length < std::fabs(expected) + kDetour) break;
  }
  // The distance to a sheet without thickness, or to a buried face, falls to a valley and not through zero.
  const bool is_valley = sample.is_in_band && best.length == HUGE_VALF;
  const Floats outwards = Floats::of(sample.gradient).unit();
  if (is_valley) best = {outwards * -expected, std::fabs(expected)};
  if (best.length == HUGE_VALF) return miss;

  FieldHit hit = sampler.hit_at(start.moved(best.offset),
                                std::copysign(best.length * sampler.field().voxel_size, expected));
  if (is_valley) hit.normal = outwards.narrowed();
  hit.started_inside = miss.started_inside;
  return hit;
}

}  // namespace voxhood::detail
