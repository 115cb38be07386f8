// The pass that sets the voxels which the triangles meet; see raster/rasterize.hpp.
#pragma once

#include <cstdint>

#include "raster/cover.hpp"
#include "voxelize/fragment_log.hpp"

namespace voxhood::detail {

template <class Cover>
struct SurfacePass {
  BuildJob job;
  Cover cover;
  FragmentLog log{};

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.work(); }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    const std::uint64_t mask = cover(job, footprint, LocalTriangle(triangle, brick));
    return mask == 0 ? 0 : job.table.scratch.merge(BrickKey::of_brick(brick), mask).claimed;
  }
};

}  // namespace voxhood::detail
