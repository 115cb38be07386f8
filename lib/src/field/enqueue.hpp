// A field's builds, after their arguments have been checked. They allocate only if the scratch memory has to
// grow.
#pragma once

#include "field/field_scratch.hpp"
#include "raster/triangle_source.hpp"
#include "voxelize/color/appearance_source.hpp"
#include "voxhood/field_operations.hpp"

namespace voxhood::detail {

/// `solid_arrays` come from FieldScratch::reserve_solid.
void enqueue_band(const Context& context, FieldScratch& scratch, DistanceField& field,
                  const TriangleSource& triangles, const VelocitySource& velocities,
                  const AppearanceSource& appearance, const BuildArrays& solid_arrays);

void enqueue_from_grid(const Context& context, FieldScratch& scratch, DistanceField& field, const Grid& grid);
void enqueue_operation(const Context& context, FieldScratch& scratch, DistanceField& result,
                       const FieldOperation& operation);

}  // namespace voxhood::detail
