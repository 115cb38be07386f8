#include "voxhood/field_builder.hpp"

#include <cmath>
#include <string>

#include "field/enqueue.hpp"
#include "field/estimate.hpp"
#include "field/operations/checks.hpp"
#include "grid/build_until_it_fits.hpp"
#include "grid/preconditions.hpp"
#include "voxelize/scene_tables.hpp"

namespace voxhood {
namespace {

using detail::BuildArrays;
using detail::Context;
using detail::context_of;
using detail::FieldScratch;
using detail::TriangleSource;
using ScratchPointer = std::unique_ptr<FieldScratch>;

/// Calls enqueue(context, scratch).
template <class Enqueue>
void enqueue_with(ScratchPointer& scratch, const DistanceField& field, Stream stream, Enqueue enqueue) {
  const Context context = context_of(field, stream);
  FieldScratch& ready = FieldScratch::in(context, scratch);
  try {
    enqueue(context, ready);
  } catch (...) {
    // A build that stopped halfway has not zeroed its counters. One that is being captured has not run.
    if (!context.is_capturing()) scratch.reset();
    throw;
  }
}

template <class Enqueue>
void build_until_it_fits(DistanceField& field, Stream stream, Enqueue enqueue) {
  detail::build_until_it_fits(detail::FieldAccess::bricks(field), stream, enqueue, kMaxFieldCapacity);
}

void check_triangle_count(std::size_t triangles) {
  if (triangles <= detail::kMaxSolidTriangles) return;
  throw Error("there are " + std::to_string(triangles) + " triangles; the limit for a field is " +
              std::to_string(detail::kMaxSolidTriangles));
}

/// Triangles whose band would leave the coordinate range count as out of range.
TriangleSource with_space_for_band(TriangleSource triangles, const DistanceField& field) {
  triangles.keep_from_limit(std::ceil(field.band() + field.settings().sheet_thickness / 2) + 1);
  return triangles;
}

/// Triangles in the back end's memory, and the arrays of their solid's build.
struct StagedTriangles {
  TriangleSource source;
  detail::VelocitySource velocities;
  detail::AppearanceSource appearance;
  BuildArrays solid_arrays;
};

StagedTriangles stage(ScratchPointer& scratch, const DistanceField& field, const MeshView& mesh,
                      const Transform& transform, Stream stream) {
  const Context context = context_of(field, stream);
  detail::check_transform(transform);
  detail::check_mesh(mesh);
  check_triangle_count(mesh.indices.size() / 3);
  const FieldChannels kept = field.settings().channels;
  const detail::MeshUpload upload(context, mesh, kept.velocities);
  detail::AppearanceUpload appearance;
  if (kept.colors) appearance.add(context, mesh, detail::materials_of(context, mesh));
  const BuildArrays arrays =
      FieldScratch::in(context, scratch)
          .reserve_solid(context, field,
                         {.triangles = static_cast<std::uint32_t>(mesh.indices.size() / 3),
                          .upload_bytes = upload.bytes(),
                          .appearance_bytes = appearance.bytes()});
  upload.enqueue(context, arrays.upload_scratch, kept.colors, kept.velocities);
  return {with_space_for_band({upload.arrays_in(arrays.upload_scratch), transform, field.space()}, field),
          {upload.velocities_in(arrays.upload_scratch)},
          appearance.enqueue(context, arrays.appearance_scratch),
          arrays};
}

StagedTriangles stage(ScratchPointer& scratch, const DistanceField& field, detail::SceneTables& scene,
                      Stream stream) {
  const Context context = context_of(field, stream);
  scene.check_place(context);
  check_triangle_count(scene.triangle_count());
  const BuildArrays arrays =
      FieldScratch::in(context, scratch).reserve_solid(context, field, {scene.triangle_count()});
  const TriangleSource triangles = scene.stage(context, field.bricks(), field.settings().channels.velocities);
  return {with_space_for_band(triangles, field), scene.velocities(),
          field.settings().channels.colors ? scene.stage_appearance(context) : detail::AppearanceSource{},
          arrays};
}

void enqueue_triangles(ScratchPointer& scratch, DistanceField& field, const StagedTriangles& triangles,
                       Stream stream) {
  enqueue_with(scratch, field, stream, [&](const Context& context, FieldScratch& ready) {
    detail::enqueue_band(context, ready, field, triangles.source, triangles.velocities, triangles.appearance,
                         triangles.solid_arrays);
  });
}

void begin_blocking_build(const DistanceField& field, Stream stream) {
  context_of(field, stream).wait_to("make a blocking build (use build_async)");
}

}  // namespace

FieldBuilder::FieldBuilder() = default;
FieldBuilder::FieldBuilder(FieldBuilder&& other) noexcept = default;
FieldBuilder& FieldBuilder::operator=(FieldBuilder&& other) noexcept = default;
FieldBuilder::~FieldBuilder() = default;

void FieldBuilder::build(DistanceField& field, const MeshView& mesh, const Transform& transform,
                         Stream stream) {
  begin_blocking_build(field, stream);
  const StagedTriangles triangles = stage(scratch_, field, mesh, transform, stream);
  detail::prepare_for(context_of(field, stream), *scratch_, field, triangles.source);
  build_until_it_fits(field, stream, [&] { build_async(field, mesh, transform, stream); });
}

void FieldBuilder::build_async(DistanceField& field, const MeshView& mesh, const Transform& transform,
                               Stream stream) {
  enqueue_triangles(scratch_, field, stage(scratch_, field, mesh, transform, stream), stream);
}

void FieldBuilder::build(DistanceField& field, const Scene& scene, Stream stream) {
  begin_blocking_build(field, stream);
  const StagedTriangles triangles = stage(scratch_, field, scene.tables(), stream);
  detail::prepare_for(context_of(field, stream), *scratch_, field, triangles.source);
  build_until_it_fits(field, stream, [&] { build_async(field, scene, stream); });
}

void FieldBuilder::build_async(DistanceField& field, const Scene& scene, Stream stream) {
  enqueue_triangles(scratch_, field, stage(scratch_, field, scene.tables(), stream), stream);
}

void FieldBuilder::build(DistanceField& field, const Grid& grid, Stream stream) {
  begin_blocking_build(field, stream);
  detail::check_source(field, grid);
  detail::require_not_overflowed(grid, stream);
  build_until_it_fits(field, stream, [&] { build_async(field, grid, stream); });
}

void FieldBuilder::build_async(DistanceField& field, const Grid& grid, Stream stream) {
  detail::check_source(field, grid);
  enqueue_with(scratch_, field, stream, [&](const Context& context, FieldScratch& scratch) {
    detail::enqueue_from_grid(context, scratch, field, grid);
  });
}

void FieldBuilder::build(DistanceField& result, const FieldOperation& operation, Stream stream) {
  begin_blocking_build(result, stream);
  detail::check_operation(result, operation);
  detail::check_operands_fit(result, operation, stream);
  build_until_it_fits(result, stream, [&] { build_async(result, operation, stream); });
}

void FieldBuilder::build_async(DistanceField& result, const FieldOperation& operation, Stream stream) {
  detail::check_operation(result, operation);
  enqueue_with(scratch_, result, stream, [&](const Context& context, FieldScratch& scratch) {
    detail::enqueue_operation(context, scratch, result, operation);
  });
}

std::size_t FieldBuilder::scratch_bytes() const { return scratch_ ? scratch_->bytes() : 0; }

DistanceField distance_field(const MeshView& mesh, const FieldSettings& settings, const Transform& transform,
                             Stream stream) {
  DistanceField field(settings, stream);
  FieldBuilder().build(field, mesh, transform, stream);
  return field;
}

}  // namespace voxhood
