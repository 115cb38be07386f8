// A second pass over the footprints, which finds the first triangle of each indexed voxel of a finished
// table.
#pragma once

#include <cstdint>

#include "raster/cover.hpp"
#include "table/beside.hpp"
#include "voxelize/fragment_log.hpp"

namespace voxhood::detail {

/// A triangle's bid for a voxel. The highest wins, and zero is none.
struct Bid {
  static constexpr std::uint32_t kIsBeside = 1U << 31;

  std::uint32_t packed;

  /// A triangle that meets the voxel beats one that is only beside it, and then the first wins.
  VOXHOOD_HD static Bid of(FootprintOrigin origin, bool is_beside) {
    return {~(origin.number | (is_beside ? kIsBeside : 0))};
  }

  /// As in FootprintOrigin.
  [[nodiscard]] VOXHOOD_HD std::uint32_t number() const { return ~packed % kIsBeside; }
};

struct ClearBidsStep {
  const TableHeader* table;
  Bid* bids;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return table->indexed_voxels; }
  VOXHOOD_HD void operator()(std::size_t index) const { bids[index] = {}; }
};

template <class Cover>
struct PaintPass {
  BuildJob job;
  Bid* bids;
  Cover cover;
  FragmentLog log{};

  [[nodiscard]] VOXHOOD_HD WorkTotal work() const { return job.counters->finished; }

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t footprint, const Triangle& triangle, Int3 brick) const {
    const std::uint64_t met = cover(job, footprint, LocalTriangle(triangle, brick));
    if (met != 0) paint(footprint, BrickKey::of_brick(brick), met);
    return 0;
  }

  VOXHOOD_HD void paint(std::uint32_t footprint, BrickKey key, std::uint64_t met) const {
    const BrickTable table(job.table.table);
    const FootprintOrigin origin = job.origins[footprint];
    const auto place = [&, this](const IndexedBrick& found, std::uint64_t cells, bool is_beside) {
      const Bid bid = Bid::of(origin, is_beside);
      found.for_each_index(cells,
                           [&, this](std::uint32_t index) { atomic_max(bids[index].packed, bid.packed); });
    };
    const IndexedBrick own = table.indexed(key);
    place(own, met, /*is_beside=*/false);
    // A solid's surface may pass through the empty voxel next to its outermost one.
    if (const std::uint64_t unset = met & ~own.mask; unset != 0) {
      for_each_beside(key, unset, [&](BrickKey other, std::uint64_t cells) {
        place(table.indexed(other), cells, /*is_beside=*/true);
      });
    }
  }
};

}  // namespace voxhood::detail
