// NumPy's format, version 1.0: a Python dictionary that describes the array, and then the array.
#include "io/bytes.hpp"
#include "io/voxel_limits.hpp"
#include "io/voxel_order.hpp"
#include "io/writers.hpp"

namespace voxhood::detail {

void write_npy(const HostGrid& grid, WriteJob& job) {
  check_limit(grid.header().voxels, kMaxNpyRows, "voxels", kUseVxh);
  constexpr std::string_view kStart("\x93NUMPY\1\0", 8);
  // The array should start at a multiple of 64 bytes.
  constexpr std::uint16_t kHeaderBytes = 128 - kStart.size() - sizeof(std::uint16_t);
  std::string header = "{'descr': '<i4', 'fortran_order': False, 'shape': (" +
                       std::to_string(grid.header().voxels) + ", 3), }";
  header.resize(kHeaderBytes - 1, ' ');
  job.output.put(kStart, bytes_of(kHeaderBytes), header, '\n');
  for_each_voxel_in_order(grid.table(), {0, 1, 2}, job.progress,
                          [&](Int3 voxel) { job.output.put(bytes_of(voxel)); });
}

}  // namespace voxhood::detail
