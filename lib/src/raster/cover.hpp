// A cover tells a pass which voxels of a brick a triangle counts for. It is any trivially copyable type with:
//   kCutsOut  whether it may lack voxels that the triangle meets
//   operator()(job, footprint, local_triangle)
//             the voxels, as a brick's mask
#pragma once

#include <cstdint>

#include "raster/brick_mask.hpp"
#include "raster/build_job.hpp"

namespace voxhood::detail {

template <Target kTarget>
struct WholeCover {
  static constexpr bool kCutsOut = false;

  VOXHOOD_HD std::uint64_t operator()(const BuildJob& /*job*/, std::uint32_t /*footprint*/,
                                      const LocalTriangle& local) const {
    return brick_mask<kTarget>(local);
  }
};

}  // namespace voxhood::detail
