// The queries of triangle_view.hpp in batches, with one answer for each query. queries.hpp explains the plain
// and the _async form.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/triangle_index.hpp"

namespace voxhood {

std::vector<TriangleHit> cast_rays(const TriangleIndex& index, std::span<const Ray> rays,
                                   const InstanceFilter& filter = {}, Stream stream = nullptr);
void cast_rays_async(const TriangleIndex& index, std::span<const Ray> rays, std::span<TriangleHit> hits,
                     const InstanceFilter& filter = {}, Stream stream = nullptr);

/// 1 for each ray that hits, 0 for the others.
std::vector<std::uint8_t> rays_hit(const TriangleIndex& index, std::span<const Ray> rays,
                                   const InstanceFilter& filter = {}, Stream stream = nullptr);
void rays_hit_async(const TriangleIndex& index, std::span<const Ray> rays, std::span<std::uint8_t> answers,
                    const InstanceFilter& filter = {}, Stream stream = nullptr);

/// Throws if the radius is negative or not a number.
std::vector<TriangleHit> closest_points(const TriangleIndex& index, PointSpan points,
                                        double radius = HUGE_VAL, const InstanceFilter& filter = {},
                                        Stream stream = nullptr);
void closest_points_async(const TriangleIndex& index, PointSpan points, double radius,
                          std::span<TriangleHit> hits, const InstanceFilter& filter = {},
                          Stream stream = nullptr);

}  // namespace voxhood
