// Counts the crossings of a closed surface, in every brick that has any. So a cell whose brick is not in the
// scratch table has one winding number throughout.
#pragma once

#include <cstdint>

#include "voxelize/beside.hpp"
#include "voxelize/build_job.hpp"
#include "voxelize/solid/windings.hpp"

namespace voxhood::detail {

template <Mode kMode>
struct SolidPass {
  BuildJob job;
  Windings windings;

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.work(); }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t sweep, const Triangle& triangle, Int3 brick) const {
    const SweepOrigin origin = job.origins[sweep];
    const bool has_index = job.table.room.has_index;
    const bool adds_shell = kMode == Mode::filled && !job.is_cap(origin);
    const LocalTriangle local(triangle, brick);
    const Crossings crossings = crossings_of(local);
    const std::uint64_t met = adds_shell || has_index ? brick_mask<Target::cube>(local) : 0;
    if (met == 0 && !crossings.any()) return 0;

    const BrickKey key = BrickKey::of_brick(brick);
    const Merged merged = job.table.scratch.merge(key, adds_shell ? met : 0);
    std::uint32_t claimed = merged.claimed;
    if (merged.slot == kNoSlot) return claimed;
    windings.add(merged.slot, /*enters=*/true, crossings.entering, origin.windings);
    windings.add(merged.slot, /*enters=*/false, crossings.leaving, origin.windings);
    claimed += add_to_coarse_bricks(key, crossings, origin.windings);

    // The solid's outermost voxels need a brick to have an index, even if that brick is full.
    if (has_index && !adds_shell) {
      for_each_beside(key, met, [&](BrickKey other, std::uint64_t /*cells*/) {
        claimed += job.table.scratch.merge(other, 0).claimed;
      });
    }
    return claimed;
  }

 private:
  /// Returns how many bricks this added.
  [[nodiscard]] VOXHOOD_HD std::uint32_t add_to_coarse_bricks(BrickKey key, const Crossings& crossings,
                                                              std::uint32_t times) const {
    std::uint32_t claimed = 0;
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (crossings.lines[axis].exists) claimed += add_line(key, axis, crossings.lines[axis], times);
    }
    return claimed;
  }

  /// Adds a crossing to the step that holds it, in each coarser brick whose tree runs along its line.
  [[nodiscard]] VOXHOOD_HD std::uint32_t add_line(BrickKey key, int axis, LineCrossing crossing,
                                                  std::uint32_t times) const {
    const std::uint32_t stride = 1U << 2 * axis;
    const std::uint32_t own_axis = 3 * stride;
    const std::uint32_t later_axes = 63 & ~(4 * stride - 1);
    std::uint32_t claimed = 0;
    for (bool is_early = crossing.is_early; !key.is_root(); key = key.parent()) {
      const std::uint32_t cell = key.cell_in_parent();
      const std::uint32_t step = (cell & own_axis) + (is_early ? 0 : stride);
      // The root's first cell has a step too: from outside the range, where the winding number is zero.
      const bool has_step = step == 0 ? axis == 0 && key.parent().is_root() : step <= own_axis;
      if (has_step && (cell & later_axes) == 0) {
        const Merged merged = job.table.scratch.merge(key.parent(), 0);
        claimed += merged.claimed;
        if (merged.slot == kNoSlot) break;
        windings.add(merged.slot, crossing.enters, std::uint64_t{1} << ((cell & ~own_axis) | step), times);
      }
      if ((cell & ~own_axis) != 0) break;
      is_early = step == 0;
    }
    return claimed;
  }
};

}  // namespace voxhood::detail
