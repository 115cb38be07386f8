// Runs a pass over the bricks that a build's triangles may meet. For portable sources.
//
// A pass is any trivially copyable type with:
//   job      the BuildJob
//   work()   the footprints and columns to visit
//   operator()(footprint, triangle, brick)
//            called for each candidate brick, with the index of the triangle's footprint. It returns how many
//            bricks it added to the scratch table.
#pragma once

#include "raster/rasterize_cpu.hpp"

#ifdef __CUDACC__
#include "raster/rasterize_gpu.cuh"
#endif

namespace voxhood::detail {

template <class Pass>
void rasterize(const Context& context, const Pass& pass) {
  on_backend(context, [&](auto backend) { rasterize(backend, pass); });
}

}  // namespace voxhood::detail
