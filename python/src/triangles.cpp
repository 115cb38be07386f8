// The triangle index, its queries and its pairs.
#include <cstddef>
#include <memory>

#include "bind.hpp"
#include "kernels/read_back.hpp"
#include "kernels/surface_queries.hpp"
#include "scene_object.hpp"
#include "voxhood/triangle_pairs.hpp"

namespace voxhood::python {
namespace {

struct IndexObject : Owner {
  IndexObject(const Call& call, double margin)
      : Owner(call), index({.margin = margin, .memory = &memory()}, call.stream()) {}

  TriangleIndex index;
  TrianglePairFinder finder;
  bool has_instances = false;
};

std::unique_ptr<IndexObject> make_index(const Call& call, double margin) {
  return std::make_unique<IndexObject>(call, margin);
}

void build_index(IndexObject& self, const Call& call, const Triangles& triangles, bool wait) {
  with_triangles(call, triangles, [&](const auto&... input) {
    const Owner::Writing lock = self.writing(call);
    self.has_instances = std::holds_alternative<SceneObject*>(triangles);
    if (call.waits_if(wait)) {
      self.index.build(input..., call.stream());
    } else {
      self.index.build_async(input..., call.stream());
    }
  });
}

void build_index_step(IndexObject& self, const Call& call, const Mesh& mesh, const Input& next_vertices,
                      bool wait) {
  const MeshView view = mesh.view(call);
  if (next_vertices.shape != mesh.vertices.shape) next_vertices.refuse_shape(text_of(mesh.vertices.shape));
  const PointSpan next = Batch(call, {{&next_vertices}}).points();
  const Owner::Writing lock = self.writing(call);
  self.has_instances = false;
  if (call.waits_if(wait)) {
    self.index.build_step(view, next, call.stream());
  } else {
    self.index.build_step_async(view, next, call.stream());
  }
}

std::pair<std::uint32_t, std::uint32_t> capacity_of_index(const IndexObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return {self.index.capacity().bricks, self.index.capacity().entries};
}

void reserve_index(IndexObject& self, const Call& call, std::uint32_t bricks, std::uint32_t entries) {
  const Owner::Writing lock = self.writing(call);
  self.index.reserve({bricks, entries}, call.stream());
}

void check_index(const IndexObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  if (const TriangleIndexStatus status = self.index.status(call.stream()); !status.ok()) {
    throw Error(status.message());
  }
}

std::uint32_t triangle_count(const IndexObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  return self.index.size();
}

void add_index_contents(const IndexObject& self, const Call& call) {
  const Owner::Reading lock = self.reading(call);
  add_indexed_triangles(call, self.index);
}

void closest_on_triangles(const IndexObject& self, const Call& call, const Input& points, const Input& limits,
                          bool has_weights) {
  const Owner::Reading lock = self.reading(call);
  add_closest_points(call, self.index.view(), Batch(call, {{&points}, {&limits, 0}}),
                     {has_weights, self.has_instances});
}

void cast_rays_at_triangles(const IndexObject& self, const Call& call, const Input& origins,
                            const Input& directions, const Input& limits, bool has_weights) {
  const Owner::Reading lock = self.reading(call);
  add_ray_hits(call, self.index.view(), rays_in(call, origins, directions, limits),
               {has_weights, self.has_instances});
}

void rays_hit_triangles(const IndexObject& self, const Call& call, const Input& origins,
                        const Input& directions, const Input& limits) {
  const Owner::Reading lock = self.reading(call);
  add_whether_rays_hit(call, self.index.view(), rays_in(call, origins, directions, limits));
}

/// Adds the triangles of two adjacent TriangleIds in each pair, and then their instances.
template <class Pair>
void add_triangle_ids(const Call& call, std::span<const Pair> pairs, std::size_t offset) {
  for (const std::size_t member : {offsetof(TriangleId, triangle), offsetof(TriangleId, instance_id)}) {
    add_member<std::array<std::uint32_t, 2>>(call, pairs, offset + member, sizeof(TriangleId));
  }
}

void add_intersections(IndexObject& self, const Call& call, bool skips_same_instance) {
  const Owner::Writing lock = self.writing(call);
  const TrianglePairQuery query{.skips_same_instance = skips_same_instance};
  add_triangle_ids(call, call.uploaded(self.finder.intersections(self.index, query, call.stream())), 0);
}

void add_feature_pairs(IndexObject& self, const Call& call, bool are_impacts, std::optional<double> margin,
                       bool skips_same_instance) {
  const Owner::Writing lock = self.writing(call);
  const auto find = are_impacts ? &TrianglePairFinder::impacts : &TrianglePairFinder::near_pairs;
  const std::span<const FeaturePair> pairs =
      call.uploaded((self.finder.*find)(self.index, {margin, skips_same_instance}, call.stream()));
  add_member<std::uint32_t>(call, pairs, offsetof(FeaturePair, kind));
  add_member<std::array<std::uint32_t, 4>>(call, pairs, offsetof(FeaturePair, vertices));
  add_member<std::array<float, 4>>(call, pairs, offsetof(FeaturePair, weights));
  add_member<float>(call, pairs, offsetof(FeaturePair, distance));
  add_member<Float3>(call, pairs, offsetof(FeaturePair, normal));
  add_member<float>(call, pairs, offsetof(FeaturePair, time));
  add_triangle_ids(call, pairs, offsetof(FeaturePair, first));
}

void add_safe_step(IndexObject& self, const Call& call, std::optional<double> margin) {
  const Owner::Writing lock = self.writing(call);
  self.finder.safe_step_async(self.index, {margin}, call.result<float>({}).data(), call.stream());
}

}  // namespace

void bind_triangles(nb::module_& module) {
  nb::class_<IndexObject> index(module, "TriangleIndex");
  define_static(index, "make", make_index);
  define(index, "build", build_index);
  define(index, "build_step", build_index_step);
  define(index, "capacity", capacity_of_index);
  define(index, "reserve", reserve_index);
  define(index, "check", check_index);
  define(index, "count", triangle_count);
  define(index, "contents", add_index_contents);
  define(index, "closest_points", closest_on_triangles);
  define(index, "cast_rays", cast_rays_at_triangles);
  define(index, "rays_hit", rays_hit_triangles);
  define(index, "intersections", add_intersections);
  define(index, "feature_pairs", add_feature_pairs);
  define(index, "safe_step", add_safe_step);
}

}  // namespace voxhood::python
