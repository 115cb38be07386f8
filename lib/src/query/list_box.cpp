// Lists the voxels in a box.
#include "grid/grid_access.hpp"
#include "grid/preconditions.hpp"
#include "query/append_buffer.hpp"
#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/listing.hpp"

namespace voxhood {
namespace {

using detail::AppendBuffer;
using detail::BrickKey;
using detail::BrickTable;
using detail::GridAccess;

VOXHOOD_HD VoxelBox clipped(const VoxelBox& box, Int3 low, std::int32_t side) {
  using detail::larger;
  using detail::smaller;
  return {{larger(box.min.x, low.x), larger(box.min.y, low.y), larger(box.min.z, low.z)},
          {smaller(box.max.x, low.x + side - 1), smaller(box.max.y, low.y + side - 1),
           smaller(box.max.z, low.z + side - 1)}};
}

VOXHOOD_HD bool is_empty(const VoxelBox& box) {
  return box.min.x > box.max.x || box.min.y > box.max.y || box.min.z > box.max.z;
}

struct BoxStep {
  const detail::TableHeader* header;
  VoxelBox box;
  AppendBuffer<Int3> list;

  VOXHOOD_HD void append(BrickKey key, std::uint64_t cells) const {
    list.append(cells & detail::VoxelRange{box.min, box.max, false}.cells_of(key),
                [&](std::uint32_t cell) { return key.voxel(cell); });
  }
};

/// Looks up each brick of the box.
struct SmallBoxStep : BoxStep {
  BrickKey first;
  std::uint32_t along_x;
  std::uint32_t along_y;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto number = static_cast<std::uint32_t>(index);
    const BrickKey key{first.x + number % along_x, first.y + number / along_x % along_y,
                       first.z + number / along_x / along_y, 0};
    const BrickTable table(header);
    if (table.slot_count() > 0) append(key, table.cells_of(key));
  }
};

/// Goes through each cell of the table's bricks.
struct LargeBoxStep : BoxStep {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->size.slots; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const BrickTable table(header);
    const detail::BrickSlot slot = table.slot(static_cast<std::uint32_t>(index));
    const BrickKey key = BrickKey::of_order(slot.order);
    if (slot.mask == 0 || is_empty(clipped(box, key.voxel(0), 4 << 2 * key.level))) return;
    if (key.level == 0) append(key, slot.mask);
    if (key.level == 0 || !table.has_full_cells()) return;
    detail::for_each_cell(slot.mask, [&](std::uint32_t cell) {
      const VoxelBox part = clipped(box, key.voxel(cell), 1 << 2 * key.level);
      if (!is_empty(part) && table.mask_of(key.child(cell).order()) == 0) append_all(part);
    });
  }

 private:
  VOXHOOD_HD void append_all(const VoxelBox& part) const {
    const auto side = [](std::int32_t low, std::int32_t high) {
      return static_cast<std::uint64_t>(high - low) + 1;
    };
    const std::uint64_t along_x = side(part.min.x, part.max.x);
    const std::uint64_t along_y = side(part.min.y, part.max.y);
    const std::uint64_t count = along_x * along_y * side(part.min.z, part.max.z);
    const std::uint64_t first = detail::atomic_add(*list.count, count);
    for (std::uint64_t number = 0; number < count && first + number < list.capacity; ++number) {
      const auto at = [](std::int32_t low, std::uint64_t offset) {
        return low + static_cast<std::int32_t>(offset);
      };
      list.elements[first + number] = {at(part.min.x, number % along_x),
                                       at(part.min.y, number / along_x % along_y),
                                       at(part.min.z, number / along_x / along_y)};
    }
  }
};

}  // namespace

void list_voxels_in_async(const Grid& grid, const VoxelBox& box, std::span<Int3> voxels, std::uint64_t* count,
                          Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  const BoxStep step{
      GridAccess::header(grid),
      clipped(box, {-kCoordinateLimit, -kCoordinateLimit, -kCoordinateLimit}, 2 * kCoordinateLimit),
      AppendBuffer<Int3>::cleared(context, voxels, count)};
  if (is_empty(step.box)) return;
  const BrickKey first = BrickKey::of_voxel(step.box.min);
  const BrickKey last = BrickKey::of_voxel(step.box.max);
  const SmallBoxStep small{step, first, last.x - first.x + 1, last.y - first.y + 1};
  const std::size_t bricks = std::size_t{small.along_x} * small.along_y * (last.z - first.z + 1);
  const std::size_t slots = GridAccess::limits(grid).max_slots();
  if (bricks <= slots) {
    detail::for_each(context, bricks, small);
  } else {
    detail::for_each(context, slots, LargeBoxStep{step});
  }
}

std::vector<Int3> list_voxels_in(const Grid& grid, const VoxelBox& box, Stream stream) {
  detail::require_not_overflowed(grid, stream);
  return detail::listed<Int3>(detail::context_of(grid, stream), [&](auto voxels, std::uint64_t* count) {
    list_voxels_in_async(grid, box, voxels, count, stream);
  });
}

}  // namespace voxhood
