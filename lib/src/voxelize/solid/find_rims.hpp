// Finds the rims: the boundary edges of a snapped mesh. Edges are matched by position, so vertices need not
// be shared.
#pragma once

#include <cstdint>

#include "voxelize/solid/rim_job.hpp"

namespace voxhood::detail {

VOXHOOD_HD constexpr std::uint32_t next_corner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// Counts each edge's uses; one thread for each corner. Identical faces count once, both here and in the
/// solid, since doubled faces would look like a hole.
struct CountEdgesStep : RimJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return needs_closing() ? std::size_t{3} * build.work().footprints() : 0;
  }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const auto corner = static_cast<std::uint32_t>(index);
    const std::uint32_t footprint = corner / 3;
    if (build.origins[footprint].windings == 0) return;
    const Int3 from = position(corner);
    const Int3 to = position(next_corner(corner));
    const Int3 third = position(next_corner(next_corner(corner)));
    if (from == to || to == third || third == from) return;  // Its edges cancel each other.

    FootprintOrigin& origin = build.origins[footprint];
    const bool is_twin =
        build.counters->is_double_sided() && build.footprints[footprint].triangle().openness() >> 63 != 0;
    const bool is_copy = is_twin || is_copied_face(footprint, from, to, third);
    if (is_copy && corner % 3 == 0) origin.is_copy = true;
    const auto has_edge = [&](std::uint32_t other) {
      const Int3 start = position(other);
      const Int3 end = position(next_corner(other));
      return (start == from && end == to) || (start == to && end == from);
    };
    EdgeSlot& edge = edges.slots[edges.claim(hash_of(from) + hash_of(to), corner, has_edge).index];
    if (!is_copy) atomic_add(edge.balance, from < to ? 1U : ~0U);
    atomic_max(edge.first_user, ~(3 * origin.number + corner % 3));
  }

 private:
  /// All three of a face's threads get the same answer.
  [[nodiscard]] VOXHOOD_HD bool is_copied_face(std::uint32_t footprint, Int3 a, Int3 b, Int3 c) const {
    const auto has_face = [&](std::uint32_t other) {
      if (other == footprint) return true;
      for (std::uint32_t corner = 3 * other; corner < 3 * other + 3; ++corner) {
        if (position(corner) == a) {
          return position(next_corner(corner)) == b && position(next_corner(next_corner(corner))) == c;
        }
      }
      return false;
    };
    return faces.claim(hash_of(a) + hash_of(b) + hash_of(c), footprint, has_face).example != footprint;
  }
};

/// Makes a Rim of each edge whose uses do not balance; one thread for each slot.
struct FindRimsStep : RimJob {
  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return needs_closing() ? edges.size : 0; }

  VOXHOOD_HD void operator()(std::size_t index) const {
    const EdgeSlot edge = edges.slots[index];
    const auto balance =
        static_cast<std::int32_t>(edge.balance & (build.counters->is_double_sided() ? 1 : ~0U));
    if (balance == 0) return;
    const std::uint32_t number = atomic_add(build.counters->open_edges, 1U);
    atomic_max(build.table.counters->min_capacity, (number + 1) * RimLimits::kCapacityPerRim);
    if (number >= rim_limits) return;

    const std::uint32_t first = example_in(edge.tag);
    const std::uint32_t second = next_corner(first);
    const bool is_reversed = (position(first) < position(second)) != (balance > 0);
    Rim rim{};
    rim.ends[0].position = position(is_reversed ? second : first);
    rim.ends[1].position = position(is_reversed ? first : second);
    rim.windings = static_cast<std::uint32_t>(magnitude(balance));
    rim.first_user = ~edge.first_user;
    VOXHOOD_UNROLL
    for (std::uint32_t side = 0; side < 2; ++side) {
      file_end(rim.ends[side], 1 + 2 * number + side, is_reversed == (side == 0) ? second : first,
               rim.scale_bits());
    }
    rims[number] = rim;
  }

 private:
  VOXHOOD_HD void file_end(RimEnd& end, EndNumber number, std::uint32_t corner,
                           std::int32_t scale_bits) const {
    const auto is_here = [&](std::uint32_t other) { return position(other) == end.position; };
    end.joint = joints.claim(hash_of(end.position), corner, is_here).index;
    VOXHOOD_UNROLL
    for (std::int32_t finer = 0; finer < 2; ++finer) {
      // Cells whose hashes agree may as well be one.
      const auto is_same = [](std::uint32_t /*other*/) { return true; };
      CellSlot& cell =
          cells.slots[cells.claim(cell_hash(end.position, scale_bits - 3 * finer), 0, is_same).index];
      atomic_add(cell.ends, 1U);
      end.earlier_in_cell[finer] =
          atomic_exchange(cell.last_end, 2 * number + static_cast<std::uint32_t>(finer));
    }
  }
};

}  // namespace voxhood::detail
