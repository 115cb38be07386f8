// The end of every build, whatever filled its scratch table: the table is packed tile by tile, and then one
// thread calls finish.
#pragma once

#include <cstdint>

#include "table/brick_packer.hpp"
#include "table/voxel_bounds.hpp"
#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// What a step over bricks or points found.
struct Survey {
  std::uint64_t full_voxels;  ///< In full cells, which no level-0 brick holds.
  VoxelBounds bounds;
  std::uint32_t bricks;          ///< Added to the scratch table.
  std::uint32_t dropped_bricks;  ///< Added bricks that got a mask of zero, and so are not packed.

  VOXHOOD_HD friend Survey operator+(const Survey& a, const Survey& b) {
    return {a.full_voxels + b.full_voxels, a.bounds + b.bounds, a.bricks + b.bricks,
            a.dropped_bricks + b.dropped_bricks};
  }
};

/// Zero between builds. `finish` resets them, which saves a launch.
struct TableCounters {
  Survey survey;
  std::uint64_t brick_voxels;
  std::uint64_t first_fault;  ///< Inverted, so that a maximum finds the first.
  Run all_buckets;
  std::uint32_t skipped;
  std::uint32_t min_capacity;  ///< The capacity that arrays other than the scratch table need.
  std::uint32_t is_too_large;
};

struct TableJob {
  TableCounters* counters;
  ScratchTable scratch;
  void* tile_states;
  std::uint32_t tiles;
  TableLimits limits;
  TableHeader* table;
  BuildStatus* status;

  /// Counts a triangle or a point as left out.
  VOXHOOD_HD void add_fault(std::uint32_t number, InputFault fault) const {
    atomic_add(counters->skipped, 1U);
    atomic_max(counters->first_fault, ~(std::uint64_t{number} << 8 | static_cast<std::uint8_t>(fault)));
  }

  VOXHOOD_HD void commit(const Survey& survey) const {
    Survey& all = counters->survey;
    if (survey.full_voxels != 0) atomic_add(all.full_voxels, survey.full_voxels);
    if (survey.bricks != 0) atomic_add(all.bricks, survey.bricks);
    if (survey.dropped_bricks != 0) atomic_add(all.dropped_bricks, survey.dropped_bricks);
    all.bounds.widen(survey.bounds);
  }

  /// Whether the scratch table has all of the input.
  [[nodiscard]] VOXHOOD_HD bool fits() const {
    return larger(counters->survey.bricks, counters->min_capacity) <= limits.capacity &&
           scratch.spill().happened == 0 && counters->is_too_large == 0;
  }

  // For the packer.
  [[nodiscard]] VOXHOOD_HD bool can_pack() const { return kept_bricks() + limits.spare_bricks > 0 && fits(); }
  [[nodiscard]] VOXHOOD_HD BrickPacker packer() const { return {scratch, kept_bricks(), limits, table}; }
  VOXHOOD_HD void end_packing(Run all) const { counters->all_buckets = all; }
  VOXHOOD_HD void add_weight(std::uint64_t voxels) const { atomic_add(counters->brick_voxels, voxels); }

  /// Writes the header, and returns the status. What was skipped counts as points.
  [[nodiscard]] VOXHOOD_HD BuildStatus finish() const {
    const TableCounters totals = *counters;
    TableHeader header;
    std::uint64_t needed = larger(totals.survey.bricks, totals.min_capacity);
    if (can_pack()) {
      const BrickPacker packed = packer();
      const std::uint32_t slots =
          packed.close(totals.all_buckets, limits.spare_bricks > 0 ? TableLimits::kTailSlots : 1);
      if (slots > limits.max_slots()) {
        needed = larger<std::uint64_t>(needed, limits.capacity_for_slots(slots));
      }
      if (limits.has_index) needed = larger(needed, limits.capacity_for_indices(totals.brick_voxels));
      if (needed <= limits.capacity) header = header_for(totals, packed.buckets(), slots);
    }
    BuildStatus result = status_for(totals, needed);
    if (scratch.spill().happened != 0) add_spill(result);
    *table = header;
    *counters = {};
    return result;
  }

 private:
  [[nodiscard]] VOXHOOD_HD std::uint32_t kept_bricks() const {
    return counters->survey.bricks - counters->survey.dropped_bricks;
  }

  [[nodiscard]] VOXHOOD_HD TableHeader header_for(const TableCounters& totals, std::uint32_t buckets,
                                                  std::uint32_t slots) const {
    TableHeader header;
    header.start.buckets = buckets;
    header.size.slots = slots;
    // A table with only spare slots still needs bounds that queries can clip to.
    (kept_bricks() > 0 ? totals.survey.bounds : VoxelBounds::between({}, {})).put_into(header);
    header.is_edited = limits.spare_bricks > 0 ? 1 : 0;
    header.voxels = totals.brick_voxels + totals.survey.full_voxels;
    header.bricks = kept_bricks();
    header.indexed_voxels = limits.has_index ? static_cast<std::uint32_t>(totals.brick_voxels) : 0;
    header.has_full_cells = totals.survey.full_voxels != 0 ? 1 : 0;
    return header;
  }

  [[nodiscard]] VOXHOOD_HD BuildStatus status_for(const TableCounters& totals, std::uint64_t needed) const {
    BuildStatus result;
    result.needed_capacity = static_cast<std::uint32_t>(smaller(needed, std::uint64_t{kMaxCapacity}));
    result.too_large = needed > kMaxCapacity || totals.is_too_large != 0;
    result.overflowed = needed > limits.capacity || result.too_large;
    result.skipped_points = totals.skipped;
    if (totals.skipped > 0) {
      result.first_skipped = static_cast<std::uint32_t>(~totals.first_fault >> 8);
      result.first_fault = static_cast<InputFault>(~totals.first_fault & 0xff);
    }
    return result;
  }

  VOXHOOD_HD void add_spill(BuildStatus& result) const {
    const DistinctCounter& spilled = scratch.spill().bricks;
    // Crowding can spill from a table that is far from full, and only growing cures that.
    const std::uint64_t needed =
        larger(result.needed_capacity + spilled.upper_estimate(), std::uint64_t{limits.capacity} * 3 / 2);
    result.needed_capacity = static_cast<std::uint32_t>(smaller(needed, std::uint64_t{kMaxCapacity}));
    result.overflowed = true;
    if (limits.capacity == kMaxCapacity || spilled.lower_estimate() > kMaxCapacity) result.too_large = true;
  }
};

/// The base of steps over the scratch table's slots. They do nothing after an overflow.
struct SlotStep {
  TableJob job;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return job.fits() ? job.scratch.slot_count() : 0; }
  VOXHOOD_HD void commit(const Survey& survey) const { job.commit(survey); }
};

/// Finds the bounds of the level-0 bricks.
struct MeasureStep : SlotStep {
  static constexpr std::uint32_t kTile = 1024;

  [[nodiscard]] VOXHOOD_HD bool selects(std::uint32_t index) const {
    return job.scratch.slots()[index].voxel_mask() != 0;
  }

  VOXHOOD_HD Survey operator()(std::uint32_t index) const {
    const BrickSlot slot = job.scratch.slots()[index];
    return {0, VoxelBounds::of(BrickKey::of_order(slot.order), slot.mask), 0, 0};
  }
};

}  // namespace voxhood::detail
