// Lets a blocking build refuse a field that is too large before it spends any time on it.
#pragma once

#include "field/field_scratch.hpp"
#include "raster/triangle_source.hpp"
#include "voxhood/field_operations.hpp"

namespace voxhood::detail {

/// Throws if the field would pass kMaxFieldCapacity, or if its memory cannot be allocated. Waits for the
/// stream.
void require_memory_for(const Context& context, FieldScratch& scratch, const DistanceField& field,
                        const TriangleSource& triangles);

/// The same for a surface of some square voxels, within a box of these sides.
void require_memory_for(const Context& context, const DistanceField& field, double area,
                        const Triple<double>& sides);

}  // namespace voxhood::detail
