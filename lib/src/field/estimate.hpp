// Lets a blocking build refuse a field that is too large before it spends any time on it.
#pragma once

#include "field/field_scratch.hpp"
#include "raster/triangle_source.hpp"
#include "voxhood/field_operations.hpp"

namespace voxhood::detail {

/// Makes the scratch fit the triangles' lists, so that long triangles need not swell the field's capacity.
/// Throws as the next does, or if the lists are too long. Waits for the stream.
void prepare_for(const Context& context, FieldScratch& scratch, const DistanceField& field,
                 const TriangleSource& triangles);

/// Throws if the field of a surface would pass kMaxFieldCapacity, or if its memory cannot be allocated. The
/// surface has some square voxels, and lies in a box of these sides.
void require_memory_for(const Context& context, const DistanceField& field, double area,
                        const Triple<double>& sides);

}  // namespace voxhood::detail
