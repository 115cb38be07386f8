// Counts the crossings of a closed surface, in every brick that has any. So a cell whose brick is not in the
// scratch table has one winding number throughout.
#pragma once

#include <cstdint>

#include "raster/cover.hpp"
#include "table/beside.hpp"
#include "voxelize/solid/windings.hpp"

namespace voxhood::detail {

/// kFindsShell must hold for a filled solid, and for one with an index. The cover is that of a filled solid's
/// shell.
template <bool kFindsShell, class Cover = WholeCover<Target::cube>>
struct SolidPass {
  BuildJob job;
  Windings windings;
  bool is_filled;
  Cover cover{};

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.work(); }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    const FootprintOrigin origin = job.origins[footprint];
    const std::uint32_t times = origin.winding != 0 ? 1 : 0;
    const bool has_index = kFindsShell && job.table.limits.has_index;
    const bool adds_shell = kFindsShell && is_filled && !job.is_cap(origin);
    const LocalTriangle local(triangle, brick);
    const std::uint64_t met = adds_shell || has_index ? brick_mask<Target::cube>(local) : 0;
    Crossings crossings = crossings_of(local);
    if (origin.winding < 0) crossings.turn_over();
    if (met == 0 && (times == 0 || !crossings.any())) return 0;

    const BrickKey key = BrickKey::of_brick(brick);
    const std::uint64_t shell = Cover::kCutsOut && adds_shell ? cover(job, footprint, local) : met;
    const Merged merged = job.table.scratch.merge(key, adds_shell ? shell : 0);
    std::uint32_t claimed = merged.claimed;
    if (merged.slot == kNoSlot) return claimed;
    // A triangle seldom does both, so a warp mostly waits for one atomic and not two.
    const bool enters = crossings.entering != 0;
    windings.add(merged.slot, enters, enters ? crossings.entering : crossings.leaving, times);
    if (enters) windings.add(merged.slot, /*enters=*/false, crossings.leaving, times);
    VOXHOOD_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const LineCrossing line = crossings.lines[axis];
      if (!line.exists) continue;
      atomic_add(windings[merged.slot].lines[2 * axis + (line.is_early ? 1 : 0)],
                 line.enters ? times : 0 - times);
    }

    // The solid's outermost voxels need a brick to have an index, even if that brick is full.
    if (has_index && (!adds_shell || shell != met)) {
      for_each_beside(key, met, [&, this](BrickKey other, std::uint64_t /*cells*/) {
        claimed += job.table.scratch.merge(other, 0).claimed;
      });
    }
    return claimed;
  }
};

}  // namespace voxhood::detail
