// What a TriangleIndex was given, and checks of its answers against brute force.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "support/awkward.hpp"
#include "triangles/triangle_indexes.hpp"
#include "triangles/triangle_reference.hpp"

namespace voxhood::test {

struct TriangleModel {
  struct Face {
    TriangleId id;
    std::array<std::uint32_t, 3> vertices;  ///< Positions in `start` and `end`.
  };

  /// Where an instance's vertices and faces begin.
  struct Offsets {
    std::uint32_t vertex;
    std::uint32_t face;
  };

  TriangleModel() = default;
  explicit TriangleModel(const io::Mesh& mesh) { add(0, mesh, mesh.vertices); }
  explicit TriangleModel(const MovingMesh& moving) : size(moving.size), stretch(moving.stretch) {
    add(0, moving.mesh, moving.next);
  }

  /// The mesh is in world space. Each instance needs an id of its own.
  void add(std::uint32_t instance, const io::Mesh& mesh, std::span<const Double3> next) {
    const auto base = static_cast<std::uint32_t>(start.size());
    offsets[instance] = {base, static_cast<std::uint32_t>(faces.size())};
    for (const Double3& vertex : mesh.vertices) start.push_back(real_point(vertex));
    for (const Double3& vertex : next) end.push_back(real_point(vertex));
    for (std::uint32_t triangle = 0; triangle < mesh.indices.size() / 3; ++triangle) {
      const std::uint32_t* indices = &mesh.indices[std::size_t{3} * triangle];
      faces.push_back({{instance, triangle}, {base + indices[0], base + indices[1], base + indices[2]}});
    }
  }

  [[nodiscard]] std::uint32_t face_of(TriangleId id) const {
    return offsets.at(id.instance_id).face + id.triangle;
  }

  [[nodiscard]] RealPoint position(std::uint32_t vertex, Real time) const {
    return start.at(vertex) + (end[vertex] - start[vertex]) * time;
  }

  [[nodiscard]] RealTriangle corners(std::size_t face, Real time = 0) const {
    const auto [a, b, c] = faces.at(face).vertices;
    return {position(a, time), position(b, time), position(c, time)};
  }

  /// How far a reported distance may be from the true one.
  [[nodiscard]] Real tolerance(Real distance) const { return 1e-5L * distance + 1e-6L * size * stretch; }

  /// A smaller gap is the reference's rounding error. No random input or lattice has a true gap that small.
  [[nodiscard]] Real touching() const { return 1e-11L * size; }

  double size = 1;  ///< These two are as in MovingMesh.
  double stretch = 1;
  std::vector<RealPoint> start;
  std::vector<RealPoint> end;
  std::vector<Face> faces;
  std::map<std::uint32_t, Offsets> offsets;
};

/// How far a point may move when it is rounded to floats, or put together from weights that are floats.
inline Real float_error(const RealPoint& vector) { return 3e-7L * glm::length(vector); }

/// Most are aimed at a triangle, from near or far. Some run nearly along an axis, and some end early.
std::vector<Ray> rays_at(const TriangleModel& model, Awkward& random, std::size_t count);

/// From very near a triangle to very far away.
std::vector<Double3> points_around(const TriangleModel& model, Awkward& random, std::size_t count);

// Each check gives the number of hits or pairs, so that a test can tell that it had some.

std::size_t check_rays(const TriangleIndex& index, const TriangleModel& model, std::span<const Ray> rays,
                       const InstanceFilter& filter = {});
std::size_t check_closest_points(const TriangleIndex& index, const TriangleModel& model,
                                 std::span<const Double3> points, double radius = HUGE_VAL,
                                 const InstanceFilter& filter = {});

std::size_t check_intersections(const TriangleIndex& index, const TriangleModel& model,
                                const TrianglePairQuery& query = {});
std::size_t check_candidates(const TriangleIndex& index, const TriangleModel& model,
                             const TrianglePairQuery& query = {});

std::size_t check_near_pairs(const TriangleIndex& index, const TriangleModel& model,
                             const TrianglePairQuery& query = {});

/// Also checks safe_step.
std::size_t check_impacts(const TriangleIndex& index, const TriangleModel& model,
                          const TrianglePairQuery& query = {});

}  // namespace voxhood::test
