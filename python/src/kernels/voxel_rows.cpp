#include "kernels/voxel_rows.hpp"

#include <string>

#include "exec/scan.hpp"
#include "grid/grid_access.hpp"
#include "grid/location_input.hpp"
#include "grid/preconditions.hpp"

namespace voxhood::python {
namespace {

using detail::BrickKey;
using detail::BrickSlot;
using detail::BrickTable;

VOXHOOD_HD std::uint32_t cells_before(std::uint64_t cells, std::uint32_t cell) {
  return detail::count_bits(cells & ((std::uint64_t{1} << cell) - 1));
}

/// No full cell above level 5 fits the limit on rows.
VOXHOOD_HD std::uint32_t rows_in_cell(std::uint32_t level) {
  return static_cast<std::uint32_t>(detail::voxels_in_cell(level));
}

/// The rows of a full cell run along x first.
VOXHOOD_HD std::uint32_t row_within_cell(Int3 voxel, std::uint32_t level) {
  const auto within = [&](std::int32_t coordinate) {
    return static_cast<std::uint32_t>(coordinate) % (1U << 2 * level);
  };
  return within(voxel.x) | within(voxel.y) << 2 * level | within(voxel.z) << 4 * level;
}

VOXHOOD_HD std::uint32_t row_of(const VoxelRows::Table& rows, Int3 voxel) {
  const BrickTable table(rows.header);
  if (!table.is_in_bounds(voxel)) return kNoIndex;
  BrickKey key = BrickKey::of_voxel(voxel);
  std::uint32_t cell = detail::cell_index(voxel);
  std::uint32_t slot = table.position_of(key.order());
  while (slot == detail::kNoSlot) {
    if (!table.has_full_cells()) return kNoIndex;
    cell = key.cell_in_parent();
    key = key.parent();
    slot = table.position_of(key.order());
  }
  const std::uint64_t cells = key.level == 0 ? table.slot(slot).mask : rows.full_cells[slot];
  if (!detail::has_cell(cells, cell)) return kNoIndex;
  return rows.firsts[key.level == 0 ? slot : table.slot_count() + slot] +
         cells_before(cells, cell) * rows_in_cell(key.level) + row_within_cell(voxel, key.level);
}

struct CountRowsStep {
  VoxelRows::Table rows;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const BrickTable table(rows.header);
    const BrickSlot slot = table.slot(static_cast<std::uint32_t>(index));
    const BrickKey key = BrickKey::of_order(slot.order);
    std::uint64_t full = 0;
    if (key.level > 0 && table.has_full_cells()) {
      detail::for_each_cell(slot.mask, [&](std::uint32_t cell) {
        if (table.mask_of(key.child(cell).order()) == 0) full |= std::uint64_t{1} << cell;
      });
    }
    rows.full_cells[index] = full;
    rows.firsts[index] = detail::count_bits(slot.voxel_mask());
    rows.firsts[table.slot_count() + index] =
        full == 0 ? 0 : detail::count_bits(full) * rows_in_cell(key.level);
  }
};

struct ListBricksStep {
  VoxelRows::Table rows;
  Int3* voxels;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const BrickSlot slot = BrickTable(rows.header).slot(static_cast<std::uint32_t>(index));
    const BrickKey key = BrickKey::of_order(slot.order);
    Int3* next = voxels + rows.firsts[index];
    detail::for_each_cell(slot.voxel_mask(), [&](std::uint32_t cell) { *next++ = key.voxel(cell); });
  }
};

/// Takes a run of rows, whose length divides that of every full cell.
struct ListFullCellsStep {
  VoxelRows::Table rows;
  Int3* voxels;
  std::uint32_t run_length;

  [[nodiscard]] VOXHOOD_HD const std::uint32_t* firsts() const {
    return rows.firsts + rows.header->size.slots;
  }
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return (rows.header->voxels - firsts()[0]) / run_length;
  }

  VOXHOOD_HD void operator()(std::size_t run) const {
    const BrickTable table(rows.header);
    const std::uint32_t* const starts = firsts();
    const std::uint32_t row = starts[0] + static_cast<std::uint32_t>(run) * run_length;
    const std::uint32_t slot =
        detail::partition_point(table.slot_count(),
                                [&](std::uint32_t other) { return starts[other] <= row; }) -
        1;
    const BrickKey key = BrickKey::of_order(table.slot(slot).order);
    const std::uint32_t rank = row - starts[slot];
    const Int3 corner = key.voxel(detail::bit_of_rank(rows.full_cells[slot], rank >> 6 * key.level));
    for (std::uint32_t next = 0; next < run_length; ++next) {
      const auto along = [&](std::uint32_t axis) {
        return static_cast<std::int32_t>(((rank + next) >> 2 * axis * key.level) % (1U << 2 * key.level));
      };
      voxels[row + next] = {corner.x + along(0), corner.y + along(1), corner.z + along(2)};
    }
  }
};

template <class Scalar>
struct FindRowsStep {
  VoxelRows::Table rows;
  detail::Locations locations;
  std::uint32_t* found;

  VOXHOOD_HD void operator()(std::size_t index) const {
    found[index] = row_of(rows, locations.voxel<Scalar>(index));
  }
};

template <Adjacency kAdjacency>
struct NeighborRowsStep {
  static constexpr std::uint32_t kCount = neighbor_count(kAdjacency);

  /// A bit for each neighbour among the 27 offsets.
  static constexpr std::uint32_t kOffsets = kAdjacency == Adjacency::faces
                                                ? 1 << 4 | 1 << 10 | 1 << 12 | 1 << 14 | 1 << 16 | 1 << 22
                                                : (1 << 27) - 1 - (1 << 13);

  VoxelRows::Table rows;
  const Int3* voxels;
  std::uint32_t* found;

  VOXHOOD_HD void operator()(std::size_t index) const {
    const Int3 voxel = voxels[index / kCount];
    const auto offset =
        static_cast<std::int32_t>(detail::bit_of_rank(kOffsets, static_cast<std::uint32_t>(index % kCount)));
    found[index] =
        row_of(rows, {voxel.x + offset / 9 - 1, voxel.y + offset / 3 % 3 - 1, voxel.z + offset % 3 - 1});
  }
};

void find_rows(const Call& call, const VoxelRows::Table& table, const detail::Locations& locations,
               std::span<std::uint32_t> rows) {
  locations.with_scalar([&]<class Scalar>(Scalar) {
    detail::for_each(call.context(), rows.size(), FindRowsStep<Scalar>{table, locations, rows.data()});
  });
}

}  // namespace

VoxelRows::VoxelRows(const Call& call, const Grid& grid) : call_(&call), space_(grid.space()) {
  detail::require_not_overflowed(grid, call.stream());
  const detail::TableHeader header = detail::GridAccess::read_header(grid, call.stream());
  if (header.voxels > INT32_MAX) {
    throw Error(std::to_string(header.voxels) + " voxels are too many to list: the limit is " +
                std::to_string(INT32_MAX));
  }
  slots_ = header.size.slots;
  size_ = header.voxels;
  table_ = {detail::GridAccess::header(grid), call.scratch<std::uint64_t>(slots_).data(),
            call.scratch<std::uint32_t>(std::size_t{2} * slots_).data()};
  if (slots_ == 0) return;
  const detail::Context& context = call.context();
  detail::for_each(context, slots_, CountRowsStep{table_});
  detail::scan(context, 2 * slots_, detail::SumInPlace{table_.firsts},
               call.scratch<std::byte>(detail::scan_bytes<detail::SumInPlace>(context, 2 * slots_)));
}

void VoxelRows::list(std::span<Int3> voxels) const {
  const detail::Context& context = call_->context();
  // Long runs save searches, and short ones keep a warp's stores together.
  const std::uint32_t run_length = context.backend() == Backend::cpu ? 64 : 4;
  detail::for_each(context, slots_, ListBricksStep{table_, voxels.data()});
  detail::for_each(context, size_ / run_length, ListFullCellsStep{table_, voxels.data(), run_length});
}

void VoxelRows::find(VoxelSpan voxels, std::span<std::uint32_t> rows) const {
  find_rows(*call_, table_, detail::locations_of(space_, voxels), rows);
}

void VoxelRows::find(PointSpan points, std::span<std::uint32_t> rows) const {
  find_rows(*call_, table_, detail::locations_of(space_, points), rows);
}

void VoxelRows::find_neighbors(std::span<const Int3> voxels, Adjacency adjacency,
                               std::span<std::uint32_t> rows) const {
  if (adjacency == Adjacency::faces) {
    detail::for_each(call_->context(), rows.size(),
                     NeighborRowsStep<Adjacency::faces>{table_, voxels.data(), rows.data()});
  } else {
    detail::for_each(call_->context(), rows.size(),
                     NeighborRowsStep<Adjacency::corners>{table_, voxels.data(), rows.data()});
  }
}

}  // namespace voxhood::python
