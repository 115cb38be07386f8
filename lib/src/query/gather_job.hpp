#pragma once

#include <cstdint>

#include "voxhood/detail/brick_table.hpp"

namespace voxhood::detail {

/// Counts, and lists as far as there is room, the voxels that two tables share. A table shares all of its
/// voxels with itself.
struct GatherJob {
  const TableHeader* a;
  const TableHeader* b;
  std::uint32_t most_slots;  ///< What the host knows of the smaller table's size.
  Int3* voxels;
  std::uint64_t room;
  std::uint64_t* count;
};

/// A hash join that walks the smaller table. Both are in the same order, so its lookups stream too.
class BrickJoin {
 public:
  VOXHOOD_HD explicit BrickJoin(const GatherJob& job)
      : walked_(job.a->size.slots <= job.b->size.slots ? job.a : job.b),
        probed_(job.a->size.slots <= job.b->size.slots ? job.b : job.a),
        same_(job.a == job.b) {}

  [[nodiscard]] VOXHOOD_HD std::uint32_t slot_count() const { return walked_.slot_count(); }

  /// The brick in a slot, with only the voxels that both tables have.
  [[nodiscard]] VOXHOOD_HD BrickSlot shared(std::uint32_t index) const {
    BrickSlot slot = walked_.slot(index);
    slot.mask = slot.voxel_mask();
    if (slot.mask != 0 && !same_) slot.mask &= probed_.mask_of(slot.order);
    return slot;
  }

 private:
  BrickTable walked_;
  BrickTable probed_;
  bool same_;
};

}  // namespace voxhood::detail
