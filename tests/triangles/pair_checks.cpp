// Pairs of triangles and of features against every pair in turn.
#include <set>

#include "support/catch.hpp"
#include "triangles/triangle_model.hpp"

namespace voxhood::test {
namespace {

/// A face, an edge or a vertex. The latter two repeat their last vertex.
struct ModelFeature {
  std::array<std::uint32_t, 3> vertices;
  std::uint32_t face;   ///< The first that has it.
  Point low{HUGE_VAL};  ///< The box around its whole step.
  Point high{-HUGE_VAL};
};

using FeatureList = std::vector<ModelFeature>;

ModelFeature feature_of(const TriangleModel& model, std::array<std::uint32_t, 3> vertices,
                        std::uint32_t face) {
  ModelFeature feature{vertices, face};
  for (const std::uint32_t vertex : vertices) {
    for (const Point& place : {point_of(model.start.at(vertex)), point_of(model.end[vertex])}) {
      feature.low = glm::min(feature.low, place);
      feature.high = glm::max(feature.high, place);
    }
  }
  return feature;
}

/// Each vertex and each edge comes once.
struct ModelFeatures {
  explicit ModelFeatures(const TriangleModel& model) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> seen;
    for (std::uint32_t face = 0; face < model.faces.size(); ++face) {
      const std::array<std::uint32_t, 3>& corners = model.faces[face].vertices;
      faces.push_back(feature_of(model, corners, face));
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::uint32_t own = corners[corner];
        const auto [low, high] = std::minmax(own, corners[(corner + 1) % 3]);
        if (seen.emplace(own, own).second) vertices.push_back(feature_of(model, {own, own, own}, face));
        if (seen.emplace(low, high).second) edges.push_back(feature_of(model, {low, high, high}, face));
      }
    }
    for (const FeatureList* list : {&vertices, &edges}) {
      for (const ModelFeature& feature : *list) {
        first_faces[{feature.vertices[0], feature.vertices[1]}] = feature.face;
      }
    }
  }

  FeatureList vertices;
  FeatureList edges;
  FeatureList faces;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> first_faces;
};

bool boxes_within(const ModelFeature& a, const ModelFeature& b, double margin) {
  const auto along = [&](int axis) {
    return a.low[axis] - b.high[axis] <= margin && b.low[axis] - a.high[axis] <= margin;
  };
  return along(0) && along(1) && along(2);
}

bool may_pair(const TriangleModel& model, const TrianglePairQuery& query, const ModelFeature& a,
              const ModelFeature& b) {
  const bool share_vertex = std::ranges::find_first_of(a.vertices, b.vertices) != a.vertices.end();
  const bool share_instance = model.faces[a.face].id.instance_id == model.faces[b.face].id.instance_id;
  return (!share_vertex || query.keeps_neighbors) && (!share_instance || !query.skips_same_instance);
}

using FacePairs = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

/// The pairs whose boxes come within the margin, in ascending order. Within one list, each comes once.
FacePairs box_pairs(const TriangleModel& model, const TrianglePairQuery& query, const FeatureList& firsts,
                    const FeatureList& seconds, double margin) {
  FacePairs pairs;
  for (std::uint32_t first = 0; first < firsts.size(); ++first) {
    for (std::uint32_t second = &firsts == &seconds ? first + 1 : 0; second < seconds.size(); ++second) {
      if (boxes_within(firsts[first], seconds[second], margin) &&
          may_pair(model, query, firsts[first], seconds[second])) {
        pairs.emplace_back(first, second);
      }
    }
  }
  return pairs;
}

FacePairs faces_of(const TriangleModel& model, const std::vector<TrianglePair>& pairs) {
  FacePairs faces;
  for (const auto& [first, second] : pairs) faces.emplace_back(model.face_of(first), model.face_of(second));
  return faces;
}

/// A vertex and a face, or two edges.
struct ModelPair {
  FeatureKind kind;
  ModelFeature first;
  ModelFeature second;

  [[nodiscard]] bool has_face() const { return kind == FeatureKind::vertex_face; }

  /// The same for each order in which two edges and their ends may be named.
  [[nodiscard]] std::array<std::uint32_t, 4> key() const {
    if (has_face()) return {kNoId, kNoId, first.vertices[0], second.face};
    const auto one = std::minmax(first.vertices[0], first.vertices[1]);
    const auto other = std::minmax(second.vertices[0], second.vertices[1]);
    const auto [low, high] = std::minmax(one, other);
    return {low.first, low.second, high.first, high.second};
  }

  [[nodiscard]] std::array<RealPoint, 4> places(const TriangleModel& model, Real time) const {
    return {model.position(first.vertices[0], time),
            model.position(has_face() ? second.vertices[0] : first.vertices[1], time),
            model.position(second.vertices[has_face() ? 1 : 0], time),
            model.position(second.vertices[2], time)};
  }

  [[nodiscard]] RealPoint gap(const TriangleModel& model, Real time) const {
    const auto [a, b, c, d] = places(model, time);
    return has_face() ? gap_to_triangle(a, {b, c, d}) : gap_between_edges(a, b, c, d);
  }

  /// The distance changes by no more than this during the step.
  [[nodiscard]] Real speed(const TriangleModel& model) const {
    Real most = 0;
    for (const std::uint32_t a : first.vertices) {
      for (const std::uint32_t b : second.vertices) {
        most = std::max(most, glm::distance(model.end[a] - model.start[a], model.end[b] - model.start[b]));
      }
    }
    return most;
  }
};

std::vector<ModelPair> feature_pairs(const TriangleModel& model, const ModelFeatures& all,
                                     const TrianglePairQuery& query, double margin) {
  std::vector<ModelPair> pairs;
  for (const auto& [vertex, face] : box_pairs(model, query, all.vertices, all.faces, margin)) {
    pairs.push_back({FeatureKind::vertex_face, all.vertices[vertex], all.faces[face]});
  }
  for (const auto& [one, other] : box_pairs(model, query, all.edges, all.edges, margin)) {
    pairs.push_back({FeatureKind::edge_edge, all.edges[one], all.edges[other]});
  }
  return pairs;
}

/// Checks that the pair names real features, with their first triangles.
ModelPair named_by(const FeaturePair& found, const TriangleModel& model, const ModelFeatures& all) {
  const bool has_face = found.kind == FeatureKind::vertex_face;
  const auto vertex = [&](int place) {
    return model.offsets.at((place < (has_face ? 1 : 2) ? found.first : found.second).instance_id).vertex +
           found.vertices[place];
  };
  const auto edge = [&](std::uint32_t from, std::uint32_t to, TriangleId triangle) {
    const auto first_face = all.first_faces.find(std::minmax(from, to));
    REQUIRE((first_face != all.first_faces.end() && first_face->second == model.face_of(triangle)));
    return feature_of(model, {from, to, to}, first_face->second);
  };
  if (!has_face) {
    return {found.kind, edge(vertex(0), vertex(1), found.first), edge(vertex(2), vertex(3), found.second)};
  }
  const ModelFeature& face = all.faces.at(model.face_of(found.second));
  REQUIRE((face.vertices == std::array{vertex(1), vertex(2), vertex(3)}));
  return {found.kind, edge(vertex(0), vertex(0), found.first), face};
}

/// Checks one feature's weights and point. Gives the point, and how far floats may have moved it.
std::pair<RealPoint, Real> weighted_point(std::span<const RealPoint> places, const float* weights,
                                          Float3 reported, Real tolerance) {
  RealPoint point = places[0];
  Real error = 0;
  Real sum = 0;
  for (std::size_t place = 0; place < places.size(); ++place) {
    point += (places[place] - places[0]) * Real{weights[place]};
    error += float_error(places[place] - places[0]);
    sum += std::abs(weights[place]);
  }
  REQUIRE(std::abs(sum - 1) < 1e-6);
  REQUIRE(glm::distance(real_point(reported), point) <= tolerance + error + float_error(point));
  return {point, error};
}

void check_fields(const FeaturePair& found, const ModelPair& pair, const TriangleModel& model) {
  const RealPoint gap = pair.gap(model, found.time);
  const Real distance = glm::length(gap);
  const Real tolerance = model.tolerance(distance);
  REQUIRE((found.distance >= 0 && found.time >= 0 && found.time <= 1));
  REQUIRE(std::abs(found.distance - distance) <= tolerance);

  const std::array<RealPoint, 4> places = pair.places(model, found.time);
  const std::size_t split = pair.has_face() ? 1 : 2;
  const auto [first, first_error] =
      weighted_point(std::span(places).first(split), found.weights, found.first_point, tolerance);
  const auto [second, second_error] =
      weighted_point(std::span(places).subspan(split), found.weights + split, found.second_point, tolerance);
  REQUIRE(glm::distance(first - second, gap) <= tolerance + first_error + second_error);

  const RealPoint normal = real_point(found.normal);
  REQUIRE((std::abs(glm::length(normal) - 1) < 1e-5 || (normal == RealPoint(0) && distance <= tolerance)));
  REQUIRE(glm::distance(-normal * distance, gap) <= tolerance);
}

/// Checks what holds for any list of features, and gives each pair's time. No pair may be further apart than
/// the margin, plus `slack` times its motion and size.
std::map<std::array<std::uint32_t, 4>, float> check_list(const std::vector<FeaturePair>& list,
                                                         const TriangleModel& model, const ModelFeatures& all,
                                                         const TrianglePairQuery& query, double margin,
                                                         double slack) {
  REQUIRE(std::ranges::is_sorted(list, {}, &FeaturePair::kind));
  std::map<std::array<std::uint32_t, 4>, float> times;
  for (const FeaturePair& found : list) {
    const ModelPair pair = named_by(found, model, all);
    CAPTURE(pair.key(), found.time, found.distance);
    REQUIRE(may_pair(model, query, pair.first, pair.second));
    REQUIRE(times.emplace(pair.key(), found.time).second);
    REQUIRE(found.distance <= margin + model.tolerance(margin) + slack * (pair.speed(model) + model.size));
    check_fields(found, pair, model);
  }
  return times;
}

/// The first time at which it holds, between one at which it does not and one at which it does.
template <class Holds>
Real bisected(Real before, Real after, Holds holds) {
  for (int round = 0; round < 50; ++round) {
    const Real middle = (before + after) / 2;
    (holds(middle) ? after : before) = middle;
  }
  return after;
}

/// A time at which the pair is within the margin. Samples may miss the first such time, or all of them. A
/// crossing between two samples shows in the sign of the four vertices' volume.
std::optional<Real> sampled_impact(const ModelPair& pair, const TriangleModel& model, double margin) {
  constexpr int kSamples = 32;
  const Real limit = std::max(margin * (1 - 1e-9L), model.touching());
  const auto excess = [&](Real time) { return glm::length(pair.gap(model, time)) - limit; };
  const auto is_positive = [&](Real time) {
    const auto [a, b, c, d] = pair.places(model, time);
    return glm::dot(glm::cross(b - a, c - a), d - a) > 0;
  };
  const Real speed = pair.speed(model);
  Real clearance = excess(0);
  if (clearance <= 0) return 0;
  for (int sample = 1; sample <= kSamples; ++sample) {
    clearance -= speed / kSamples;
    if (clearance > 0) continue;
    const Real before = (sample - 1.0L) / kSamples;
    const Real now = before + 1.0L / kSamples;
    clearance = excess(now);
    if (clearance <= 0) {
      const Real entry = bisected(before, now, [&](Real time) { return excess(time) <= 0; });
      if (margin > 0) return entry;
      // Without a margin, that is only when the gap counts as touching. Features that graze close it later.
      const auto is_closed = [&](Real time) { return glm::length(pair.gap(model, time)) <= 1e-6L * limit; };
      return std::min(now, (is_closed(now) ? bisected(before, now, is_closed) : entry) + 1e-4L);
    }
    const bool side = is_positive(now);
    if (side == is_positive(before)) continue;
    const Real flat = bisected(before, now, [&](Real time) { return is_positive(time) == side; });
    if (excess(flat) <= 0) return flat;
  }
  return {};
}

}  // namespace

std::size_t check_intersections(const TriangleIndex& index, const TriangleModel& model,
                                const TrianglePairQuery& query) {
  const FeatureList faces = ModelFeatures(model).faces;
  FacePairs expected = box_pairs(model, query, faces, faces, 0);
  std::erase_if(expected, [&](const auto& pair) {
    return distance_between(model.corners(pair.first), model.corners(pair.second)) > model.touching();
  });
  const FacePairs found = faces_of(model, TrianglePairFinder().intersections(index, query));
  const auto [one, other] = std::ranges::mismatch(found, expected);
  if (one != found.end()) UNSCOPED_INFO("found " << one->first << ", " << one->second);
  if (other != expected.end()) UNSCOPED_INFO("expected " << other->first << ", " << other->second);
  REQUIRE((one == found.end() && other == expected.end()));
  return expected.size();
}

std::size_t check_candidates(const TriangleIndex& index, const TriangleModel& model,
                             const TrianglePairQuery& query) {
  const FeatureList faces = ModelFeatures(model).faces;
  const FacePairs found = faces_of(model, TrianglePairFinder().candidates(index, query));
  REQUIRE(std::ranges::adjacent_find(found, std::greater_equal()) == found.end());
  REQUIRE(std::ranges::all_of(found, [&](const auto& pair) {
    return pair.first < pair.second && may_pair(model, query, faces.at(pair.first), faces.at(pair.second));
  }));
  const FacePairs boxes = box_pairs(model, query, faces, faces, index.margin());
  FacePairs left_out;
  std::ranges::set_difference(boxes, found, std::back_inserter(left_out));
  for (const auto& [first, second] : left_out) {
    Real least = HUGE_VALL;
    for (const Real time : {0.0L, 0.25L, 0.5L, 0.75L, 1.0L}) {
      least = std::min(least, distance_between(model.corners(first, time), model.corners(second, time)));
    }
    CAPTURE(first, second);
    REQUIRE(least > index.margin());
  }
  // Rounding grows a box by a small part of a brick, and of its own size.
  const double rounding = glm::length(point_of(index.status().brick_size)) / 30;
  REQUIRE(std::ranges::all_of(found, [&](const auto& pair) {
    const ModelFeature& a = faces[pair.first];
    const ModelFeature& b = faces[pair.second];
    const double sizes = glm::distance(a.low, a.high) + glm::distance(b.low, b.high);
    return boxes_within(a, b, index.margin() + rounding + 1e-4 * sizes);
  }));
  return found.size();
}

std::size_t check_near_pairs(const TriangleIndex& index, const TriangleModel& model,
                             const TrianglePairQuery& query) {
  const double margin = query.margin.value_or(index.margin());
  const ModelFeatures all(model);
  const auto times = check_list(TrianglePairFinder().near_pairs(index, query), model, all, query, margin, 0);
  REQUIRE(std::ranges::all_of(times, [](const auto& pair) { return pair.second == 0; }));
  for (const ModelPair& pair : feature_pairs(model, all, query, margin)) {
    const Real distance = glm::length(pair.gap(model, 0));
    if (distance > margin - model.tolerance(margin) || times.contains(pair.key())) continue;
    CAPTURE(pair.key(), distance, margin);
    FAIL("a near pair is missing");
  }
  return times.size();
}

std::size_t check_impacts(const TriangleIndex& index, const TriangleModel& model,
                          const TrianglePairQuery& query) {
  const double margin = query.margin.value_or(index.margin());
  const ModelFeatures all(model);
  TrianglePairFinder finder;
  const auto times = check_list(finder.impacts(index, query), model, all, query, margin, 1e-4);
  for (const ModelPair& pair : feature_pairs(model, all, query, margin)) {
    const std::optional<Real> time = sampled_impact(pair, model, margin);
    if (!time) continue;
    CAPTURE(pair.key(), *time, margin);
    REQUIRE(times.contains(pair.key()));
    REQUIRE(times.at(pair.key()) <= *time + 1e-11L);
  }
  float earliest = 1;
  for (const auto& [key, time] : times) earliest = std::min(earliest, time);
  REQUIRE(finder.safe_step(index, query) == earliest);
  return times.size();
}

}  // namespace voxhood::test
