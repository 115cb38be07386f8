// Goes through the voxels in the order of their coordinates, with memory only for their bricks.
#pragma once

#include <algorithm>
#include <span>
#include <tuple>

#include "io/brick_walk.hpp"
#include "io/progress.hpp"

namespace voxhood::detail {

/// Removes and returns the leading bricks for which `key_of` is the same.
template <class KeyOf>
std::span<const Brick> take_run(std::span<const Brick>& bricks, KeyOf key_of) {
  const auto end =
      std::ranges::find_if(bricks, [&](const Brick& brick) { return key_of(brick) != key_of(bricks[0]); });
  const std::span<const Brick> run(bricks.begin(), end);
  bricks = bricks.subspan(run.size());
  return run;
}

/// Calls visit(Int3), with x running slowest and `kFastest`, which is 1 for y or 2 for z, fastest.
template <int kFastest, class Visit>
void for_each_voxel_in_order(const BrickTable& table, Progress& progress, Visit visit) {
  const auto middle_of = [](const Brick& brick) { return kFastest == 1 ? brick.key.z : brick.key.y; };
  std::vector<Brick> sorted;
  for_each_brick(table, [&](const Brick& brick) { sorted.push_back(brick); });
  std::ranges::sort(sorted, {}, [&](const Brick& brick) {
    return std::tuple(brick.key.x, middle_of(brick), brick.key.y + brick.key.z);
  });

  std::uint64_t done = 0;
  const auto visit_row = [&](std::span<const Brick> row, std::uint64_t layer) {
    for (int middle = 0; middle < 4; ++middle) {
      const std::uint64_t line = layer & cells_between<3 - kFastest>(middle, middle);
      for (const Brick& brick : row) {
        for_each_cell(brick.mask & line, [&](std::uint32_t cell) { visit(brick.key.voxel(cell)); });
        progress.at(++done, 16 * sorted.size());
      }
    }
  };
  for (std::span<const Brick> rest = sorted; !rest.empty();) {
    const std::span<const Brick> slab = take_run(rest, [](const Brick& brick) { return brick.key.x; });
    for (int x = 0; x < 4; ++x) {
      for (std::span<const Brick> rows = slab; !rows.empty();) {
        visit_row(take_run(rows, middle_of), cells_between<0>(x, x));
      }
    }
  }
}

}  // namespace voxhood::detail
