// Batches on fields and triangles. The library's own batches take and give arrays of structs, so these run
// its single queries straight from the caller's columns into the results.
#pragma once

#include "arrays/batch.hpp"
#include "voxhood/distance_field.hpp"
#include "voxhood/triangle_index.hpp"

namespace voxhood::python {

/// A batch of rays has origins, directions and limits on distance.
inline Batch rays_in(const Call& call, const Input& origins, const Input& directions, const Input& limits) {
  return {call, {{&origins}, {&directions}, {&limits, 0}}};
}

/// Distances and gradients.
void add_samples(const Call& call, const FieldView& field, const Batch& points);

/// As add_hits.
void add_closest_points(const Call& call, const FieldView& field, const Batch& points);
void add_ray_hits(const Call& call, const FieldView& field, const Batch& rays);

void write_voxel_distances(const Call& call, const FieldView& field, std::span<const Int3> voxels,
                           float* distances);

struct TriangleExtras {
  bool has_weights;
  bool has_instances;
};

/// Distances, points and triangles, and then the extras. The batch of spheres has centres and radii.
void add_closest_points(const Call& call, const TriangleView& triangles, const Batch& spheres,
                        TriangleExtras extras);
void add_ray_hits(const Call& call, const TriangleView& triangles, const Batch& rays, TriangleExtras extras);

void add_whether_rays_hit(const Call& call, const TriangleView& triangles, const Batch& rays);

}  // namespace voxhood::python
