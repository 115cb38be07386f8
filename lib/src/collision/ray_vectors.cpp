#include "collision/ray_vectors.hpp"

#include <utility>

#include "table/find_cpu.hpp"

#define VOXHOOD_LANES_FILE "collision/ray_lanes.hpp"
#define VOXHOOD_LANES_FUSE
#include "exec/for_each_target.hpp"

namespace voxhood::detail {

template <class Step>
WalkRays<Step> vector_walk_rays() {
  return VOXHOOD_VECTOR_ROUTINE(WalkRays<Step>, walk_in_lanes<Step>);
}

template WalkRays<RayStep<Hit>> vector_walk_rays();
template WalkRays<RayStep<std::uint8_t>> vector_walk_rays();
template WalkRays<FloatRayStep<HitTarget>> vector_walk_rays();
template WalkRays<FloatRayStep<FlagTarget>> vector_walk_rays();

}  // namespace voxhood::detail
