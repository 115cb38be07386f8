// A grid's collision queries. Those that have a form in single precision take it for float32 arrays.
#include "arrays/mesh.hpp"
#include "arrays/shapes.hpp"
#include "bind_tables.hpp"
#include "kernels/hits.hpp"
#include "kernels/surface_queries.hpp"
#include "voxhood/collision_batches.hpp"
#include "voxhood/float_batches.hpp"

namespace voxhood::python {
namespace {

RaySpan float_rays(const Batch& rays) {
  const StridedSpan<const Float3> origins = rays.strided<Float3>(0);
  const StridedSpan<const Float3> directions = rays.strided<Float3>(1);
  if (const std::optional<double> limit = rays.constant(2)) {
    return {origins, directions, static_cast<float>(*limit)};
  }
  return {origins, directions, rays.strided<float>(2)};
}

SphereSpan float_spheres(const Batch& spheres) {
  const StridedSpan<const Float3> centers = spheres.strided<Float3>(0);
  if (const std::optional<double> radius = spheres.constant(1)) return {centers, static_cast<float>(*radius)};
  return {centers, spheres.strided<float>(1)};
}

FloatShapeSpan float_shapes(const Shapes& shapes, const Batch& batch) {
  if (shapes.kind == ShapeKind::sphere) return float_spheres(batch);
  if (shapes.kind == ShapeKind::capsule) return batch.packed<FloatCapsule, float>();
  if (shapes.kind == ShapeKind::box) return batch.packed<FloatBox, float>();
  return batch.packed<FloatOrientedBox, float>();
}

/// The results of add_hits.
HitSpans float_hits(const Call& call, const Shape& shape) {
  return {call.result<float>(shape), call.result<Float3>(shape), call.result<Float3>(shape),
          call.result<Int3>(shape)};
}

void cast_rays_at_grid(const GridObject& self, const Call& call, const Input& origins,
                       const Input& directions, const Input& limits) {
  const Batch rays = rays_in(call, origins, directions, limits);
  const Owner::Reading lock = self.reading(call);
  if (rays.has_floats()) {
    const HitSpans hits = float_hits(call, rays.shape());
    if (rays.size() > 0) cast_rays_async(self.grid, float_rays(rays), hits, {}, call.stream());
    return;
  }
  const std::span<Hit> hits = call.scratch<Hit>(rays.size());
  cast_rays_async(self.grid, rays.packed<Ray, double>(), hits, {}, call.stream());
  add_hits(call, rays.shape(), hits);
}

void rays_hit_grid(const GridObject& self, const Call& call, const Input& origins, const Input& directions,
                   const Input& limits) {
  const Batch rays = rays_in(call, origins, directions, limits);
  const std::span<std::uint8_t> answers = call.flags(rays.shape());
  const Owner::Reading lock = self.reading(call);
  if (rays.has_floats()) {
    rays_hit_async(self.grid, float_rays(rays), answers, {}, call.stream());
  } else {
    rays_hit_async(self.grid, rays.packed<Ray, double>(), answers, {}, call.stream());
  }
}

void closest_in_grid(const GridObject& self, const Call& call, const Input& points, const Input& limits) {
  const Batch spheres(call, {{&points}, {&limits, 0}});
  const Owner::Reading lock = self.reading(call);
  if (spheres.has_floats()) {
    const HitSpans hits = float_hits(call, spheres.shape());
    if (spheres.size() > 0) closest_points_async(self.grid, float_spheres(spheres), hits, {}, call.stream());
    return;
  }
  const std::span<Hit> hits = call.scratch<Hit>(spheres.size());
  closest_points_async(self.grid, spheres.packed<Sphere, double>(), hits, {}, call.stream());
  add_hits(call, spheres.shape(), hits);
}

/// Calls query(spans) in the precision of the shapes' arrays.
template <class Query>
void in_own_precision(const Shapes& shapes, const Batch& batch, Query query) {
  if (batch.has_floats()) {
    query(float_shapes(shapes, batch));
  } else {
    shapes.visit(batch, [&](const ShapeSpan& spans) { query(spans); });
  }
}

void shapes_overlap_grid(const GridObject& self, const Call& call, const Shapes& shapes) {
  const Batch batch = shapes.batch(call);
  const std::span<std::uint8_t> answers = call.flags(batch.shape());
  const Owner::Reading lock = self.reading(call);
  in_own_precision(shapes, batch,
                   [&](const auto& spans) { overlaps_async(self.grid, spans, answers, {}, call.stream()); });
}

void count_in_shapes(const GridObject& self, const Call& call, const Shapes& shapes) {
  const Batch batch = shapes.batch(call);
  const std::span<std::uint64_t> counts = call.result<std::uint64_t>(batch.shape());
  const Owner::Reading lock = self.reading(call);
  in_own_precision(shapes, batch, [&](const auto& spans) {
    count_overlaps_async(self.grid, spans, counts, {}, call.stream());
  });
}

void grid_overlaps_grid(const GridObject& self, const Call& call, const GridObject& other,
                        const Input& poses) {
  const Shape leading(poses.shape.begin(),
                      poses.shape.end() - std::min<std::ptrdiff_t>(2, std::ssize(poses.shape)));
  const std::span<Transform> transforms = call.scratch<Transform>(count_of(leading));
  write_transforms(call, poses, transforms);
  const std::span<std::uint8_t> answers = call.flags(leading);
  const auto locks = self.locked_with<Owner::Reading>(call, other);
  overlaps_async(self.grid, other.grid, transforms, answers, {}, call.stream());
}

void sweep_through_grid(const GridObject& self, const Call& call, const Shapes& shapes,
                        const Input& motions) {
  const Batch batch = shapes.batch(call, {{&motions}});
  const std::span<Hit> hits = call.scratch<Hit>(batch.size());
  const Owner::Reading lock = self.reading(call);
  shapes.visit(batch, [&](const ShapeSpan& spans) {
    sweep_async(self.grid, spans, batch.points(shapes.members.size()), hits, {}, call.stream());
  });
  add_hits(call, batch.shape(), hits);
}

void contacts_with_grid(const GridObject& self, const Call& call, const Shapes& shapes, double margin,
                        std::uint32_t most) {
  const Batch batch = shapes.batch(call);
  const std::span<std::uint32_t> counts = call.result<std::uint32_t>(batch.shape());
  const std::span<Contact> contacts = call.scratch<Contact>(batch.size() * most);
  const Owner::Reading lock = self.reading(call);
  shapes.visit(batch, [&](const ShapeSpan& spans) {
    find_contacts_async(self.grid, spans, margin, counts, contacts, {}, call.stream());
  });
  add_contacts(call, followed_by(batch.shape(), most), contacts, counts);
}

}  // namespace

void bind_grid_collisions(GridClass& grid) {
  define(grid, "cast_rays", cast_rays_at_grid);
  define(grid, "rays_hit", rays_hit_grid);
  define(grid, "closest_points", closest_in_grid);
  define(grid, "overlaps", shapes_overlap_grid);
  define(grid, "overlaps_grid", grid_overlaps_grid);
  define(grid, "count_overlaps", count_in_shapes);
  define(grid, "sweep", sweep_through_grid);
  define(grid, "contacts", contacts_with_grid);
}

}  // namespace voxhood::python
