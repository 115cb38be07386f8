#include "io/limits.hpp"
#include "io/voxel_order.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {

void write_csv(const HostGrid& grid, WriteJob& job) {
  check_limit(grid.header().voxels, kMaxCsvRows, "voxels", kUseVxh);
  job.output.put("x,y,z\n");
  for_each_voxel_in_order(grid.table(), {0, 1, 2}, job.progress,
                          [&](Int3 voxel) { job.output.put(voxel.x, ',', voxel.y, ',', voxel.z, '\n'); });
}

}  // namespace voxhood::detail
