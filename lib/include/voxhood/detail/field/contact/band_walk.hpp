// Walks down a field's levels to the voxels that lie beside its surface. A team shares the bricks and voxels.
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/voxel_tree.hpp"
#include "voxhood/detail/exec/crew.hpp"
#include "voxhood/detail/field/contact/near_field.hpp"

namespace voxhood::detail::smooth {

/// The voxels from `low` to `high`, both included.
struct VoxelBox {
  Ints low;
  Ints high;

  /// Those in the table's bounds whose centres lie in a box of local points.
  VOXHOOD_HD static VoxelBox around(const NearField& field, const Floats& center, const Floats& half_size) {
    const Floats lowest = field.point_of(field.table().lowest_voxel());
    const Floats highest = field.point_of(field.table().highest_voxel());
    const auto clamped = [&](float value, int axis, float below, float above) {
      return static_cast<std::int32_t>(smaller(larger(value, lowest[axis] - below), highest[axis] + above));
    };
    const Floats low = center - half_size;
    const Floats high = center + half_size;
    return {
        field.anchor() + Ints::from([&](int axis) { return clamped(std::ceil(low[axis]), axis, 0, 2); }),
        field.anchor() + Ints::from([&](int axis) { return clamped(std::floor(high[axis]), axis, 2, 0); })};
  }

  [[nodiscard]] VOXHOOD_HD bool is_empty() const {
    return low.x > high.x || low.y > high.y || low.z > high.z;
  }

  /// The cells of a brick that meet the box. There must be one.
  [[nodiscard]] VOXHOOD_HD std::uint64_t cells_in(const BrickKey& key) const {
    const Ints corner = Ints::of(key.voxel(0));
    const Ints first =
        Ints::from([&, this](int axis) { return (low[axis] - corner[axis]) >> 2 * key.level; });
    const Ints last =
        Ints::from([&, this](int axis) { return (high[axis] - corner[axis]) >> 2 * key.level; });
    return cells_between<0>(first.x, last.x) & cells_between<1>(first.y, last.y) &
           cells_between<2>(first.z, last.z);
  }

  /// Calls visit(key) for the bricks that meet the box, at the lowest level above 0 at which they are eight
  /// at most.
  template <class Visit>
  VOXHOOD_HD void for_each_root(Visit visit) const {
    const std::uint32_t level = larger(level_spanning(longest_side(low, high)), 1U);
    const auto root_of = [&](const Ints& voxel) {
      const BrickKey key = BrickKey::of_voxel(voxel);
      return BrickKey{key.x >> 2 * level, key.y >> 2 * level, key.z >> 2 * level, level};
    };
    const BrickKey first = root_of(low);
    const BrickKey last = root_of(high);
    const std::uint32_t doubled = (last.x - first.x) | (last.y - first.y) << 1 | (last.z - first.z) << 2;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t root = doubled;; root = (root - 1) & doubled) {
      visit(BrickKey{first.x + (root & 1), first.y + (root >> 1 & 1), first.z + (root >> 2), level});
      if (root == 0) break;
    }
  }
};

inline constexpr std::uint32_t kNoCell = 64;

/// Removes a cell for each thread of the team, and returns the caller's, or kNoCell. There must be a cell.
template <class Team>
VOXHOOD_HD std::uint32_t take_cell(std::uint64_t& cells) {
  if constexpr (Team::kSize == 1) {
    const std::uint32_t own = lowest_bit(cells);
    cells &= cells - 1;
    return own;
  } else {
    const std::uint32_t count = count_bits(cells);
    const std::uint32_t own = Team::rank() < count ? bit_of_rank(cells, Team::rank()) : kNoCell;
    cells = count > Team::kSize ? cells & kAllCells << bit_of_rank(cells, Team::kSize) : 0;
    return own;
  }
}

/// A plane of distances, by its value and slope at the middle of a cell.
struct Bound {
  float distance;
  Floats slope;

  /// Its least value at the voxel centres of a cell of this side.
  [[nodiscard]] VOXHOOD_HD float least_within(float side) const {
    return distance - 0.5F * (side - 1) * slope.manhattan_length();
  }
};

/// Which voxels a walk wants. That may narrow only between tiles, so that a team's size changes no result.
struct Wanted {
  float limit;      ///< Of the sum of a voxel's distances to the field and to the shape.
  float reach;      ///< How far past that limit its distance to the shape alone may be.
  float shell = 2;  ///< Of the magnitude of its distance to the field.
};

/// Some voxels of a brick.
struct BlockCells {
  Floats first_point;
  std::uint32_t first_index;
  std::uint64_t cells;

  [[nodiscard]] VOXHOOD_HD BandVoxel voxel(std::uint32_t cell) const {
    return {first_point + Floats::of(cell_offset(cell)), first_index + cell};
  }
};

/// The voxels of a level-0 brick that may be wanted.
template <class BoundAt>
VOXHOOD_HD BlockCells wanted_cells(const NearField& field, const BrickKey& key, const Wanted& wanted,
                                   const BoundAt& bound_at) {
  const Floats first = field.point_of(key.voxel(0));
  const Bound bound = bound_at(first + Floats::all(1.5F), 4.0F);
  if (bound.least_within(4) > wanted.limit + wanted.reach) return {};
  const IndexedBrick brick = field.table().indexed(key);
  if (brick.mask == 0) return {};

  // The neighbours that give a voxel its normal must lie in the band too.
  const float shell = smaller(wanted.shell, field.band() - 1);
  const float lowest = bound.distance - dot(bound.slope, Floats::all(1.5F));
  std::uint64_t cells = 0;
  VOXHOOD_NO_UNROLL
  for (std::uint32_t start = 0; start < kBlockSize; start += 8) {
    const EightDistances eight = field.eight_from(brick.first_index + start);
    const float allowed = wanted.limit - lowest - dot(bound.slope, Floats::of(cell_offset(start)));
    std::uint32_t passing = 0;
    VOXHOOD_UNROLL
    for (std::uint32_t cell = 0; cell < 8; ++cell) {
      const float distance = static_cast<float>(eight.steps[cell]) * field.voxels_per_step();
      const float rise = bound.slope.x * static_cast<float>(cell & 3) + (cell < 4 ? 0 : bound.slope.y);
      passing |= larger(std::fabs(distance) - shell, distance + rise - allowed) <= 0 ? 1U << cell : 0;
    }
    cells |= std::uint64_t{passing} << start;
  }
  return {first, brick.first_index, cells};
}

/// A level-1 brick, and those of its bricks that a walk enters.
struct Tile {
  BrickKey key;
  std::uint64_t bricks;
};

/// Calls visit(Tile) for the tiles of a box that may have wanted voxels. bound_at(middle, side) gives a Bound
/// that lies below the shape's distances in that cell. The warps of a crew get different tiles.
template <class Team, class BoundAt, class Visit>
VOXHOOD_HD void for_each_tile(const NearField& field, const VoxelBox& box, const Wanted& wanted,
                              const BoundAt& bound_at, Visit visit) {
  if (field.table().slot_count() == 0 || box.is_empty()) return;
  // A full cell has no brick, and so no cells here.
  const auto cells_of = [&](const BrickKey& key) -> std::uint64_t {
    if (key.level == 1 && !takes_share<Team>(key.x + 3 * key.y + 5 * key.z)) return 0;
    const auto side = static_cast<float>(4U << 2 * key.level);
    const Bound bound = bound_at(field.point_of(key.voxel(0)) + Floats::all(0.5F * (side - 1)), side);
    if (bound.least_within(side) > wanted.limit + wanted.reach) return 0;
    return field.table().mask_of(key.order()) & box.cells_in(key);
  };
  box.for_each_root([&](const BrickKey& root) {
    std::uint64_t left[kLevels];  // The cells still to enter, of the brick at each level.
    for (BrickKey key = root;; key = key.child(take_cell<Solo>(left[key.level]))) {
      const std::uint64_t cells = cells_of(key);
      if (key.level == 1 && cells != 0) visit(Tile{key, cells});
      left[key.level] = key.level == 1 ? 0 : cells;
      for (; left[key.level] == 0; key = key.parent()) {
        if (key.level == root.level) return;
      }
    }
  });
}

/// Calls visit(BlockCells) in all threads of the team, for a tile's bricks that may have wanted voxels.
template <class Team, class BoundAt, class Visit>
VOXHOOD_HD void for_each_block(const NearField& field, Tile tile, const Wanted& wanted,
                               const BoundAt& bound_at, Visit visit) {
  while (tile.bricks != 0) {
    const std::uint32_t cell = take_cell<Team>(tile.bricks);
    BlockCells own =
        cell != kNoCell ? wanted_cells(field, tile.key.child(cell), wanted, bound_at) : BlockCells{};
    for (std::uint32_t rank = 0; (rank = Team::first_where(own.cells != 0)) < Team::kSize;) {
      visit(Team::value_at(rank, own));
      if (Team::rank() == rank) own.cells = 0;
    }
  }
}

/// Calls visit(BandVoxel) in one thread of the team for each of the voxels.
template <class Team, class Visit>
VOXHOOD_HD void for_each_voxel(BlockCells block, Visit visit) {
  while (block.cells != 0) {
    if (const std::uint32_t cell = take_cell<Team>(block.cells); cell != kNoCell) visit(block.voxel(cell));
  }
}

}  // namespace voxhood::detail::smooth
