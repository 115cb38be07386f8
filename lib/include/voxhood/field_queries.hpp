// The queries of field_view.hpp in batches, with one answer for each query. queries.hpp explains the plain
// and the _async form.
#pragma once

#include <span>
#include <vector>

#include "voxhood/distance_field.hpp"
#include "voxhood/spans.hpp"

namespace voxhood {

std::vector<FieldSample> sample(const DistanceField& field, PointSpan points, Stream stream = nullptr);
void sample_async(const DistanceField& field, PointSpan points, std::span<FieldSample> samples,
                  Stream stream = nullptr);

std::vector<FieldHit> closest_points(const DistanceField& field, PointSpan points, Stream stream = nullptr);
void closest_points_async(const DistanceField& field, PointSpan points, std::span<FieldHit> hits,
                          Stream stream = nullptr);

std::vector<FieldHit> cast_rays(const DistanceField& field, std::span<const Ray> rays,
                                Stream stream = nullptr);
void cast_rays_async(const DistanceField& field, std::span<const Ray> rays, std::span<FieldHit> hits,
                     Stream stream = nullptr);

}  // namespace voxhood
