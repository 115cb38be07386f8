// As host.cpp, for docs/triangles.md.
#include <voxhood/voxhood.hpp>

using Vertices = std::vector<voxhood::Float3>;
using Indices = std::vector<std::uint32_t>;

void ask_triangles(const Vertices& vertices, const Indices& indices, const std::vector<voxhood::Ray>& rays,
                   const Vertices& probes) {
  voxhood::TriangleIndex index;
  index.build({vertices, indices});
  const std::vector<voxhood::TriangleHit> hits = voxhood::cast_rays(index, rays);
  const std::vector<voxhood::TriangleHit> nearest = voxhood::closest_points(index, probes);
  voxhood::TrianglePairFinder finder;
  const std::vector<voxhood::TrianglePair> crossing = finder.intersections(index);
}

float check_step(voxhood::TrianglePairFinder& finder, const Vertices& vertices, const Vertices& next_vertices,
                 const Indices& indices, double thickness) {
  voxhood::TriangleIndex index({.margin = thickness});
  index.build_step({vertices, indices}, next_vertices);
  const std::vector<voxhood::FeaturePair> contacts = finder.near_pairs(index);
  const std::vector<voxhood::FeaturePair> impacts = finder.impacts(index, {.margin = 0});
  const float step = finder.safe_step(index, {.margin = 0});
  return step;
}

void check_step_in_a_frame(voxhood::TriangleIndex& index, voxhood::TrianglePairFinder& finder,
                           voxhood::PointSpan vertices, voxhood::PointSpan next_vertices,
                           voxhood::IndexSpan indices, std::span<voxhood::FeaturePair> pairs,
                           voxhood::Buffer<std::uint64_t>& needed, voxhood::Buffer<float>& step,
                           voxhood::Stream stream) {
  index.build_step_async({vertices, indices}, next_vertices, stream);
  finder.impacts_async(index, {.margin = 0}, pairs, needed.data(), stream);
  finder.safe_step_async(index, {.margin = 0}, step.data(), stream);
}
