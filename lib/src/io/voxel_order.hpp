// Goes through the voxels in the order of their coordinates, with memory only for their bricks.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "io/brick_walk.hpp"
#include "io/progress.hpp"
#include "voxhood/detail/table/faces.hpp"

namespace voxhood::detail {

/// The axes, from the one that runs slowest to the one that runs fastest.
using AxisOrder = std::array<int, 3>;

inline std::uint32_t position_along(const Brick& brick, int axis) {
  return std::array{brick.key.x, brick.key.y, brick.key.z}[static_cast<std::size_t>(axis)];
}

/// Removes and returns the leading bricks that have one position along an axis.
inline std::span<const Brick> take_run(std::span<const Brick>& bricks, int axis) {
  const std::uint32_t first = position_along(bricks[0], axis);
  const auto end =
      std::ranges::find_if(bricks, [&](const Brick& brick) { return position_along(brick, axis) != first; });
  const std::span<const Brick> run(bricks.begin(), end);
  bricks = bricks.subspan(run.size());
  return run;
}

inline void sort_bricks(std::vector<Brick>& bricks, AxisOrder axes) {
  std::ranges::sort(bricks, {}, [&](const Brick& brick) {
    const auto along = [&](std::size_t rank) { return std::uint64_t{position_along(brick, axes[rank])}; };
    return along(0) << 40 | along(1) << 20 | along(2);
  });
}

/// Calls visit(Int3).
template <class Visit>
void for_each_voxel_in_order(std::vector<Brick> bricks, AxisOrder axes, Progress& progress, Visit visit) {
  sort_bricks(bricks, axes);
  const auto slice = [](int axis, int number) { return cells_on(2 * axis) << number * stride_of(axis); };
  std::uint64_t done = 0;
  const auto visit_row = [&](std::span<const Brick> row, std::uint64_t layer) {
    for (int middle = 0; middle < 4; ++middle) {
      const std::uint64_t line = layer & slice(axes[1], middle);
      for (const Brick& brick : row) {
        for_each_cell(brick.mask & line, [&](std::uint32_t cell) { visit(brick.key.voxel(cell)); });
        progress.at(++done, 16 * bricks.size());
      }
    }
  };
  for (std::span<const Brick> rest = bricks; !rest.empty();) {
    const std::span<const Brick> slab = take_run(rest, axes[0]);
    for (int layer = 0; layer < 4; ++layer) {
      for (std::span<const Brick> rows = slab; !rows.empty();) {
        visit_row(take_run(rows, axes[1]), slice(axes[0], layer));
      }
    }
  }
}

template <class Visit>
void for_each_voxel_in_order(const BrickTable& table, AxisOrder axes, Progress& progress, Visit visit) {
  std::vector<Brick> bricks;
  for_each_brick(table, [&](const Brick& brick) { bricks.push_back(brick); });
  for_each_voxel_in_order(std::move(bricks), axes, progress, visit);
}

}  // namespace voxhood::detail
