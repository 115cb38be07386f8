// The connected sets of cells within one brick.
#pragma once

#include <cstdint>

#include "voxhood/detail/table/faces.hpp"

namespace voxhood::detail {

struct ConnectedCells {
  std::uint64_t cells;
  std::uint64_t blocked[3];  ///< For each axis, the cells that have no way to the next one up.

  /// The component of one of the cells.
  [[nodiscard]] VOXHOOD_HD std::uint64_t component_of(std::uint32_t cell) const {
    std::uint64_t grown = std::uint64_t{1} << cell;
    for (std::uint64_t before = 0; grown != before;) {
      before = grown;
      VOXHOOD_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        const std::uint64_t joined = cells & cells_next_to(cells, 0, 2 * axis + 1) & ~blocked[axis];
        grown |= (grown & joined) << stride_of(axis);
        grown |= grown >> stride_of(axis) & joined;
      }
    }
    return grown;
  }

  /// Calls visit(cells) for each component that has one of the seeds.
  template <class Visit>
  VOXHOOD_HD void for_each_component(std::uint64_t seeds, Visit visit) const {
    for (seeds &= cells; seeds != 0;) {
      const std::uint64_t component = component_of(lowest_bit(seeds));
      seeds &= ~component;
      visit(component);
    }
  }
};

}  // namespace voxhood::detail
