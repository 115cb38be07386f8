// The moments of a grid, and of each of its pieces.
#include <algorithm>

#include "exec/buffers.hpp"
#include "exec/reduce.hpp"
#include "exec/reduce_by_key.hpp"
#include "grid/preconditions.hpp"
#include "pieces/cell_moments.hpp"
#include "pieces/piece_scratch.hpp"

namespace voxhood {
namespace detail {
namespace {

/// Any number of threads may add at once: the one that wraps a low word carries.
VOXHOOD_HD void add_moments(Moments& total, const Moments& part) {
  VOXHOOD_UNROLL
  for (int term = 0; term < 10; ++term) {
    const Wide amount = part.sums[term];
    const std::uint64_t before = amount.low != 0 ? atomic_add(total.sums[term].low, amount.low) : 0;
    const std::uint64_t high = (Wide{before, 0} + amount).high;
    if (high != 0) atomic_add(total.sums[term].high, high);
  }
}

/// The root counts its set cells as if they were full, and every other brick takes away the cells that it
/// lacks. So no step has to find out which cells are full.
struct GridMomentsStep {
  const TableHeader* header;
  Moments* total;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return header->size.slots; }

  VOXHOOD_HD Moments operator()(std::size_t slot) const {
    const BrickSlot brick = BrickTable(header).slot(static_cast<std::uint32_t>(slot));
    if (brick.mask == 0) return {};
    const BrickKey key = BrickKey::of_order(brick.order);
    return moments_of(key, key.is_root() ? brick.mask : ~brick.mask, key.is_root() ? 1 : -1);
  }

  VOXHOOD_HD void commit(const Moments& part) const { add_moments(*total, part); }
};

/// Goes through the lists, in which the regions of a piece follow each other.
struct PieceMomentsStep : FoundPieces {
  Moments* totals;
  std::size_t total_count;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return piece_count() > 0 ? region_count() : 0; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t key(std::size_t index) const {
    return table.regions[listed[index]].piece;
  }

  VOXHOOD_HD Moments operator()(std::size_t index) const {
    const Region region = table.regions[listed[index]];
    return moments_of(table.key_of(region), region.cells);
  }

  VOXHOOD_HD void commit(std::uint32_t piece, const Moments& part) const {
    if (piece < total_count) add_moments(totals[piece], part);
  }
};

}  // namespace
}  // namespace detail

void sum_moments_async(const Grid& grid, Moments* moments, Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  context.require_reachable(moments, "the destination of the moments");
  context.fill(moments, 0, sizeof(Moments));
  detail::reduce(context, detail::GridAccess::limits(grid).max_slots(),
                 detail::GridMomentsStep{detail::GridAccess::header(grid), moments});
}

MassProperties mass_properties(const Grid& grid, Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  detail::require_not_overflowed(grid, stream);
  Buffer<Moments> moments = detail::make_buffer<Moments>(context, 1);
  sum_moments_async(grid, moments.data(), stream);
  return moments.download(stream).front().properties(grid.space());
}

void PieceFinder::sum_moments_async(std::span<Moments> moments, Stream stream) const {
  const detail::PieceScratch& scratch = detail::PieceScratch::after_search(scratch_);
  const detail::Context context(scratch.place, stream);
  if (moments.empty()) return;
  context.require_reachable(moments.data(), "the array of moments");
  context.fill(moments.data(), 0, moments.size_bytes());
  detail::reduce_by_key(context, scratch.job.region_capacity,
                        detail::PieceMomentsStep{scratch.job, moments.data(), moments.size()});
}

std::vector<MassProperties> PieceFinder::mass_properties(Stream stream) const {
  const detail::PieceScratch& scratch = detail::PieceScratch::after_search(scratch_);
  const detail::Context context(scratch.place, stream);
  Buffer<Moments> moments = detail::make_buffer<Moments>(context, scratch.checked_count(context));
  sum_moments_async(moments, stream);
  std::vector<MassProperties> properties(moments.size());
  std::ranges::transform(moments.download(stream), properties.begin(),
                         [&](const Moments& sums) { return sums.properties(scratch.searched.space); });
  return properties;
}

}  // namespace voxhood
