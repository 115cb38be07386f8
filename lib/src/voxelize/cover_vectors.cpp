#include "voxelize/cover_vectors.hpp"

#include "raster/rasterize_cpu.hpp"
#include "voxelize/solid/crossings.hpp"
#include "voxhood/detail/triple.hpp"

#define VOXHOOD_LANES_FILE "voxelize/cover_lanes.hpp"
#include "exec/for_each_target.hpp"

namespace voxhood::detail {

CoverColumns vector_cover_columns() { return VOXHOOD_VECTOR_ROUTINE(CoverColumns, cover_columns); }

}  // namespace voxhood::detail
