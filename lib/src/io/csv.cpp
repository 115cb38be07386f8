#include "io/limits.hpp"
#include "io/voxel_order.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {

void write_csv(const HostGrid& grid, Output& output, Progress& progress) {
  check_limit(grid.header().voxels, kMaxCsvRows, "voxels", kUseVxh);
  output.put("x,y,z\n");
  for_each_voxel_in_order<2>(grid.table(), progress,
                             [&](Int3 voxel) { output.put(voxel.x, ',', voxel.y, ',', voxel.z, '\n'); });
}

}  // namespace voxhood::detail
