#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/geometry/shape/sphere.h>
#include <fcl/narrowphase/collision.h>

#include "collisions.hpp"

namespace voxhood::bench {

void time_fcl(const Subject& subject, std::span<const Sphere> spheres, const Stopwatch& stopwatch,
              Section& section) {
  std::vector<fcl::Vector3d> vertices;
  vertices.reserve(subject.vertices.size());
  for (const Float3& vertex : subject.vertices) vertices.emplace_back(vertex.x, vertex.y, vertex.z);
  std::vector<fcl::Triangle> triangles;
  for (std::size_t first = 0; first < subject.indices.size(); first += 3) {
    triangles.emplace_back(subject.indices[first], subject.indices[first + 1], subject.indices[first + 2]);
  }
  // With aligned boxes, FCL would copy the whole tree for each query.
  fcl::BVHModel<fcl::OBBd> tree;
  tree.beginModel();
  tree.addSubModel(vertices, triangles);
  tree.endModel();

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
    tree.replaceSubModel(vertices);
    tree.endReplaceModel(/*refit=*/true, /*bottomup=*/false);
    collide();
  }));
  // FCL tests triangles, not voxels, so only the fraction of touching spheres can be checked.
  require_right(spheres.size() < 100 || touching > spheres.size() / 2, section.timings.back());
}

}  // namespace voxhood::bench
