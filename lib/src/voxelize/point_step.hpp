#pragma once

#include <cstdint>

#include "grid/locations.hpp"
#include "raster/is_finite.hpp"
#include "table/table_job.hpp"

namespace voxhood::detail {

/// Puts a point's voxel into the scratch table.
template <class Scalar>
struct PointStep {
  TableJob job;
  Locations points;

  VOXHOOD_HD Survey operator()(std::size_t index) const {
    const Int3 voxel = points.voxel<Scalar>(index);
    if (smaller(voxel.x, smaller(voxel.y, voxel.z)) < -kCoordinateLimit ||
        larger(voxel.x, larger(voxel.y, voxel.z)) >= kCoordinateLimit) {
      job.add_fault(static_cast<std::uint32_t>(index), is_finite(points.position<Scalar>(index))
                                                           ? InputFault::out_of_range
                                                           : InputFault::not_finite);
      return {};
    }
    const BrickKey key = BrickKey::of_voxel(voxel);
    const std::uint64_t bit = std::uint64_t{1} << cell_index(voxel);
    // Many points may share a voxel, and atomics on one word are serialised.
    if (job.scratch.has_at_home(key, bit)) return {};
    return {0, VoxelBounds::between(voxel, voxel), job.scratch.merge(key, bit).claimed, 0};
  }

  VOXHOOD_HD void commit(const Survey& survey) const { job.commit(survey); }
};

/// Drops the full bricks of one level, as a solid does. The lower levels must be done.
struct DropFullStep : SlotStep {
  static constexpr std::uint32_t kTile = 2048;

  /// No build has enough points to fill a brick of this level.
  static constexpr std::uint32_t kEndLevel = 5;

  std::uint32_t level;

  [[nodiscard]] VOXHOOD_HD bool selects(std::uint32_t index) const {
    const BrickSlot& slot = job.scratch.slots()[index];
    return slot.level() == level && slot.mask == kAllCells;
  }

  VOXHOOD_HD Survey operator()(std::uint32_t index) const {
    BrickSlot* const slots = job.scratch.slots();
    const BrickKey key = BrickKey::of_order(slots[index].order);
    for (std::uint32_t cell = 0; level > 0 && cell < 64; ++cell) {
      if (slots[job.scratch.find(key.child(cell))].mask != 0) return {};
    }
    slots[index].mask = 0;
    return {level == 0 ? 64U : 0U, {}, 0, 1};
  }
};

}  // namespace voxhood::detail
