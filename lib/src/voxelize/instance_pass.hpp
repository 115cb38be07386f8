#pragma once

#include <cstdint>

#include "table/spilling_set.hpp"
#include "voxelize/brick_mask.hpp"
#include "voxelize/build_job.hpp"

namespace voxhood::detail {

/// The voxels that one instance id has in one brick.
struct InstanceBrick {
  std::uint64_t key;  ///< One more than the brick's scratch slot, above the id.
  std::uint64_t mask;
  std::uint32_t earlier;  ///< One more than the position of the brick's next entry, or zero.

  [[nodiscard]] VOXHOOD_HD std::uint32_t id() const { return static_cast<std::uint32_t>(key); }
};

/// A conservative pass that also lists each brick's instances.
struct InstancePass {
  BuildJob job;
  SpillingSet<InstanceBrick> entries;
  std::uint32_t* last_entries;  ///< For each scratch slot, as InstanceBrick::earlier. Starts zeroed.

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.work(); }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t sweep, const Triangle& triangle, Int3 brick) const {
    const std::uint64_t mask = brick_mask<Target::cube>(LocalTriangle(triangle, brick));
    if (mask == 0) return 0;
    const Merged merged = job.table.scratch.merge(BrickKey::of_brick(brick), mask);
    if (merged.slot == kNoSlot) return merged.claimed;
    std::uint64_t key = std::uint64_t{merged.slot + 1} << 32;
    job.triangles.visit(job.origins[sweep].number,
                        [&](const MeshSnapper& /*mesh*/, TrianglePlace place) { key |= place.id; });
    const auto [entry, is_new] = entries.claim(key);
    if (entry != nullptr) atomic_or(entry->mask, mask);
    if (is_new) {
      entry->earlier =
          atomic_exchange(last_entries[merged.slot], static_cast<std::uint32_t>(entry - entries.slots()) + 1);
    }
    return merged.claimed;
  }
};

}  // namespace voxhood::detail
