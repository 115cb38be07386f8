#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/geometry/shape/sphere.h>
#include <fcl/narrowphase/collision.h>

#include <algorithm>
#include <limits>

#include "collisions.hpp"
#include "triangles.hpp"

namespace voxhood::bench {
namespace {

/// With aligned boxes, FCL would copy the whole tree for each query.
using FclTree = fcl::BVHModel<fcl::OBBd>;

struct FclMesh {
  explicit FclMesh(const Subject& subject) {
    vertices.reserve(subject.vertices.size());
    for (const Float3& vertex : subject.vertices) vertices.emplace_back(vertex.x, vertex.y, vertex.z);
    for (std::size_t first = 0; first < subject.indices.size(); first += 3) {
      triangles.emplace_back(subject.indices[first], subject.indices[first + 1], subject.indices[first + 2]);
    }
  }

  void build(FclTree& tree) const {
    tree.beginModel();
    tree.addSubModel(vertices, triangles);
    tree.endModel();
  }

  std::vector<fcl::Vector3d> vertices;
  std::vector<fcl::Triangle> triangles;
};

}  // namespace

void time_fcl(const Subject& subject, std::span<const Sphere> spheres, const Stopwatch& stopwatch,
              Section& section) {
  const FclMesh mesh(subject);
  FclTree tree;
  mesh.build(tree);

  std::size_t touching = 0;
  const Work collide = [&] {
    std::size_t found = 0;
#pragma omp parallel for schedule(dynamic, 256) reduction(+ : found)
    for (const Sphere& shape : spheres) {
      const auto& [center, radius] = shape;
      const fcl::Sphered sphere(radius);
      fcl::CollisionResultd result;
      fcl::collide(&tree, fcl::Transform3d::Identity(), &sphere,
                   fcl::Transform3d(fcl::Translation3d(center.x, center.y, center.z)),
                   fcl::CollisionRequestd(4, true), result);
      found += result.isCollision() ? 1U : 0U;
    }
    touching = found;
  };
  section.timings.push_back(stopwatch.time("FCL: contacts", spheres.size(), "queries", collide));
  section.timings.push_back(stopwatch.time("FCL: refit, then contacts", spheres.size(), "queries", [&] {
    tree.beginReplaceModel();
    tree.replaceSubModel(mesh.vertices);
    tree.endReplaceModel(/*refit=*/true, /*bottomup=*/false);
    collide();
  }));
  // FCL tests triangles, not voxels, so only the fraction of touching spheres can be checked.
  require_right(spheres.size() < 100 || touching > spheres.size() / 2, section.timings.back());
}

Timing time_fcl_intersections(const Subject& subject, std::size_t expected, const Stopwatch& stopwatch) {
  const FclMesh mesh(subject);
  const auto vertices_of = [&](std::intptr_t triangle) {
    return std::span(subject.indices).subspan(3 * static_cast<std::size_t>(triangle), 3);
  };
  std::size_t pairs = 0;
  Timing timing = stopwatch.time("FCL: build and intersections", mesh.triangles.size(), "triangles", [&] {
    FclTree tree;
    mesh.build(tree);
    fcl::CollisionResultd result;
    fcl::collide(&tree, fcl::Transform3d::Identity(), &tree, fcl::Transform3d::Identity(),
                 fcl::CollisionRequestd(std::numeric_limits<std::size_t>::max()), result);
    // FCL has no test of a tree against itself, so it finds each pair twice, and all neighbours.
    pairs = 0;
    for (std::size_t number = 0; number < result.numContacts(); ++number) {
      const fcl::Contactd& contact = result.getContact(number);
      const std::span first = vertices_of(contact.b1);
      if (contact.b1 < contact.b2 &&
          std::ranges::find_first_of(first, vertices_of(contact.b2)) == first.end()) {
        ++pairs;
      }
    }
  });
  timing.name += ": " + std::to_string(pairs);
  // FCL rounds, so it may differ on triangles that only touch or have no area.
  require_right(2 * pairs >= expected, timing);
  return timing;
}

}  // namespace voxhood::bench
