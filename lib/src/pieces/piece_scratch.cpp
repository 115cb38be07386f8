#include "pieces/piece_scratch.hpp"

#include <algorithm>
#include <string>

#include "exec/buffers.hpp"
#include "grid/grid_access.hpp"
#include "layers/lists.hpp"

namespace voxhood::detail {

PieceScratch& PieceScratch::in(const Context& context, std::unique_ptr<PieceScratch>& scratch,
                               const Grid& grid, std::uint32_t capacity) {
  if (capacity > kMaxPieces) {
    throw Error("a capacity of " + std::to_string(capacity) + " pieces is past the limit of " +
                std::to_string(kMaxPieces));
  }
  std::uint32_t slots = GridAccess::limits(grid).max_slots();
  if (scratch && scratch->place == context.place()) {
    if (slots <= scratch->slots && capacity <= scratch->job.piece_capacity) return *scratch;
    slots = std::max(slots, scratch->slots);
  }
  capacity = std::max(capacity, scratch ? scratch->job.piece_capacity : kMinCapacity);
  context.wait_to("allocate a finder's memory (call PieceFinder::reserve first)");
  scratch = std::make_unique<PieceScratch>(context, slots, capacity);
  return *scratch;
}

PieceScratch& PieceScratch::after_search(const std::unique_ptr<PieceScratch>& scratch) {
  if (!scratch || !scratch->has_searched) {
    throw Error("the finder is new or has grown, and has no pieces yet; call find or find_async first");
  }
  return *scratch;
}

PieceScratch::PieceScratch(const Context& context, std::uint32_t table_slots, std::uint32_t capacity)
    : place(context.place()), slots(table_slots) {
  // Most bricks have one region, and each further piece may add one.
  job.region_capacity = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(std::uint64_t{slots} * 3 / 2 + capacity, kNoRegion - 1));
  job.piece_capacity = capacity;
  const std::span<std::byte> records = divide_scratch(context, block, [&](ScratchLayout& layout) {
    job.counters = layout.take<PieceCounters>(1);
    job.status = layout.take<PieceStatus>(1);
    const std::span<std::byte> taken = layout.since(0);
    job.table = {reinterpret_cast<TableHeader*>(
                     layout.take<std::byte>(table_bytes(slots / kBucketSlots, slots, /*has_index=*/false))),
                 layout.take<RegionRange>(slots), layout.take<Region>(job.region_capacity)};
    job.children = layout.take<std::uint64_t>(slots);
    // The lists are filled once the union-find is done with.
    job.listed = job.links = layout.take<std::uint32_t>(job.region_capacity);
    job.unsorted = layout.take<UnsortedPiece>(capacity);
    job.pieces = layout.take<Piece>(capacity);
    job.lists = layout.take<RegionRange>(capacity);
    const auto words = [&] { return layout.take<std::uint32_t>(capacity); };
    sort = {
        words(), words(), {words(), words()}, layout.take<std::byte>(sort_by_owner_bytes(context, capacity))};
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
