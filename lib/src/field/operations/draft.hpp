// A draft holds every brick that might lie in a result's band. Its known distances are seeded, and relax.hpp
// finds the others.
#pragma once

#include <cstdint>

#include "edit/sources.hpp"
#include "field/neighborhood.hpp"
#include "voxhood/detail/collision/cube_walk.hpp"

namespace voxhood::detail {

/// The bricks within some voxels of a grid's surface, or of a field's band; see edit/sources.hpp.
struct NearSource {
  GridSource a;
  std::int32_t reach;
  bool is_field;

  [[nodiscard]] VOXHOOD_HD Node look(BrickKey key) const {
    // A wide reach takes coarser bricks, so that two on each side cover it.
    while (reach > 8 << 2 * key.level) key = key.parent();
    if (key.is_root()) return {kAllCells, false};
    const std::int32_t side = 4 << 2 * key.level;
    const Ints corner = Ints::of(key.voxel(0));
    const VoxelRange near{corner - Ints::all(reach), corner + Ints::all(side - 1 + reach), false};

    // The bricks around are cells of up to eight parents.
    const auto parent_at = [&](const Int3& voxel) {
      return Ints::from(
          [&](int axis) { return (Ints::of(voxel)[axis] + kCoordinateLimit) >> (2 * key.level + 4); });
    };
    const Ints first = parent_at(near.low);
    const Ints further = parent_at(near.high) - first;
    const auto crossed = static_cast<std::uint32_t>(further.x | further.y << 1 | further.z << 2);
    bool is_empty = true;
    bool is_full = true;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t which = 0; which < 8 && (is_empty || is_full); ++which) {
      if ((which & ~crossed) != 0) continue;
      const BrickKey parent = brick_moved({0, 0, 0, key.level + 1}, first + corner_offset(which));
      const Node node = a.look(parent);
      const std::uint64_t cells = parent.is_in_range() ? near.cells_of(parent) : kAllCells;
      is_empty = is_empty && (node.cells & cells) == 0;
      is_full = is_full && (node.is_full || ((node.cells & cells) == cells && are_full(parent, cells)));
    }
    return {is_empty ? 0 : kAllCells, is_full};
  }

 private:
  /// The cells must be set.
  [[nodiscard]] VOXHOOD_HD bool are_full(BrickKey parent, std::uint64_t cells) const {
    const BrickTable table(a.header);
    for (; cells != 0; cells &= cells - 1) {
      const std::uint64_t own = table.mask_of(parent.child(lowest_bit(cells)).order());
      if (own != 0 && (is_field || parent.level > 1 || own != kAllCells)) return false;
    }
    return true;
  }
};

struct Draft : BlockStep {
  Steps* distances;
  std::uint64_t* known;  ///< For each block, the voxels that the passes leave alone.
  float steps_per_voxel;
};

}  // namespace voxhood::detail
