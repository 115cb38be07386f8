#pragma once

#include <cstdint>

#include "layers/lists.hpp"
#include "raster/brick_mask.hpp"
#include "raster/build_job.hpp"
#include "table/spilling_set.hpp"

namespace voxhood::detail {

/// The voxels that one instance id has in one brick.
struct InstanceBrick {
  std::uint64_t key;  ///< The brick's scratch slot + 1 in the high word, and the id in the low.
  std::uint64_t mask;

  [[nodiscard]] VOXHOOD_HD std::uint32_t slot() const { return static_cast<std::uint32_t>(key >> 32) - 1; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t id() const { return static_cast<std::uint32_t>(key); }
};

/// A conservative pass that also makes an entry for each of a brick's instances, and counts them.
struct InstancePass {
  BuildJob job;
  SpillingSet<InstanceBrick> entries;
  ListWriter lists;  ///< The positions of the entries, for each scratch slot.

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.work(); }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    const std::uint64_t mask = brick_mask<Target::cube>(LocalTriangle(triangle, brick));
    if (mask == 0) return 0;
    const Merged merged = job.table.scratch.merge(BrickKey::of_brick(brick), mask);
    if (merged.slot == kNoSlot) return merged.claimed;
    std::uint64_t key = std::uint64_t{merged.slot + 1} << 32;
    job.triangles.visit(job.origins[footprint].number,
                        [&](const MeshSnapper& /*mesh*/, TrianglePlace place) { key |= place.id; });
    const auto [entry, is_new] = entries.claim(key);
    if (entry != nullptr) atomic_or(entry->mask, mask);
    if (is_new) lists.count(merged.slot);
    return merged.claimed;
  }
};

}  // namespace voxhood::detail
