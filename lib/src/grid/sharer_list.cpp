#include "grid/sharer_list.hpp"

#include <algorithm>
#include <tuple>

#include "grid/grid_access.hpp"

namespace voxhood::detail {

std::vector<ListedSharer> list_sharers(const Grid& grid) {
  const Sharers* const block = GridAccess::sharers(grid);
  std::vector<ListedSharer> list;
  if (block == nullptr) return list;
  for (const Sharer& sharer : std::span(reinterpret_cast<const Sharer*>(block + 1), block->slots)) {
    if (sharer.cells != 0) {
      list.push_back({BrickKey::of_order(sharer.brick).voxel(0), sharer.id(), sharer.cells});
    }
  }
  std::ranges::sort(list, [](const ListedSharer& a, const ListedSharer& b) {
    return std::tie(a.lowest_voxel, a.id) < std::tie(b.lowest_voxel, b.id);
  });
  return list;
}

void set_sharers(Grid& grid, const BrickTable& table, std::span<const ListedSharer> sharers, Stream stream) {
  if (sharers.empty()) return;
  if (!grid.channels().instance_ids || capacity_for_sharers(sharers.size()) > kMaxCapacity) {
    throw Error("it has shared voxels without instance ids, or too many");
  }
  const auto count = static_cast<std::uint32_t>(sharers.size());
  std::vector<Sharer> entries;
  std::vector<std::uint32_t> heads(count);
  for (const auto& [corner, id, cells] : sharers) {
    const bool is_in_range = std::min({corner.x, corner.y, corner.z}) >= -kCoordinateLimit &&
                             std::max({corner.x, corner.y, corner.z}) < kCoordinateLimit;
    const BrickKey key = BrickKey::of_voxel(is_in_range ? corner : Int3{});
    if (key.voxel(0) != corner || table.slot_count() == 0 || (cells & ~table.mask_of(key.order())) != 0) {
      throw Error("its shared voxels do not agree with its table");
    }
    std::uint32_t& head = heads[scale_hash(hash_in(key.order()), count)];
    entries.push_back({id, key.order(), cells, head});
    head = static_cast<std::uint32_t>(entries.size());
  }

  grid.reserve(static_cast<std::uint32_t>(capacity_for_sharers(count)), stream);
  const Context context = context_of(grid, stream);
  const Sharers header{count, count, count};
  Sharers* const block = GridAccess::sharers(grid);
  context.copy_and_wait(block, &header, sizeof header);
  context.copy_and_wait(block + 1, entries.data(), std::span(entries).size_bytes());
  context.copy_and_wait(reinterpret_cast<Sharer*>(block + 1) + count, heads.data(),
                        std::span(heads).size_bytes());
}

}  // namespace voxhood::detail
