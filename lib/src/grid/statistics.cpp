#include "voxhood/statistics.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "grid/grid_access.hpp"
#include "grid/host_table.hpp"
#include "voxhood/detail/table/measures.hpp"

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
  const detail::BrickTable own(&detail::header_of(host_table));
  std::span slots(own.slots(), own.slot_count());
  std::vector<detail::BrickSlot> edited;
  const auto is_vacant = [](const detail::BrickSlot& slot) { return slot.mask == 0; };
  if (header.is_edited != 0) {
    edited.assign(slots.begin(), slots.end());
    std::ranges::replace_if(edited, is_vacant, detail::BrickSlot{});
    slots = edited;
  }
  if (header.bricks > 0) {
    result.load_factor = static_cast<double>(result.bricks) / result.slots;
    result.probe_histogram = detail::probe_histogram(
        slots, own.shape(), [](const detail::BrickSlot& slot) { return detail::hash_in(slot.order); });
  }
  if (header.is_edited != 0) host_table = detail::repacked_table(own, detail::GridAccess::limits(grid));
  result.digest = detail::digest_of(host_table);
  if (header.bricks == 0) return result;

  const detail::BrickTable packed(&detail::header_of(host_table));
  result.min_voxel = packed.lowest_voxel();
  result.max_voxel = packed.highest_voxel();
  result.mean_probe_distance = detail::mean_of(result.probe_histogram);
  return result;
}

}  // namespace voxhood
