// Finds the rims: the edges at which the surface ends, once its doubles are gone and its faces are turned.
#pragma once

#include <cstdint>

#include "voxelize/solid/doubles.hpp"
#include "voxelize/solid/rim_job.hpp"

namespace voxhood::detail {

/// One step for each corner of an irregular face.
struct FindRimsStep : RimJob {
  VOXHOOD_HD void operator()(std::uint32_t corner) const {
    const EdgeUses uses = uses_of_edge(corner);
    for (std::uint32_t use = uses.given_balance != 0 ? last_use(corner) : 0; use != 0;
         use = earlier_use(use)) {
      atomic_or(faces[(use - 1) / 3].faults, kUnbalanced);
    }
    if (uses.repeats_balance != 0) atomic_or(faces[corner / 3].faults, kNeedsRepeats);
    if (uses.balance == 0 && !is_overlap(*this, uses)) return;
    if (uses.count == 1) {
      // A two-sided fin leaves a mesh watertight.
      if (uses.given_balance != 0 || build.counters->is_double_sided()) {
        atomic_add(counters().open_edges, 1U);
      }
    } else {
      // Where an inner wall meets others there is no hole. A short edge may be part of one's rim, though, and
      // so may the edge of two faces that lie on each other.
      atomic_or(faces[uses.first / 3].faults, kBranches);
      const bool is_short =
          distance_between(position(corner), position(next_corner(corner))) <= 4 * kShortEdge;
      if (!is_short && !is_overlap(*this, uses)) return;
    }
    add_rim(uses.first, /*is_reversed=*/rises(uses.first) != (uses.balance > 0));
  }

 private:
  VOXHOOD_HD void add_rim(std::uint32_t corner, bool is_reversed) const {
    const std::uint32_t number = atomic_add(counters().rims, 1U);
    if (number >= rim_limit) return;
    Rim rim{};
    rim.corner = corner;
    rim.ends[0].position = position(is_reversed ? next_corner(corner) : corner);
    rim.ends[1].position = position(is_reversed ? corner : next_corner(corner));
    VOXHOOD_UNROLL
    for (std::uint32_t side = 0; side < 2; ++side) {
      file_end(rim.ends[side], 1 + 2 * number + side,
               is_reversed == (side == 0) ? next_corner(corner) : corner, rim.scale_bits());
    }
    rims[number] = rim;
  }

  VOXHOOD_HD void file_end(RimEnd& end, EndNumber number, std::uint32_t corner,
                           std::int32_t scale_bits) const {
    const auto is_here = [&](std::uint32_t other) { return position(other) == end.position; };
    end.joint = joints.claim(hash_of(end.position), corner, is_here).index;
    VOXHOOD_UNROLL
    for (std::int32_t finer = 0; finer < 2; ++finer) {
      // Cells whose hashes agree may as well be one.
      const auto is_same = [](std::uint32_t /*other*/) { return true; };
      const std::uint64_t hash = cell_hash(end.position, scale_bits - 3 * finer, side_of(number));
      CellSlot& cell = cells.slots[cells.claim(hash, 0, is_same).index];
      atomic_add(cell.ends, 1U);
      end.earlier_in_cell[finer] =
          atomic_exchange(cell.last_end, 2 * number + static_cast<std::uint32_t>(finer));
    }
  }
};

}  // namespace voxhood::detail
