// What the sample measures. The simulation needs none of it.
#pragma once

#include <algorithm>
#include <cmath>

#include "cloth.hpp"
#include "voxhood/field_queries.hpp"
#include "voxhood/triangle_pairs.hpp"

struct Touching {
  double share = 0;    ///< Of the particles.
  double deepest = 0;  ///< How far a particle's ball reaches into the surface, in radii.
};

inline Touching touching(const Cloth& cloth, const voxhood::DistanceField& field) {
  Touching result;
  for (const voxhood::FieldSample& sample : voxhood::sample(field, cloth.positions())) {
    if (!sample.is_in_band && sample.distance > 0) continue;
    if (sample.distance < cloth.search_radius()) ++result.share;
    result.deepest = std::max(result.deepest, 1 - sample.distance / cloth.radius());
  }
  result.share /= static_cast<double>(cloth.positions().size());
  return result;
}

/// How many pairs of the cloth's triangles intersect.
inline std::size_t self_intersections(const Cloth& cloth, voxhood::Backend backend) {
  const voxhood::ExtractedMesh mesh = cloth.mesh();
  voxhood::TriangleIndex index({.backend = backend});
  index.build({mesh.vertices, mesh.indices});
  return voxhood::TrianglePairFinder().intersections(index).size();
}

/// The share of the particles that are higher than `height`.
inline double share_above(const Cloth& cloth, double height) {
  const auto count =
      std::ranges::count_if(cloth.positions(), [&](const glm::dvec3& at) { return at.y > height; });
  return static_cast<double>(count) / static_cast<double>(cloth.positions().size());
}

/// The turn about the vertical, in radians, that best takes a cloth from `start` to where it is.
inline double turn_since(const Cloth& cloth, const std::vector<glm::dvec3>& start) {
  const glm::dvec3 center = (start.front() + start.back()) / 2.0;
  double sine = 0;
  double cosine = 0;
  for (std::size_t particle = 0; particle < start.size(); ++particle) {
    const glm::dvec3 from = start[particle] - center;
    const glm::dvec3 to = cloth.positions()[particle] - center;
    sine += from.z * to.x - from.x * to.z;
    cosine += from.x * to.x + from.z * to.z;
  }
  return std::atan2(sine, cosine);
}
