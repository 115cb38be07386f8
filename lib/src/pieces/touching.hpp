// Which cells touch, within a brick and from one brick to the 26 around it. Direction x + 3y + 9z leads
// x - 1 bricks along the first axis, and likewise along the others.
#pragma once

#include <cstdint>

#include "table/components.hpp"
#include "voxhood/operations.hpp"

namespace voxhood::detail {

inline constexpr std::uint32_t kOwnDirection = 13;

/// A bit for each direction in which a brick has neighbours.
VOXHOOD_HD constexpr std::uint32_t directions_of(Adjacency adjacency) {
  constexpr std::uint32_t kOwn = 1U << kOwnDirection;
  constexpr std::uint32_t kAcrossFaces =
      kOwn >> 9 | kOwn >> 3 | kOwn >> 1 | kOwn << 1 | kOwn << 3 | kOwn << 9;
  return adjacency == Adjacency::faces ? kAcrossFaces : ((1U << 27) - 1) ^ kOwn;
}

/// It may be out of range.
VOXHOOD_HD constexpr BrickKey brick_towards(BrickKey key, std::uint32_t direction) {
  return {key.x + direction % 3 - 1, key.y + direction / 3 % 3 - 1, key.z + direction / 9 - 1, key.level};
}

/// The cells of the brick in some direction that touch these, or are among them.
VOXHOOD_HD inline std::uint64_t cells_touched(std::uint64_t cells, std::uint32_t direction,
                                              Adjacency adjacency) {
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    if (direction % 3 == 0) {
      cells = cells_facing(cells, 2 * axis + 1);
    } else if (direction % 3 == 2) {
      cells = cells_facing(cells, 2 * axis);
    } else if (adjacency == Adjacency::corners) {
      cells |= cells_next_to(cells, 0, 2 * axis) | cells_next_to(cells, 0, 2 * axis + 1);
    }
    direction /= 3;
  }
  return cells;
}

/// The connected set, among a brick's cells, that holds the lowest one.
VOXHOOD_HD inline std::uint64_t first_component_of(std::uint64_t cells, Adjacency adjacency) {
  if (adjacency == Adjacency::faces) return ConnectedCells{cells, {}}.component_of(lowest_bit(cells));
  std::uint64_t grown = cells & (0 - cells);
  for (std::uint64_t before = 0; grown != before;) {
    before = grown;
    grown = cells & cells_touched(grown, kOwnDirection, Adjacency::corners);
  }
  return grown;
}

}  // namespace voxhood::detail
