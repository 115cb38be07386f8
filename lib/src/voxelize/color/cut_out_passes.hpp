// The passes that cut out are compiled in color_steps.cpp, for its rounding.
#pragma once

#include "raster/rasterize.hpp"
#include "voxelize/color/cut_out.hpp"
#include "voxelize/paint.hpp"
#include "voxelize/share_pass.hpp"
#include "voxelize/solid/solid_pass.hpp"
#include "voxelize/surface_pass.hpp"

#ifdef __CUDACC__
#include "voxelize/passes_gpu.cuh"
#endif

namespace voxhood::detail {

extern template void rasterize(const Context& context, const SurfacePass<CutOutCover>& pass);
extern template void rasterize(const Context& context, const SolidPass<true, CutOutCover>& pass);
extern template void rasterize(const Context& context, const PaintPass<CutOutCover>& pass);
extern template void rasterize(const Context& context, const SharePass<CutOutCover>& pass);

}  // namespace voxhood::detail
