// The answers of a TriangleIndex's queries.
#pragma once

#include <cstdint>

#include "voxhood/attributes.hpp"

namespace voxhood {

struct TriangleId {
  std::uint32_t instance_id = kNoId;  ///< Instance::id; 0 for a lone mesh.
  std::uint32_t triangle = kNoId;     ///< Counted from 0 within its mesh.

  friend bool operator==(const TriangleId&, const TriangleId&) = default;
};

/// What a ray or a search for the closest point found. Without a hit, all fields have their defaults.
struct TriangleHit {
  /// In world units, and never negative: how far the ray went, or how far away the point is.
  float distance = 0;

  Float3 point{};  ///< In world space, rounded to floats.

  std::uint32_t instance_id = kNoId;  ///< As in TriangleId.
  std::uint32_t triangle = kNoId;

  /// The point is (1 - u - v) a + u b + v c, for the corners a, b and c in the mesh's order.
  float u = 0;
  float v = 0;

  VOXHOOD_HD explicit operator bool() const { return triangle != kNoId; }
};

/// Two triangles. `first` comes before `second` in the order of the instances, and then of their triangles.
struct TrianglePair {
  TriangleId first;
  TriangleId second;

  friend bool operator==(const TrianglePair&, const TrianglePair&) = default;
};

// NOLINTNEXTLINE(performance-enum-size): a FeaturePair then has no padding.
enum class FeatureKind : std::uint32_t { vertex_face, edge_edge };

/// A vertex and a face, or two edges, that have no vertex in common.
struct FeaturePair {
  FeatureKind kind = FeatureKind::vertex_face;

  /// The vertex and the face's corners, or the ends of one edge and of the other, numbered within their
  /// meshes.
  std::uint32_t vertices[4] = {};

  /// The face itself, and for a vertex or an edge the first triangle that has it.
  TriangleId first;
  TriangleId second;

  /// The share of the step, from 0 to 1, at which the fields below hold. It is 0 for a near pair.
  float time = 0;

  float distance = 0;  ///< In world units; never negative.

  /// The closest point on each feature, in world space, rounded to floats.
  Float3 first_point{};
  Float3 second_point{};

  /// Each vertex's weight in its feature's closest point. A feature's weights add up to 1.
  float weights[4] = {};

  /// Of unit length, from the first feature towards the second. Where they touch, it is the normal of their
  /// plane that opposes the second one's motion, or zero if they span no plane.
  Float3 normal{};
};

}  // namespace voxhood
