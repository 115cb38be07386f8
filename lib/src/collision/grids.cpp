// One grid against another under a rigid transform.
#include "collision/batch.hpp"
#include "grid/grid_access.hpp"
#include "query/append_buffer.hpp"
#include "query/gather_job.hpp"
#include "voxhood/detail/exec/atomics.hpp"

namespace voxhood {
namespace {

using detail::Aabb;

/// The part of the other grid that lies in one cube of the queried grid.
struct PartOfGrid {
  const detail::OtherGrid* grid;
  Aabb cube;

  [[nodiscard]] VOXHOOD_HD static bool is_valid() { return true; }
  [[nodiscard]] VOXHOOD_HD Aabb bounds() const {
    return {cube.low + detail::Vec::all(0.5), cube.high - detail::Vec::all(0.5)};
  }

  VOXHOOD_HD friend bool meets(const PartOfGrid& part, const Aabb& box) { return part.grid->meets(box); }

  VOXHOOD_HD friend bool encloses(const PartOfGrid& part, const Aabb& box) {
    return detail::largest(part.cube.low - box.low) <= 0 && detail::largest(box.high - part.cube.high) <= 0 &&
           part.grid->encloses(box);
  }
};

/// A few threads share each slot of the queried grid, since each cell is a query of its own.
struct OverlapListing {
  static constexpr std::uint32_t kThreadsPerSlot = 4;

  GridView view;
  PlacedGrid placed;
  detail::GatherJob own;

  [[nodiscard]] VOXHOOD_HD std::size_t thread_count() const {
    return std::size_t{own.a->size.slots} * kThreadsPerSlot;
  }

  [[nodiscard]] VOXHOOD_HD detail::Block share_of(std::size_t thread) const {
    // Shifted by whole layers, these cover all cells.
    constexpr std::uint64_t kShare = 0x8888'4444'2222'1111;
    const detail::Block block = detail::BrickJoin(own).block_of(thread / kThreadsPerSlot);
    const auto turn = static_cast<std::uint32_t>(thread % kThreadsPerSlot * 16);
    return {block.key, block.cells & (kShare << turn | kShare >> 1 >> (63 - turn))};
  }

  VOXHOOD_HD void add(const detail::Cube& cube) const {
    const std::uint64_t size = detail::voxels_in_cell(cube.level);
    const std::uint64_t start = detail::atomic_add(*own.count, size);
    for (std::uint64_t index = 0; index < size && start + index < own.capacity; ++index) {
      own.voxels[start + index] = detail::voxel_in_cell(cube.low, cube.level, index);
    }
  }
};

struct ListVoxelsStep {
  static constexpr std::uint32_t kResidentBlocks = 16;

  OverlapListing listing;
  InstanceFilter filter;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return listing.thread_count(); }

  VOXHOOD_HD void operator()(std::size_t index) const {
    auto [key, cells] = listing.share_of(index);
    if (cells == 0 || key.level > 0) return;
    if (!filter.passes_all()) cells &= detail::VoxelTree(listing.view, filter).stored_cells(key);
    const detail::OtherGrid other(listing.view.space(), listing.placed);
    if (!other.is_valid() || !other.meets(detail::Cube{key.voxel(0), 1}.box())) return;
    for (; cells != 0; cells &= cells - 1) {
      const detail::Cube voxel{key.voxel(detail::lowest_bit(cells)), 0};
      if (other.meets(voxel.box())) listing.add(voxel);
    }
  }
};

/// A separate step, because its nested traversal takes all the registers that a thread can have.
struct ListFullCellsStep {
  static constexpr std::uint32_t kResidentBlocks = 0;

  OverlapListing listing;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return listing.own.a->has_full_cells != 0 ? listing.thread_count() : 0;
  }

  VOXHOOD_HD void operator()(std::size_t index) const {
    auto [key, cells] = listing.share_of(index);
    if (cells == 0 || key.level == 0) return;
    const detail::OtherGrid other(listing.view.space(), listing.placed);
    if (!other.is_valid()) return;
    for (; cells != 0; cells &= cells - 1) {
      const Aabb cell = detail::Cube{key.voxel(detail::lowest_bit(cells)), key.level}.box();
      if (other.meets(cell)) add_overlaps({&other, cell});
    }
  }

 private:
  VOXHOOD_HD void add_overlaps(const PartOfGrid& part) const {
    detail::walk_overlaps(detail::VoxelTree(listing.view, {}), detail::overlap_of(part),
                          [&](const detail::Cube& cube) {
                            if (cube.level > 0 && !encloses(part, cube.box())) return TraversalAction::enter;
                            listing.add(cube);
                            return TraversalAction::skip;
                          });
  }
};

struct OverlapsPlaced {
  GridView other;

  VOXHOOD_HD std::uint8_t operator()(const GridView& grid, const Transform& pose,
                                     const InstanceFilter& filter, std::size_t /*index*/) const {
    return overlaps(grid, PlacedGrid{other, pose}, filter) ? 1 : 0;
  }
};

}  // namespace

std::vector<std::uint8_t> overlaps(const Grid& grid, const Grid& other, std::span<const Transform> poses,
                                   const InstanceFilter& filter, Stream stream) {
  detail::require_same_device(grid, other);
  detail::require_not_overflowed(other, stream);
  return detail::Batch{&grid, filter, stream}.answer<std::uint8_t>(poses, OverlapsPlaced{other.view()});
}

void overlaps_async(const Grid& grid, const Grid& other, std::span<const Transform> poses,
                    std::span<std::uint8_t> answers, const InstanceFilter& filter, Stream stream) {
  detail::require_same_device(grid, other);
  detail::Batch{&grid, filter, stream}.enqueue(poses, answers, OverlapsPlaced{other.view()});
}

void list_overlaps_async(const Grid& grid, const Grid& other, const Transform& pose, std::span<Int3> voxels,
                         std::uint64_t* count, const InstanceFilter& filter, Stream stream) {
  detail::check_filter(grid, filter);
  detail::require_same_device(grid, other);
  if (!detail::is_rigid(pose)) {
    throw Error("the transform is not rigid: it scales or shears, or is not finite");
  }
  const detail::Context context = detail::context_of(grid, stream);
  const auto list = detail::AppendBuffer<Int3>::cleared(context, voxels, count, "the array of voxels");
  const detail::TableHeader* const table = detail::GridAccess::header(grid);
  const std::uint32_t slots = detail::GridAccess::limits(grid).max_slots();
  const OverlapListing listing{
      grid.view(), {other.view(), pose}, {table, table, slots, list.elements, list.capacity, list.count}};
  const std::size_t threads = std::size_t{slots} * OverlapListing::kThreadsPerSlot;
  detail::for_each(context, threads, ListVoxelsStep{listing, filter});
  // Full cells have no ids, so no filter passes them.
  if (filter.passes_all()) detail::for_each(context, threads, ListFullCellsStep{listing});
}

std::vector<Int3> list_overlaps(const Grid& grid, const Grid& other, const Transform& pose,
                                const InstanceFilter& filter, Stream stream) {
  detail::require_not_overflowed(grid, stream);
  detail::require_not_overflowed(other, stream);
  return detail::listed<Int3>(detail::context_of(grid, stream), [&](auto voxels, std::uint64_t* count) {
    list_overlaps_async(grid, other, pose, voxels, count, filter, stream);
  });
}

}  // namespace voxhood
