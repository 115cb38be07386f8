#include "pieces/piece_scratch.hpp"

#include <algorithm>
#include <string>

#include "exec/buffers.hpp"
#include "grid/grid_access.hpp"
#include "layers/lists.hpp"

namespace voxhood::detail {

PieceScratch& PieceScratch::in(const Context& context, std::unique_ptr<PieceScratch>& scratch,
                               const Grid& grid, std::uint64_t pieces, std::uint64_t regions) {
  constexpr std::uint64_t kMaxRegions = kNoRegion - 1;
  if (pieces > kMaxPieces) {
    throw Error(std::to_string(pieces) + " pieces are past the limit of " + std::to_string(kMaxPieces));
  }
  if (regions > kMaxRegions) {
    throw Error("the grid's bricks fall into " + std::to_string(regions) + " parts; the limit is " +
                std::to_string(kMaxRegions));
  }
  std::uint32_t slots = GridAccess::limits(grid).max_slots();
  if (scratch && scratch->place == context.place()) {
    const PieceJob& job = scratch->job;
    if (slots <= scratch->slots && pieces <= job.piece_capacity && regions <= job.region_capacity) {
      return *scratch;
    }
    slots = std::max(slots, scratch->slots);
    regions = std::max<std::uint64_t>(regions, job.region_capacity);
  }
  pieces = std::max<std::uint64_t>(pieces, scratch ? scratch->job.piece_capacity : kMinCapacity);
  // A crack gives a brick two regions, and each further piece may add one.
  regions = std::min(std::max(regions, std::uint64_t{2} * slots + pieces), kMaxRegions);
  context.wait_to("allocate a finder's memory (call PieceFinder::reserve first)");
  scratch = std::make_unique<PieceScratch>(context, slots, static_cast<std::uint32_t>(pieces),
                                           static_cast<std::uint32_t>(regions));
  return *scratch;
}

PieceScratch& PieceScratch::after_search(const std::unique_ptr<PieceScratch>& scratch) {
  if (!scratch || !scratch->has_searched) {
    throw Error("the finder is new or has grown, and has no pieces yet; call find or find_async first");
  }
  return *scratch;
}

PieceScratch::PieceScratch(const Context& context, std::uint32_t table_slots, std::uint32_t pieces,
                           std::uint32_t regions)
    : place(context.place()), slots(table_slots) {
  job.piece_capacity = pieces;
  job.region_capacity = regions;
  const std::span<std::byte> records = divide_scratch(context, block, [&](ScratchLayout& layout) {
    job.counters = layout.take<PieceCounters>(1);
    job.status = layout.take<PieceStatus>(1);
    const std::span<std::byte> taken = layout.since(0);
    job.table = {reinterpret_cast<TableHeader*>(
                     layout.take<std::byte>(table_bytes(slots / kBucketSlots, slots, /*has_index=*/false))),
                 layout.take<RegionRange>(slots), layout.take<Region>(regions)};
    job.children = layout.take<std::uint64_t>(slots);
    // The lists take over the memory of the union-find, and the ranks that of the keys.
    job.listed = job.links = layout.take<std::uint32_t>(regions);
    job.unsorted = layout.take<UnsortedPiece>(pieces);
    job.pieces = layout.take<Piece>(pieces);
    job.lists = layout.take<RegionRange>(pieces);
    const auto words = [&] { return layout.take<std::uint32_t>(pieces); };
    sort = {
        words(), words(), {words(), words()}, layout.take<std::byte>(sort_by_owner_bytes(context, pieces))};
    job.ranks = sort.keys;
    return taken;
  });
  // A search that was only captured has not run yet, and then reads as one that found nothing.
  context.fill(records.data(), 0, records.size());
  context.synchronize();
}

std::uint32_t PieceScratch::checked_count(const Context& context) const {
  const PieceStatus status = download_one(context, job.status);
  if (status.grid_overflowed) throw Error("the last search for pieces was in a grid whose last build failed");
  if (status.overflowed) {
    throw Error("the last search for pieces overflowed: it needs a capacity of " +
                std::to_string(status.needed_capacity) + ", and has " + std::to_string(job.piece_capacity));
  }
  return status.count;
}

}  // namespace voxhood::detail
