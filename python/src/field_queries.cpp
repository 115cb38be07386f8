// A distance field's queries.
#include "arrays/shapes.hpp"
#include "bind_tables.hpp"
#include "kernels/crop.hpp"
#include "kernels/hits.hpp"
#include "kernels/surface_queries.hpp"
#include "voxhood/field_collision_batches.hpp"

namespace voxhood::python {
namespace {

void sample_field(const FieldObject& self, const Call& call, const Input& points) {
  const Owner::Reading lock = self.reading(call);
  add_samples(call, self.field.view(), Batch(call, {{&points}}));
}

void closest_in_field(const FieldObject& self, const Call& call, const Input& points) {
  const Owner::Reading lock = self.reading(call);
  add_closest_points(call, self.field.view(), Batch(call, {{&points}}));
}

void cast_rays_at_field(const FieldObject& self, const Call& call, const Input& origins,
                        const Input& directions, const Input& limits) {
  const Owner::Reading lock = self.reading(call);
  add_ray_hits(call, self.field.view(), rays_in(call, origins, directions, limits));
}

void crop_distances(const FieldObject& self, const Call& call, const Crop& crop) {
  float* const distances = call.result<float>(crop.shape()).data();
  const Owner::Reading lock = self.reading(call);
  for_each_part(call, crop, 1, [&](std::span<Int3> voxels, std::size_t first) {
    write_voxel_distances(call, self.field.view(), voxels, distances + first);
  });
}

void shapes_overlap_field(const FieldObject& self, const Call& call, const Shapes& shapes) {
  const Batch batch = shapes.batch(call);
  const std::span<std::uint8_t> answers = call.flags(batch.shape());
  const Owner::Reading lock = self.reading(call);
  shapes.visit(
      batch, [&](const FieldShapeSpan& spans) { overlaps_async(self.field, spans, answers, call.stream()); });
}

void sweep_through_field(const FieldObject& self, const Call& call, const Shapes& shapes,
                         const Input& motions) {
  const Batch batch = shapes.batch(call, {{&motions}});
  const std::span<FieldHit> hits = call.scratch<FieldHit>(batch.size());
  const Owner::Reading lock = self.reading(call);
  shapes.visit(batch, [&](const FieldShapeSpan& spans) {
    sweep_async(self.field, spans, batch.points(shapes.members.size()), hits, call.stream());
  });
  add_hits(call, batch.shape(), hits);
}

void contacts_with_field(const FieldObject& self, const Call& call, const Shapes& shapes, double margin,
                         std::uint32_t most) {
  const Batch batch = shapes.batch(call);
  const std::span<std::uint32_t> counts = call.result<std::uint32_t>(batch.shape());
  const std::span<FieldContact> contacts = call.scratch<FieldContact>(batch.size() * most);
  const Owner::Reading lock = self.reading(call);
  shapes.visit(batch, [&](const FieldShapeSpan& spans) {
    find_contacts_async(self.field, spans, margin, counts, contacts, call.stream());
  });
  add_contacts(call, followed_by(batch.shape(), most), contacts, counts);
}

void deepest_in_field(const FieldObject& self, const Call& call, const Shapes& shapes, double margin) {
  const Batch batch = shapes.batch(call);
  const std::span<FieldContact> contacts = call.scratch<FieldContact>(batch.size());
  const Owner::Reading lock = self.reading(call);
  shapes.visit(batch, [&](const FieldShapeSpan& spans) {
    deepest_contacts_async(self.field, spans, margin, contacts, call.stream());
  });
  add_contacts(call, batch.shape(), contacts, {});
}

}  // namespace

void bind_field_queries(FieldClass& field) {
  define(field, "sample", sample_field);
  define(field, "closest_points", closest_in_field);
  define(field, "cast_rays", cast_rays_at_field);
  define(field, "crop_distances", crop_distances);
  define(field, "overlaps", shapes_overlap_field);
  define(field, "sweep", sweep_through_field);
  define(field, "contacts", contacts_with_field);
  define(field, "deepest_contacts", deepest_in_field);
}

}  // namespace voxhood::python
