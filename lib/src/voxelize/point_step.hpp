#pragma once

#include <cstdint>

#include "grid/locations.hpp"
#include "table/table_job.hpp"

namespace voxhood::detail {

/// Puts a point's voxel into the scratch table.
template <class Scalar>
struct PointStep {
  TableJob job;
  Locations points;

  VOXHOOD_HD Survey operator()(std::size_t index) const {
    const Int3 voxel = points.voxel<Scalar>(index);
    if (smaller(voxel.x, smaller(voxel.y, voxel.z)) < -kCoordinateLimit ||
        larger(voxel.x, larger(voxel.y, voxel.z)) >= kCoordinateLimit) {
      job.add_fault(static_cast<std::uint32_t>(index), is_finite(points.position<Scalar>(index))
                                                           ? InputFault::out_of_range
                                                           : InputFault::not_finite);
      return {};
    }
    const BrickKey key = BrickKey::of_voxel(voxel);
    const std::uint64_t bit = std::uint64_t{1} << cell_index(voxel);
    // Many points may share a voxel, and atomics on one word take turns.
    if (job.scratch.has_at_home(key, bit)) return {};
    return {0, Reach::between(voxel, voxel), job.scratch.merge(key, bit).claimed, 0};
  }

  VOXHOOD_HD void commit(const Survey& survey) const { job.commit(survey); }
};

}  // namespace voxhood::detail
