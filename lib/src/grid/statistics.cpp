#include "voxhood/statistics.hpp"

#include <span>

#include "grid/grid_access.hpp"
#include "voxhood/detail/measures.hpp"

namespace voxhood {

Statistics statistics(const Grid& grid, Stream stream) {
  const detail::TableHeader header = detail::GridAccess::read_header(grid, stream);
  const detail::Allocation& table = detail::GridAccess::table(grid);
  Statistics result;
  result.voxels = header.voxels;
  result.bricks = header.bricks;
  result.slots = header.size.slots;
  result.bytes = detail::table_bytes(header);
  result.reserved_bytes = detail::GridAccess::reserved_bytes(grid);

  Buffer<std::byte> host_table(result.bytes, default_memory(Backend::cpu));
  table.read(host_table.data(), result.bytes, stream);
  result.digest = detail::digest_of(host_table);
  if (header.bricks == 0) return result;

  result.load_factor = static_cast<double>(result.bricks) / result.slots;
  const detail::BrickTable bricks(reinterpret_cast<const detail::TableHeader*>(host_table.data()));
  result.min_voxel = bricks.lowest_voxel();
  result.max_voxel = bricks.highest_voxel();
  result.probe_histogram =
      detail::probe_histogram(std::span(bricks.slots(), result.slots), bricks.shape(),
                              [](const detail::BrickSlot& slot) { return detail::hash_in(slot.order); });
  result.mean_probe_distance = detail::mean_of(result.probe_histogram);
  return result;
}

}  // namespace voxhood
