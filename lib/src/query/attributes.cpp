// Queries over all elements of a grid's channels.
#include "grid/grid_access.hpp"
#include "grid/preconditions.hpp"
#include "query/append_buffer.hpp"
#include "voxhood/attribute_queries.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/listing.hpp"

namespace voxhood {
namespace {

using detail::AppendBuffer;
using detail::BrickKey;
using detail::BrickTable;
using detail::GridAccess;

struct JoinStep {
  const detail::TableHeader* a;
  const detail::TableHeader* b;
  AppendBuffer<JoinedVoxel> list;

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

AttributeRanges ranges_of(const Grid& grid, Stream stream) {
  detail::require_index(grid);
  detail::require_not_overflowed(grid, stream);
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

}  // namespace

AttributeRanges attribute_ranges(Grid& grid, Stream stream) { return ranges_of(grid, stream); }

Attributes read_attributes(const Grid& grid, Stream stream) {
  const AttributeRanges ranges = ranges_of(grid, stream);
  const detail::Context context = detail::context_of(grid, stream);
  const auto read = [&](auto range) { return detail::download(context, range.data(), range.size()); };
  return {ranges.index_count,        read(ranges.voxels),  read(ranges.instance_ids),
          read(ranges.triangle_ids), read(ranges.normals), read(ranges.colors)};
}

void count_per_instance_async(const Grid& grid, std::span<std::uint32_t> counts, Stream stream) {
  if (!grid.channels().instance_ids) {
    throw Error("the grid keeps no instance ids; ask for them in GridSettings::channels");
  }
  if (counts.empty()) return;
  const detail::Context context = detail::context_of(grid, stream);
  context.require_reachable(counts.data(), "the array of counts");
  context.fill(counts.data(), 0, counts.size_bytes());
  detail::for_each(context, GridAccess::limits(grid).max_indices(),
                   CountIdsStep{GridAccess::header(grid), GridAccess::channels(grid).instance_ids,
                                counts.data(), counts.size()});
}

std::vector<std::uint32_t> count_per_instance(const Grid& grid, std::uint32_t ids, Stream stream) {
  detail::require_not_overflowed(grid, stream);
  const detail::Context context = detail::context_of(grid, stream);
  Buffer<std::uint32_t> counts(ids, grid.memory(), stream);
  count_per_instance_async(grid, counts, stream);
  return counts.download(stream);
}

void join_attributes_async(const Grid& a, const Grid& b, std::span<JoinedVoxel> joined, std::uint64_t* count,
                           Stream stream) {
  detail::require_alike(a, b);
  detail::require_index(a);
  detail::require_index(b);
  const detail::Context context = detail::context_of(a, stream);
  const JoinStep step{GridAccess::header(a), GridAccess::header(b),
                      AppendBuffer<JoinedVoxel>::cleared(context, joined, count)};
  detail::for_each(context, GridAccess::limits(a).max_slots(), step);
}

std::vector<JoinedVoxel> join_attributes(const Grid& a, const Grid& b, Stream stream) {
  detail::require_not_overflowed(a, stream);
  detail::require_not_overflowed(b, stream);
  return detail::listed<JoinedVoxel>(detail::context_of(a, stream), [&](auto joined, std::uint64_t* count) {
    join_attributes_async(a, b, joined, count, stream);
  });
}

}  // namespace voxhood
