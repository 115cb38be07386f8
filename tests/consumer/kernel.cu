// The guide's kernel. It only has to compile.
#include <voxhood/grid_view.hpp>

// NOLINTNEXTLINE(misc-use-internal-linkage): nothing launches it, so it would be dropped.
__global__ void mark(voxhood::GridView grid, const float3* points, bool* touches) {
  touches[threadIdx.x] = grid.contains_point(points[threadIdx.x]);
}
