// A last pass over a scene's footprints, which finds the instances that meet voxels with another's id.
#pragma once

#include <cstdint>

#include "grid/sharer_writer.hpp"
#include "raster/cover.hpp"
#include "table/beside.hpp"

namespace voxhood::detail {

template <class Cover>
struct SharePass {
  BuildJob job;
  SharerWriter sharers;
  Cover cover;

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.counters->finished; }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    const LocalTriangle local(triangle, brick);
    const std::uint64_t met = cover(job, footprint, local);
    if (met == 0) return 0;
    const FootprintOrigin origin = job.origins[footprint];
    std::uint32_t id = kNoId;
    job.triangles.visit(job.is_cap(origin) ? job.edge_of_cap(origin) / 3 : origin.number,
                        [&](const MeshSnapper& /*mesh*/, TrianglePlace place) { id = place.id; });
    const BrickKey key = BrickKey::of_brick(brick);
    sharers.add(key, met, id);

    // A solid's surface may pass through the empty voxel next to its outermost one, which lies behind it.
    const std::uint64_t unset =
        job.takes_openness ? met & ~BrickTable(job.table.table).mask_of(key.order()) : 0;
    if (unset == 0) return 0;
    for_each_beside(key, unset, [&](BrickKey other, std::uint64_t cells) {
      std::uint64_t behind = 0;
      for_each_cell(cells, [&](std::uint32_t cell) {
        const Int3 voxel = other.voxel(cell);
        const std::int64_t rise = local.normal.along[0] * (voxel.x - 4 * brick.x) +
                                  local.normal.along[1] * (voxel.y - 4 * brick.y) +
                                  local.normal.along[2] * (voxel.z - 4 * brick.z);
        const bool is_below = local.height_of_first_center() + rise * kUnitsPerVoxel <= 0;
        if (is_below != (origin.winding < 0)) behind |= std::uint64_t{1} << cell;
      });
      if (behind != 0) sharers.add(other, behind, id);
    });
    return 0;
  }
};

}  // namespace voxhood::detail
