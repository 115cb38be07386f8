#include "voxhood/listing.hpp"

#include "grid/grid_access.hpp"
#include "query/preconditions.hpp"
#include "voxhood/detail/atomics.hpp"
#include "voxhood/detail/collision/cube_walk.hpp"
#include "voxhood/detail/runtime.hpp"

namespace voxhood {
namespace {

using detail::BrickKey;
using detail::BrickTable;
using detail::GridAccess;

/// A list that any number of threads append to. It counts on past its room.
template <class Element>
struct OpenList {
  Element* elements;
  std::uint64_t room;
  std::uint64_t* count;

  static OpenList cleared(detail::Device& device, std::span<Element> elements, std::uint64_t* count,
                          Stream stream) {
    device.require_reachable(count, "the count");
    if (!elements.empty()) device.require_reachable(elements.data(), "the list");
    device.fill(count, 0, sizeof *count, stream);
    return {elements.data(), elements.size(), count};
  }

  /// Appends element_of(cell) for each cell.
  template <class ElementOf>
  VOXHOOD_HD void append(std::uint64_t cells, ElementOf element_of) const {
    if (cells == 0) return;
    std::uint64_t next = detail::atomic_add<std::uint64_t>(*count, detail::count_bits(cells));
    detail::for_each_cell(cells, [&](std::uint32_t cell) {
      if (next < room) elements[next++] = element_of(cell);
    });
  }
};

/// The blocking form of enqueue(elements, count).
template <class Element, class Enqueue>
std::vector<Element> listed(MemoryResource& memory, Stream stream, Enqueue enqueue) {
  Buffer<std::uint64_t> count(1, memory, stream);
  enqueue(std::span<Element>(), count.data());
  Buffer<Element> elements(count.download(stream).front(), memory, stream);
  enqueue(std::span<Element>(elements), count.data());
  return elements.download(stream);
}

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
  OpenList<Int3> list;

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
    for (std::uint64_t number = 0; number < count && first + number < list.room; ++number) {
      const auto at = [](std::int32_t low, std::uint64_t offset) {
        return low + static_cast<std::int32_t>(offset);
      };
      list.elements[first + number] = {at(part.min.x, number % along_x),
                                       at(part.min.y, number / along_x % along_y),
                                       at(part.min.z, number / along_x / along_y)};
    }
  }
};

struct JoinStep {
  const detail::TableHeader* a;
  const detail::TableHeader* b;
  OpenList<JoinedVoxel> list;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return b->size.slots == 0 ? 0 : a->size.slots; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const BrickTable walked(a);
    const detail::BrickSlot slot = walked.slot(static_cast<std::uint32_t>(index));
    if (slot.voxel_mask() == 0) return;
    const BrickKey key = BrickKey::of_order(slot.order);
    const detail::IndexedBrick in_a{slot.mask, walked.first_indices()[index]};
    const detail::IndexedBrick in_b = BrickTable(b).indexed(key);
    list.append(in_a.mask & in_b.mask, [&](std::uint32_t cell) {
      return JoinedVoxel{key.voxel(cell), in_a.index_of(cell), in_b.index_of(cell)};
    });
  }
};

/// Takes a run of indices, most of which share an id, so that few atomics wait for each other.
struct CountIdsStep {
  static constexpr std::size_t kRun = 64;

  const detail::TableHeader* header;
  const std::uint32_t* ids;
  std::uint32_t* counts;
  std::size_t id_count;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return detail::divide_up<std::size_t>(header->indexed_voxels, kRun);
  }

  VOXHOOD_HD void operator()(std::size_t run) const {
    const std::size_t end = detail::smaller<std::size_t>((run + 1) * kRun, header->indexed_voxels);
    std::uint32_t length = 0;
    for (std::size_t index = run * kRun; index < end; ++index) {
      ++length;
      if (index + 1 < end && ids[index + 1] == ids[index]) continue;
      if (ids[index] < id_count) detail::atomic_add(counts[ids[index]], length);
      length = 0;
    }
  }
};

}  // namespace

AttributeRanges attribute_ranges(Grid& grid, Stream stream) {
  detail::require_index(grid);
  detail::require_whole(grid, stream);
  const std::uint32_t count = GridAccess::read_header(grid, stream).indexed_voxels;
  const auto range = [count](auto* channel) { return std::span(channel, channel != nullptr ? count : 0); };
  const detail::ChannelArrays arrays = GridAccess::channels(grid);
  return {count,
          range(arrays.voxels),
          range(arrays.instance_ids),
          range(arrays.triangle_ids),
          range(arrays.normals),
          range(arrays.colors)};
}

void list_voxels_in_async(const Grid& grid, const VoxelBox& box, std::span<Int3> voxels, std::uint64_t* count,
                          Stream stream) {
  detail::Device& device = detail::device_for(grid.backend());
  const BoxStep step{
      GridAccess::header(grid),
      clipped(box, {-kCoordinateLimit, -kCoordinateLimit, -kCoordinateLimit}, 2 * kCoordinateLimit),
      OpenList<Int3>::cleared(device, voxels, count, stream)};
  if (is_empty(step.box)) return;
  const BrickKey first = BrickKey::of_voxel(step.box.min);
  const BrickKey last = BrickKey::of_voxel(step.box.max);
  const SmallBoxStep small{step, first, last.x - first.x + 1, last.y - first.y + 1};
  const std::size_t bricks = std::size_t{small.along_x} * small.along_y * (last.z - first.z + 1);
  const std::size_t slots = GridAccess::room(grid).most_slots();
  if (bricks <= slots) {
    detail::for_each(device, bricks, small, stream);
  } else {
    detail::for_each(device, slots, LargeBoxStep{step}, stream);
  }
}

std::vector<Int3> list_voxels_in(const Grid& grid, const VoxelBox& box, Stream stream) {
  detail::require_whole(grid, stream);
  return listed<Int3>(grid.memory(), stream, [&](auto voxels, std::uint64_t* count) {
    list_voxels_in_async(grid, box, voxels, count, stream);
  });
}

void count_per_instance_async(const Grid& grid, std::span<std::uint32_t> counts, Stream stream) {
  if (!grid.channels().instance_ids) {
    throw Error("the grid keeps no instance ids; ask for them in GridSettings::channels");
  }
  if (counts.empty()) return;
  detail::Device& device = detail::device_for(grid.backend());
  device.require_reachable(counts.data(), "the array of counts");
  device.fill(counts.data(), 0, counts.size_bytes(), stream);
  detail::for_each(device, GridAccess::room(grid).most_indices(),
                   CountIdsStep{GridAccess::header(grid), GridAccess::channels(grid).instance_ids,
                                counts.data(), counts.size()},
                   stream);
}

std::vector<std::uint32_t> count_per_instance(const Grid& grid, std::uint32_t ids, Stream stream) {
  detail::require_whole(grid, stream);
  Buffer<std::uint32_t> counts(ids, grid.memory(), stream);
  count_per_instance_async(grid, counts, stream);
  return counts.download(stream);
}

void join_attributes_async(const Grid& a, const Grid& b, std::span<JoinedVoxel> joined, std::uint64_t* count,
                           Stream stream) {
  detail::require_alike(a, b);
  detail::require_index(a);
  detail::require_index(b);
  detail::Device& device = detail::device_for(a.backend());
  const JoinStep step{GridAccess::header(a), GridAccess::header(b),
                      OpenList<JoinedVoxel>::cleared(device, joined, count, stream)};
  detail::for_each(device, GridAccess::room(a).most_slots(), step, stream);
}

std::vector<JoinedVoxel> join_attributes(const Grid& a, const Grid& b, Stream stream) {
  detail::require_whole(a, stream);
  detail::require_whole(b, stream);
  return listed<JoinedVoxel>(a.memory(), stream, [&](auto joined, std::uint64_t* count) {
    join_attributes_async(a, b, joined, count, stream);
  });
}

}  // namespace voxhood
