// The batches of collision_batches.hpp in single precision. Their arrays may be strided, and a batch can
// write only some members of its hits. queries.hpp explains the plain and the _async form.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "voxhood/float_spans.hpp"
#include "voxhood/grid.hpp"
#include "voxhood/shapes.hpp"

namespace voxhood {

std::vector<FloatHit> cast_rays(const Grid& grid, const RaySpan& rays, const InstanceFilter& filter = {},
                                Stream stream = nullptr);
void cast_rays_async(const Grid& grid, const RaySpan& rays, std::span<FloatHit> hits,
                     const InstanceFilter& filter = {}, Stream stream = nullptr);
void cast_rays_async(const Grid& grid, const RaySpan& rays, const HitSpans& hits,
                     const InstanceFilter& filter = {}, Stream stream = nullptr);

/// 1 for each ray that hits, 0 for the others.
std::vector<std::uint8_t> rays_hit(const Grid& grid, const RaySpan& rays, const InstanceFilter& filter = {},
                                   Stream stream = nullptr);
void rays_hit_async(const Grid& grid, const RaySpan& rays, StridedSpan<std::uint8_t> answers,
                    const InstanceFilter& filter = {}, Stream stream = nullptr);

/// 1 for each shape that meets a voxel, 0 for the others.
std::vector<std::uint8_t> overlaps(const Grid& grid, const FloatShapeSpan& shapes,
                                   const InstanceFilter& filter = {}, Stream stream = nullptr);
void overlaps_async(const Grid& grid, const FloatShapeSpan& shapes, StridedSpan<std::uint8_t> answers,
                    const InstanceFilter& filter = {}, Stream stream = nullptr);

std::vector<std::uint64_t> count_overlaps(const Grid& grid, const FloatShapeSpan& shapes,
                                          const InstanceFilter& filter = {}, Stream stream = nullptr);
void count_overlaps_async(const Grid& grid, const FloatShapeSpan& shapes, StridedSpan<std::uint64_t> counts,
                          const InstanceFilter& filter = {}, Stream stream = nullptr);

std::vector<FloatHit> closest_points(const Grid& grid, const SphereSpan& around,
                                     const InstanceFilter& filter = {}, Stream stream = nullptr);
void closest_points_async(const Grid& grid, const SphereSpan& around, std::span<FloatHit> hits,
                          const InstanceFilter& filter = {}, Stream stream = nullptr);
void closest_points_async(const Grid& grid, const SphereSpan& around, const HitSpans& hits,
                          const InstanceFilter& filter = {}, Stream stream = nullptr);

}  // namespace voxhood
