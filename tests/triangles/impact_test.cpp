// Impacts whose times are known in closed form.
#include "support/catch.hpp"
#include "triangles/triangle_model.hpp"

namespace voxhood::test {
namespace {

using FourPoints = std::array<Double3, 4>;

/// A vertex is a triangle that repeats one index, and an edge is one that has two.
MovingMesh lone_features(FeatureKind kind, const FourPoints& start, const FourPoints& end) {
  using Indices = std::vector<std::uint32_t>;
  return {{{start.begin(), start.end()},
           kind == FeatureKind::vertex_face ? Indices{0, 0, 0, 1, 2, 3} : Indices{0, 1, 1, 2, 3, 3}},
          {end.begin(), end.end()}};
}

/// Against a triangle in the plane z = 0 that stands still.
MovingMesh moving_vertex(Double3 from, Double3 to) {
  return lone_features(FeatureKind::vertex_face, {{from, {0, 0, 0}, {4, 0, 0}, {0, 4, 0}}},
                       {{to, {0, 0, 0}, {4, 0, 0}, {0, 4, 0}}});
}

/// Against an edge from 0 to 4 on the x axis that stands still.
MovingMesh moving_edge(const Point& a, const Point& b, const Point& motion) {
  return lone_features(FeatureKind::edge_edge, {{a, b, {0, 0, 0}, {4, 0, 0}}},
                       {{a + motion, b + motion, {0, 0, 0}, {4, 0, 0}}});
}

/// Checks that the pair of this kind comes once, never late and hardly early.
FeaturePair check_impact_at(double time, FeatureKind kind, const MovingMesh& moving, double margin = 0) {
  const TriangleIndex index = index_of(moving, margin);
  TrianglePairFinder finder;
  std::vector<FeaturePair> pairs = finder.impacts(index);
  std::erase_if(pairs, [&](const FeaturePair& pair) {
    return pair.kind != kind || (kind == FeatureKind::vertex_face && pair.vertices[0] != 0);
  });
  CAPTURE(time, margin);
  REQUIRE(pairs.size() == 1);
  for (const float found : {pairs.front().time, finder.safe_step(index)}) {
    CHECK(found <= time);
    CHECK(found >= time - 1e-3);
  }
  return pairs.front();
}

bool has_no_impact(const MovingMesh& moving, double margin = 0) {
  const TriangleIndex index = index_of(moving, margin);
  return TrianglePairFinder().impacts(index).empty() && TrianglePairFinder().safe_step(index) == 1;
}

}  // namespace

TEST_CASE("A vertex meets a face at the known time, inside it and at its rim", "[triangles]") {
  constexpr FeatureKind kKind = FeatureKind::vertex_face;
  for (const auto& [x, y] : {std::pair(1.0, 1.0), {2, 2}, {2, 0}, {0, 0}, {4, 0}}) {
    for (const double side : {-1.0, 1.0}) {
      CAPTURE(x, y, side);
      const MovingMesh falling = moving_vertex({x, y, side}, {x, y, -2 * side});
      CHECK(check_impact_at(1.0 / 3, kKind, falling).normal.z * side < -0.999);
      CHECK(check_impact_at(0.25, kKind, falling, 0.25).normal.z * side < -0.999);
      check_impact_at(1, kKind, moving_vertex({x + 1, y, side}, {x, y, 0}));
      check_impact_at(1e-6, kKind, moving_vertex({x, y, side}, {x, y, side * (1 - 1e6)}));
    }
  }
  CHECK(has_no_impact(moving_vertex({1, 1, 1}, {1, 1, 0.001})));
  CHECK(has_no_impact(moving_vertex({2.001, 2, 1}, {2.001, 2, -1})));
  CHECK(has_no_impact(moving_vertex({-0.251, 2, 1}, {-0.251, 2, -1}), 0.25));
  check_impact_at(0.25, kKind, moving_vertex({-0.75, 2, 2}, {-0.75, 2, -2}), 1.25);
}

TEST_CASE("Features that slide within one plane meet at the known time", "[triangles]") {
  check_impact_at(0.75, FeatureKind::vertex_face, moving_vertex({-3, 1, 0}, {1, 1, 0}));
  check_impact_at(0.25, FeatureKind::vertex_face, moving_vertex({-3, 1, 0}, {9, 1, 0}));
  check_impact_at(0.25, FeatureKind::vertex_face, moving_vertex({-3, 0, 0}, {9, 0, 0}));
  check_impact_at(0.5, FeatureKind::vertex_face, moving_vertex({-3, 1, 0}, {1, 1, 0}), 1);
  check_impact_at(0.2, FeatureKind::edge_edge, moving_edge({1, 1, 0}, {2, 3, 0}, {0, -5, 0}));
  CHECK(has_no_impact(moving_vertex({-3, -0.001, 0}, {9, -0.001, 0})));
  CHECK(has_no_impact(moving_vertex({-3, 1, 0.001}, {9, 1, 0.001})));
}

TEST_CASE("Edges meet at the known time, whether they cross, are parallel or lie on one line",
          "[triangles]") {
  constexpr FeatureKind kKind = FeatureKind::edge_edge;
  const FeaturePair crossing = check_impact_at(0.1, kKind, moving_edge({1, -1, 1}, {1, 3, 1}, {0, 0, -10}));
  CHECK(crossing.normal.z * (crossing.first.triangle == 0 ? -1.0 : 1.0) > 0.999);
  for (const double skew : {0.0, 1e-15, 1e-9, 1e-4}) {
    CAPTURE(skew);
    const MovingMesh parallel = moving_edge({1, -skew, 1}, {3, skew, 1}, {0, 0, -3});
    check_impact_at(1.0 / 3, kKind, parallel);
    check_impact_at(0.25, kKind, parallel, 0.25);
    CHECK(has_no_impact(moving_edge({1, 0.001 - skew, 1}, {3, 0.001 + skew, 1}, {0, 0, -3})));
  }
  check_impact_at(0.3, kKind, moving_edge({7, 0, 0}, {8, 0, 0}, {-10, 0, 0}));
  CHECK(has_no_impact(moving_edge({7, 0, 0.001}, {8, 0, 0.001}, {-10, 0, 0})));
}

TEST_CASE("Features that touch at the start allow no step", "[triangles]") {
  for (const double side : {-1.0, 1.0}) {
    const FeaturePair pair =
        check_impact_at(0, FeatureKind::vertex_face, moving_vertex({1, 1, 0}, {1, 2, side}));
    CHECK((pair.distance == 0 && pair.normal.z == side));
  }
  check_impact_at(0, FeatureKind::vertex_face, moving_vertex({1, 1, 0}, {1, 1, 0}));
  check_impact_at(0, FeatureKind::vertex_face, moving_vertex({1, 1, 0.25}, {1, 1, 5}), 0.25);
  const FeaturePair on_one_line =
      check_impact_at(0, FeatureKind::edge_edge, moving_edge({1, 0, 0}, {2, 0, 0}, {1, 0, 0}));
  CHECK(on_one_line.normal == Float3{});
}

TEST_CASE("Sheets that turn together at a tiny gap do not meet, unless it closes", "[triangles]") {
  const double gap = GENERATE(1e-2, 1e-4);
  CAPTURE(gap);
  const auto sheets = [](double height, double angle) {
    const io::Mesh upper = transformed(sheet_mesh(2), Transform::translation({0.3, 0.2, height}));
    return transformed(joined(sheet_mesh(2), upper), slanted(angle));
  };
  CHECK(has_no_impact({sheets(gap, 0.3), sheets(gap, 0.8).vertices}));
  const MovingMesh closing{sheets(gap, 0.3), sheets(-gap, 0.8).vertices};
  const TriangleIndex index = index_of(closing);
  CHECK(check_impacts(index, TriangleModel(closing)) > 0);
  CHECK(TrianglePairFinder().safe_step(index) > 0.4);
}

TEST_CASE("Features that are made to touch at some time have an impact by then", "[triangles][property]") {
  Awkward random(7);
  const auto whole_point = [&] { return Point{random.below(5), random.below(5), random.below(5)} - 2.0; };
  for (std::size_t draw = 0; draw < cases(1000); ++draw) {
    // All of this is exact, and much of it is parallel, coplanar or collapsed.
    const FeatureKind kind = draw % 2 == 0 ? FeatureKind::vertex_face : FeatureKind::edge_edge;
    const double time = random.below(9) / 8.0;
    std::array touching{Point(0), whole_point(), whole_point(), whole_point()};
    const Point on_edge = glm::mix(touching[2], touching[3], random.below(5) / 4.0);
    const double share = random.below(3) / 2.0;
    touching[0] = on_edge + (touching[1] - on_edge) * (kind == FeatureKind::vertex_face ? share : -share);
    const Point offset(draw % 3 == 0 ? 1e7 : 0);
    FourPoints start;
    FourPoints end;
    for (std::size_t vertex = 0; vertex < 4; ++vertex) {
      const Point velocity = whole_point();
      start[vertex] = offset + touching[vertex] - velocity * time;
      end[vertex] = point_of(start[vertex]) + velocity;
    }
    CAPTURE(draw);
    const MovingMesh moving = lone_features(kind, start, end);
    const TriangleIndex index = index_of(moving);
    REQUIRE(check_impacts(index, TriangleModel(moving)) > 0);
    REQUIRE(TrianglePairFinder().safe_step(index) <= time);
  }
}

}  // namespace voxhood::test
