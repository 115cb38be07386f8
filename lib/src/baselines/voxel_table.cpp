#include "voxhood/baselines/voxel_table.hpp"

#include <chrono>
#include <numeric>
#include <string>
#include <vector>

#include "grid/grid_access.hpp"
#include "grid/lookup_batch.hpp"
#include "grid/preconditions.hpp"
#include "query/gather_job.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/queries.hpp"

namespace voxhood::baselines {
namespace {

/// Aligned to bricks if those are the cells. Throws if the grid spans too many.
Int3 first_voxel_of(const Grid& grid, Cells cells, Stream stream) {
  detail::require_not_overflowed(grid, stream);
  const detail::TableHeader header = detail::GridAccess::read_header(grid, stream);
  const std::int32_t side = cells == Cells::bricks ? 4 : 1;
  const auto first = [&](std::int32_t lowest, int axis, std::int32_t limit) {
    const std::int32_t aligned = lowest & -side;
    const std::int32_t span = lowest - aligned + static_cast<std::int32_t>(header.size.voxels_along[axis]);
    if (span > limit * side) {
      throw Error("the grid spans " + std::to_string(span) + " voxels along " + "xyz"[axis] +
                  "; a baseline's keys reach " + std::to_string(limit * side) + " with these cells");
    }
    return aligned;
  };
  const Int3 lowest = header.start.lowest_voxel;
  return {first(lowest.x, 0, kCellLimit.x), first(lowest.y, 1, kCellLimit.y),
          first(lowest.z, 2, kCellLimit.z)};
}

template <class Value>
struct CellList {
  std::vector<std::uint32_t> keys;
  std::vector<Value> values;

  Table<Value> table(const TableSettings& settings, Stream stream, double& seconds) const {
    const auto start = std::chrono::steady_clock::now();
    Table<Value> built(settings, stream);
    built.build(keys, values, stream);
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return built;
  }
};

CellList<std::uint32_t> voxels_of(const Grid& grid, Int3 first, Method method, Stream stream) {
  std::vector<std::uint32_t> keys;
  for (const Int3& voxel : list_voxels(grid, stream)) {
    keys.push_back(key_for(method, {voxel.x - first.x, voxel.y - first.y, voxel.z - first.z}));
  }
  std::vector<std::uint32_t> numbers(keys.size());
  std::iota(numbers.begin(), numbers.end(), 0U);
  return {std::move(keys), std::move(numbers)};
}

CellList<std::uint64_t> bricks_of(const Grid& grid, Int3 first, Method method, Stream stream) {
  const Grid host_grid = grid.copy_to(default_memory(Backend::cpu), stream);
  const detail::TableHeader* const header = detail::GridAccess::header(host_grid);
  const detail::BrickJoin bricks({header, header, 0, nullptr, 0, nullptr});
  std::vector<std::uint32_t> keys;
  std::vector<std::uint64_t> masks;
  const auto add = [&](Int3 corner, std::uint64_t mask) {
    keys.push_back(
        key_for(method, {(corner.x - first.x) / 4, (corner.y - first.y) / 4, (corner.z - first.z) / 4}));
    masks.push_back(mask);
  };
  // A baseline has no levels, so a solid's full cells become bricks.
  for (std::size_t item = 0; item < bricks.item_count(); ++item) {
    const auto [key, cells] = bricks.block_of(item);
    if (key.level == 0 && cells != 0) add(key.voxel(0), cells);
    for (std::uint64_t left = key.level > 0 ? cells : 0; left != 0; left &= left - 1) {
      const Int3 corner = key.voxel(detail::lowest_bit(left));
      for (std::uint64_t index = 0; index < detail::voxels_in_cell(key.level - 1); ++index) {
        const Int3 brick = detail::voxel_in_cell({}, key.level - 1, index);
        add({corner.x + 4 * brick.x, corner.y + 4 * brick.y, corner.z + 4 * brick.z}, detail::kAllCells);
      }
    }
  }
  return {std::move(keys), std::move(masks)};
}

template <class View, class Scalar>
struct ContainsStep {
  View view;
  detail::LookupBatch<std::uint8_t> batch;

  VOXHOOD_HD void operator()(std::size_t index) const {
    batch.answers[index] = view.contains_voxel(batch.voxel<Scalar>(index)) ? 1 : 0;
  }
};

void enqueue(const VoxelTable& table, const detail::Locations& queries, std::span<std::uint8_t> answers,
             Stream stream) {
  const detail::Context context = context_of(table, stream);
  const auto batch = detail::checked_batch(context, queries, answers);
  table.with_view([&]<class View>(const View& view) {
    batch.with_scalar([&]<class Scalar>(Scalar) {
      detail::for_each(context, queries.array.count, ContainsStep<View, Scalar>{view, batch});
    });
  });
}

}  // namespace

VoxelTable::VoxelTable(const Grid& grid, Cells cells, const TableSettings& settings, Stream stream)
    : space_(grid.space()),
      first_voxel_(first_voxel_of(grid, cells, stream)),
      table_(cells == Cells::voxels ? decltype(table_)(voxels_of(grid, first_voxel_, settings.method, stream)
                                                           .table(settings, stream, build_seconds_))
                                    : decltype(table_)(bricks_of(grid, first_voxel_, settings.method, stream)
                                                           .table(settings, stream, build_seconds_))) {}

MemoryResource& VoxelTable::memory() const {
  return *std::visit([](const auto& table) { return &table.memory(); }, table_);
}

std::size_t VoxelTable::bytes() const {
  return std::visit([](const auto& table) { return table.bytes(); }, table_);
}

void contains_voxels_async(const VoxelTable& table, VoxelSpan voxels, std::span<std::uint8_t> answers,
                           Stream stream) {
  enqueue(table, detail::locations_of(table.space(), voxels), answers, stream);
}

void contains_points_async(const VoxelTable& table, PointSpan points, std::span<std::uint8_t> answers,
                           Stream stream) {
  enqueue(table, detail::locations_of(table.space(), points), answers, stream);
}

}  // namespace voxhood::baselines
