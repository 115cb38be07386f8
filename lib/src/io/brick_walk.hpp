// Going through a table in host memory, full cells included.
#pragma once

#include <vector>

#include "voxhood/detail/table/brick_table.hpp"

namespace voxhood::detail {

struct Brick {
  BrickKey key;
  std::uint64_t mask;
};

/// In voxels.
inline std::uint32_t side_of(BrickKey key) { return 4U << 2 * key.level; }

/// Calls visit(Brick) for each level-0 brick, except those inside a full brick that `skips` accepts.
template <class Skips, class Visit>
void for_each_brick(const BrickTable& table, Skips skips, Visit visit) {
  if (table.slot_count() == 0) return;
  std::vector<BrickKey> waiting{{0, 0, 0, kLevels - 1}};
  while (!waiting.empty()) {
    const BrickKey key = waiting.back();
    waiting.pop_back();
    const std::uint64_t own = table.mask_of(key.order());
    if (own == 0 && skips(key)) continue;
    const std::uint64_t mask = own == 0 ? kAllCells : own;
    if (key.level == 0) {
      visit(Brick{key, mask});
    } else {
      for_each_cell(mask, [&](std::uint32_t cell) { waiting.push_back(key.child(cell)); });
    }
  }
}

template <class Visit>
void for_each_brick(const BrickTable& table, Visit visit) {
  for_each_brick(table, [](BrickKey /*key*/) { return false; }, visit);
}

/// Calls visit_brick(Brick) for each stored level-0 brick, and visit_full(BrickKey) for each full cell.
template <class VisitBrick, class VisitFull>
void for_each_part(const BrickTable& table, VisitBrick visit_brick, VisitFull visit_full) {
  const auto visit_and_skip = [&](BrickKey full) {
    visit_full(full);
    return true;
  };
  for_each_brick(table, visit_and_skip, visit_brick);
}

}  // namespace voxhood::detail
