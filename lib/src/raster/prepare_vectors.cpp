#include <algorithm>

#include "raster/prepare_cpu.hpp"

#define VOXHOOD_LANES_FILE "raster/prepare_lanes.hpp"
#define VOXHOOD_LANES_FUSE
#include "exec/for_each_target.hpp"

namespace voxhood::detail {

PrepareGroup vector_prepare_group() { return VOXHOOD_VECTOR_ROUTINE(PrepareGroup, prepare_in_lanes); }

}  // namespace voxhood::detail
