#include "triangle_inputs.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "common/shapes.hpp"
#include "rays.hpp"
#include "subject.hpp"
#include "triangle_geometry.hpp"

namespace voxhood::bench {
namespace {

double median_shortest_side(const io::Mesh& mesh) {
  std::vector<double> sides;
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const auto [a, b, c] = corners_at(mesh, first / 3);
    const double side = std::min({glm::distance(a, b), glm::distance(b, c), glm::distance(c, a)});
    if (side > 0) sides.push_back(side);
  }
  if (sides.empty()) throw Error("every triangle of the mesh has a side of length zero");
  const auto middle = sides.begin() + std::ssize(sides) / 2;
  std::ranges::nth_element(sides, middle);
  return *middle;
}

/// The quads along each side of a square of about this many triangles.
std::uint32_t quads_along(std::size_t triangles) {
  return static_cast<std::uint32_t>(std::max(1L, std::lround(std::sqrt(static_cast<double>(triangles) / 2))));
}

/// Waves over the unit square of x and z.
io::Mesh wavy_sheet(std::uint32_t quads, double phase, double height = 0) {
  io::Mesh mesh;
  for (std::uint32_t row = 0; row <= quads; ++row) {
    for (std::uint32_t column = 0; column <= quads; ++column) {
      const double x = static_cast<double>(column) / quads;
      const double z = static_cast<double>(row) / quads;
      mesh.vertices.emplace_back(x, height + 0.04 * std::sin(11 * x + phase) * std::cos(7 * z - phase), z);
      if (row == quads || column == quads) continue;
      const std::uint32_t near = row * (quads + 1) + column;
      const std::uint32_t far = near + quads + 1;
      mesh.indices.insert(mesh.indices.end(), {near, far, far + 1, near, far + 1, near + 1});
    }
  }
  return mesh;
}

/// Two sheets that pass through each other.
io::Mesh crossed_cloth(std::size_t triangles) {
  const std::uint32_t quads = quads_along(triangles / 2);
  return test::joined(wavy_sheet(quads, 0),
                      test::transformed(wavy_sheet(quads, 2), Transform::translation({0.0123, 0, 0.0077})));
}

void add_needle(io::Mesh& mesh, const Point& from, const Point& to) {
  constexpr double kWidth = 1e-5;
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), {from, to, to + Point(0, kWidth, 0)});
  mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2});
}

io::Mesh cloth_beside_floor(std::size_t triangles) {
  return test::joined(crossed_cloth(triangles), test::box_mesh({{-1e4, -1, -1e4}, {1e4, -0.035, 1e4}}));
}

io::Mesh two_distant_cloths(std::size_t triangles) {
  const io::Mesh half = crossed_cloth(triangles / 2);
  return test::joined(half, test::transformed(half, Transform::translation({1e7, 2e7, 3e7})));
}

io::Mesh cloth_with_needles(std::size_t triangles) {
  std::mt19937_64 random(1);
  io::Mesh mesh = crossed_cloth(triangles);
  for (std::size_t needle = 0; needle <= triangles / 256; ++needle) {
    add_needle(mesh, any_point(random, 0.2), Point(1, 0, 1) + any_point(random, 0.2));
  }
  return mesh;
}

io::Mesh stretched_cloth(std::size_t triangles) {
  return test::transformed(crossed_cloth(triangles), {{{1000, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}});
}

io::Mesh random_needles(std::size_t triangles) {
  std::mt19937_64 random(1);
  io::Mesh mesh;
  for (std::size_t needle = 0; needle <= triangles / 16; ++needle) {
    const Point from = any_point(random, 0.5);
    add_needle(mesh, from, any_point(random, 0.5));
  }
  return mesh;
}

/// Every other triangle gets vertices of its own, all at its centre.
io::Mesh half_collapsed_cloth(std::size_t triangles) {
  io::Mesh mesh = crossed_cloth(triangles);
  for (std::size_t triangle = 0; triangle < mesh.indices.size() / 3; triangle += 2) {
    const auto [a, b, c] = corners_at(mesh, triangle);
    const std::span corners = std::span(mesh.indices).subspan(3 * triangle, 3);
    std::iota(corners.begin(), corners.end(), static_cast<std::uint32_t>(mesh.vertices.size()));
    mesh.vertices.insert(mesh.vertices.end(), 3, (a + b + c) / 3.0);
  }
  return mesh;
}

io::Mesh crowded_layers(std::size_t triangles) {
  constexpr std::uint32_t kLayers = 32;
  const std::uint32_t quads = quads_along(triangles / kLayers);
  io::Mesh mesh;
  for (std::uint32_t layer = 0; layer < kLayers; ++layer) {
    mesh = test::joined(std::move(mesh), wavy_sheet(quads, 0, static_cast<double>(layer) / kLayers / quads));
  }
  return mesh;
}

}  // namespace

TriangleInput::TriangleInput(io::Mesh triangles, bool in_doubles)
    : mesh(std::move(triangles)), has_doubles(in_doubles) {
  for (Double3& vertex : mesh.vertices) vertex = stored(vertex);
  edge = median_shortest_side(mesh);
}

Double3 TriangleInput::stored(const Double3& point) const {
  if (has_doubles) return point;
  // Without `volatile`, GCC 12's vectoriser drops a conversion to floats and back.
  const volatile Float3 narrow = rounded(point);
  return {narrow.x, narrow.y, narrow.z};
}

double TriangleInput::longest_side() const {
  const auto [low, high] = mesh.bounds();
  return std::max({high.x - low.x, high.y - low.y, high.z - low.z});
}

std::vector<Double3> TriangleInput::points_near(std::size_t count, double distance,
                                                std::mt19937_64& random) const {
  std::uniform_real_distribution share(0.0, 1.0);
  std::vector<Double3> points(count);
  for (Double3& point : points) {
    const auto [a, b, c] = corners_at(mesh, random() % size());
    glm::dvec2 at{share(random), share(random)};
    if (at.x + at.y > 1) at = 1.0 - at;
    point = stored(a + at.x * (b - a) + at.y * (c - a) + any_point(random, distance / std::numbers::sqrt3));
  }
  return points;
}

std::vector<Double3> TriangleInput::points_in_bounds(std::size_t count, std::mt19937_64& random) const {
  const auto [low, high] = mesh.bounds();
  std::vector<Double3> points(count);
  for (Double3& point : points) {
    point = stored(glm::mix(point_of(low), point_of(high), any_point(random, 0.5) + 0.5));
  }
  return points;
}

std::vector<Double3> TriangleInput::twisted(double distance) const {
  const auto [low, high] = mesh.bounds();
  const Point center = (point_of(low) + point_of(high)) / 2.0;
  const double most_angle = distance / std::max(std::hypot(high.x - center.x, high.z - center.z), edge);
  std::vector<Double3> vertices = mesh.vertices;
  for (Double3& vertex : vertices) {
    const double angle = most_angle * (vertex.y - low.y) / std::max(high.y - low.y, edge);
    const Point arm = point_of(vertex) - center;
    vertex = stored({center.x + arm.x * std::cos(angle) - arm.z * std::sin(angle), vertex.y,
                     center.z + arm.x * std::sin(angle) + arm.z * std::cos(angle)});
  }
  return vertices;
}

std::vector<HardTriangles> hard_triangles() {
  const auto mapped = [](auto make, const Transform& transform) {
    return [=](std::size_t triangles) { return test::transformed(make(triangles), transform); };
  };
  return {
      {"plain cloth", crossed_cloth},
      {"shuffled cloth", [](std::size_t triangles) { return test::shuffled(crossed_cloth(triangles), 1); }},
      {"cloth of very few triangles", [](std::size_t triangles) { return crossed_cloth(triangles / 256); }},
      {"cloth that is 1e-12 wide", mapped(crossed_cloth, test::slanted(0, 1e-12))},
      {"cloth far from the origin, in doubles",
       mapped(crossed_cloth, Transform::translation({1e7, 2e7, 3e7})),
       /*needs_doubles=*/true},
      {"cloth on a huge floor", cloth_beside_floor},
      {"two cloths very far apart, in doubles", two_distant_cloths, /*needs_doubles=*/true},
      {"cloth crossed by diagonal needles", cloth_with_needles},
      {"cloth stretched 1000:1", stretched_cloth},
      {"cloth stretched 1000:1, and turned", mapped(stretched_cloth, test::slanted(0.7))},
      {"random needles", random_needles},
      {"cloth with half of its triangles collapsed", half_collapsed_cloth},
      {"32 layers within one edge's length", crowded_layers},
  };
}

}  // namespace voxhood::bench
