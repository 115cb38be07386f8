// A pass has a `job` and its `work()`. It is called with each sweep's index and triangle and each of its
// candidate bricks, and returns how many bricks that added to the scratch table.
#pragma once

#include <cstdint>

#include "voxelize/brick_mask.hpp"
#include "voxelize/build_job.hpp"

namespace voxhood::detail {

template <Target kTarget>
struct SurfacePass {
  BuildJob job;

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.work(); }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t /*sweep*/, const Triangle& triangle, Int3 brick) const {
    const std::uint64_t mask = brick_mask<kTarget>(LocalTriangle(triangle, brick));
    return mask == 0 ? 0 : job.table.scratch.merge(BrickKey::of_brick(brick), mask).claimed;
  }
};

}  // namespace voxhood::detail
