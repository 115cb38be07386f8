#include "triangle_checks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "triangle_geometry.hpp"

namespace voxhood::bench {
namespace {

double tolerance_of(const TriangleInput& input) { return 1e-3 * input.edge; }

/// A reported distance is rounded to a float.
bool is_same_distance(const TriangleInput& input, float reported, double distance) {
  return std::abs(reported - distance) <= tolerance_of(input) + 1e-6 * distance;
}

/// Whether is_right(number) holds for 16 numbers that are spread evenly below `count`.
template <class IsRight>
bool holds_for_sample(std::size_t count, IsRight is_right) {
  const std::size_t stride = count / 16 + 1;
  bool holds = true;
#pragma omp parallel for reduction(&& : holds)
  for (std::size_t number = stride / 2; number < count; number += stride) holds = holds && is_right(number);
  return holds;
}

/// The same for some of all triangles, and for some in pairs, where a missed pair is likelier.
template <class Pair, class IsRight>
bool holds_for_sampled_triangles(const TriangleInput& input, std::span<const Pair> pairs, IsRight is_right) {
  return holds_for_sample(input.size(), is_right) && holds_for_sample(pairs.size(), [&](std::size_t pair) {
           return is_right(pairs[pair].first.triangle);
         });
}

std::span<const std::uint32_t> vertices_at(const io::Mesh& mesh, std::size_t triangle) {
  return std::span(mesh.indices).subspan(3 * triangle, 3);
}

bool share_vertex(std::span<const std::uint32_t> one, std::span<const std::uint32_t> other) {
  return std::ranges::find_first_of(one, other) != one.end();
}

/// The triangles whose boxes come within the margin of this one's.
std::vector<std::size_t> triangles_around(const io::Mesh& mesh, std::size_t triangle, double margin) {
  const auto box_of = [&](std::size_t number) {
    const auto [a, b, c] = corners_at(mesh, number);
    return std::pair(glm::min(a, glm::min(b, c)), glm::max(a, glm::max(b, c)));
  };
  const auto [low, high] = box_of(triangle);
  std::vector<std::size_t> around;
  for (std::size_t other = 0; other < mesh.indices.size() / 3; ++other) {
    const auto [other_low, other_high] = box_of(other);
    const Point gap = glm::max(low - other_high, other_low - high);
    if (std::max({gap.x, gap.y, gap.z}) <= margin) around.push_back(other);
  }
  return around;
}

/// A FeaturePair's kind and vertices, in an order that does not depend on how it was found.
struct Features {
  FeatureKind kind;
  std::array<std::uint32_t, 4> vertices;

  Features(FeatureKind their_kind, std::array<std::uint32_t, 4> numbers)
      : kind(their_kind), vertices(numbers) {
    auto& [a, b, c, d] = vertices;
    if (kind == FeatureKind::vertex_face) {
      std::sort(vertices.begin() + 1, vertices.end());
      return;
    }
    if (b < a) std::swap(a, b);
    if (d < c) std::swap(c, d);
    if (c < a) vertices = {c, d, a, b};
  }

  explicit Features(const FeaturePair& pair) : Features(pair.kind, std::to_array(pair.vertices)) {}

  friend bool operator==(const Features&, const Features&) = default;

  template <class PositionOf>
  [[nodiscard]] double distance(PositionOf position_of) const {
    Point at[4];
    std::ranges::transform(vertices, at, position_of);
    return kind == FeatureKind::vertex_face ? distance_between(at[0], Corners{at[1], at[2], at[3]})
                                            : distance_between(Segment{at[0], at[1]}, Segment{at[2], at[3]});
  }
};

/// The pairs within the margin that have the triangle's first vertex or its first edge.
std::vector<Features> features_near(const io::Mesh& mesh, std::size_t triangle, double margin) {
  const std::span edge = vertices_at(mesh, triangle).first(2);
  std::vector<Features> near;
  for (const std::size_t other : triangles_around(mesh, triangle, margin)) {
    const std::span face = vertices_at(mesh, other);
    if (!share_vertex(edge.first(1), face)) {
      near.push_back({FeatureKind::vertex_face, {edge[0], face[0], face[1], face[2]}});
    }
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::array side{face[corner], face[(corner + 1) % 3]};
      if (edge[0] == edge[1] || side[0] == side[1] || share_vertex(edge, side)) continue;
      near.push_back({FeatureKind::edge_edge, {edge[0], edge[1], side[0], side[1]}});
    }
  }
  const auto position_of = [&](std::uint32_t vertex) { return point_of(mesh.vertices[vertex]); };
  std::erase_if(near, [&](const Features& features) { return features.distance(position_of) > margin; });
  return near;
}

/// `pose` is the input at `time`.
bool hold_all_near_features(const TriangleInput& input, const io::Mesh& pose, float time, double margin,
                            std::span<const FeaturePair> pairs) {
  return holds_for_sampled_triangles(input, pairs, [&](std::size_t triangle) {
    const std::span vertex = vertices_at(pose, triangle).first(1);
    std::vector<Features> missing = features_near(pose, triangle, margin - tolerance_of(input));
    for (const FeaturePair& pair : pairs) {
      if (pair.time <= time && share_vertex(vertex, pair.vertices)) std::erase(missing, Features(pair));
    }
    return missing.empty();
  });
}

Point position_during(const Double3& start, const Double3& end, double time) {
  return point_of(start) + time * (point_of(end) - point_of(start));
}

bool have_their_distances(const TriangleInput& input, std::span<const Double3> next_vertices,
                          std::span<const FeaturePair> pairs) {
  return holds_for_sample(pairs.size(), [&](std::size_t number) {
    const FeaturePair& pair = pairs[number];
    return is_same_distance(input, pair.distance, Features(pair).distance([&](std::uint32_t vertex) {
      return position_during(input.mesh.vertices[vertex], next_vertices[vertex], pair.time);
    }));
  });
}

}  // namespace

bool are_first_hits(const TriangleInput& input, std::span<const Ray> rays,
                    std::span<const TriangleHit> hits) {
  const double beyond_mesh = 8 * input.longest_side();
  return holds_for_sample(rays.size(), [&](std::size_t number) {
    const TriangleHit& hit = hits[number];
    const Point origin = point_of(rays[number].origin);
    const Point direction = glm::normalize(point_of(rays[number].direction));
    const double tolerance = tolerance_of(input) + 1e-6 * hit.distance;
    const Segment path{origin, origin + direction * (hit ? hit.distance : beyond_mesh)};
    for (std::size_t triangle = 0; triangle < input.size(); ++triangle) {
      if (clear_crossing(path, corners_at(input.mesh, triangle), tolerance)) return false;
    }
    return !hit || distance_between(path[1], corners_at(input.mesh, hit.triangle)) <= tolerance;
  });
}

bool are_closest_points(const TriangleInput& input, std::span<const Double3> points, double radius,
                        std::span<const TriangleHit> hits) {
  return holds_for_sample(points.size(), [&](std::size_t number) {
    double least = HUGE_VAL;
    for (std::size_t triangle = 0; triangle < input.size(); ++triangle) {
      least = std::min(least, distance_between(point_of(points[number]), corners_at(input.mesh, triangle)));
    }
    const TriangleHit& hit = hits[number];
    return hit ? is_same_distance(input, hit.distance, least) : least > radius - tolerance_of(input);
  });
}

bool hold_all_near_triangles(const TriangleInput& input, double margin, std::span<const TrianglePair> pairs) {
  const io::Mesh& mesh = input.mesh;
  const auto is_listed = [&](std::pair<std::size_t, std::size_t> triangles) {
    return std::ranges::binary_search(pairs, triangles, {}, [](const TrianglePair& pair) {
      return std::pair<std::size_t, std::size_t>(pair.first.triangle, pair.second.triangle);
    });
  };
  return holds_for_sampled_triangles(input, pairs, [&](std::size_t triangle) {
    const Corners corners = corners_at(mesh, triangle);
    return std::ranges::all_of(triangles_around(mesh, triangle, margin), [&](std::size_t other) {
      const bool is_near = cross_clearly(corners, corners_at(mesh, other), tolerance_of(input)) ||
                           distance_between(corners, corners_at(mesh, other)) < margin - tolerance_of(input);
      const bool is_neighbor = share_vertex(vertices_at(mesh, triangle), vertices_at(mesh, other));
      return is_listed(std::minmax(triangle, other)) ? !is_neighbor : is_neighbor || !is_near;
    });
  });
}

bool are_intersections(const TriangleInput& input, std::span<const TrianglePair> pairs) {
  return hold_all_near_triangles(input, 0, pairs) && holds_for_sample(pairs.size(), [&](std::size_t number) {
           return distance_between(corners_at(input.mesh, pairs[number].first.triangle),
                                   corners_at(input.mesh, pairs[number].second.triangle)) <=
                  tolerance_of(input);
         });
}

bool are_near_pairs(const TriangleInput& input, double margin, std::span<const FeaturePair> pairs) {
  const auto is_within = [&](const FeaturePair& pair) {
    return pair.distance <= margin + tolerance_of(input);
  };
  return hold_all_near_features(input, input.mesh, 0, margin, pairs) &&
         have_their_distances(input, input.mesh.vertices, pairs) && std::ranges::all_of(pairs, is_within);
}

bool are_impacts(const TriangleInput& input, std::span<const Double3> next_vertices, double margin,
                 std::span<const FeaturePair> pairs) {
  io::Mesh pose = input.mesh;
  for (const float time : {0.0F, 0.5F, 1.0F}) {
    for (std::size_t vertex = 0; vertex < pose.vertices.size(); ++vertex) {
      pose.vertices[vertex] = position_during(input.mesh.vertices[vertex], next_vertices[vertex], time);
    }
    if (!hold_all_near_features(input, pose, time, margin, pairs)) return false;
  }
  return have_their_distances(input, next_vertices, pairs);
}

}  // namespace voxhood::bench
