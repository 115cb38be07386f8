// A PieceFinder's searches and lookups. mass.cpp and split.cpp have the rest of it.
#include <algorithm>

#include "grid/lookup_batch.hpp"
#include "grid/preconditions.hpp"
#include "layers/lists.hpp"
#include "pieces/piece_scratch.hpp"
#include "pieces/piece_steps.hpp"

namespace voxhood {
namespace detail {
namespace {

PieceOrder enqueue_sort(const Context& context, const PieceScratch& scratch) {
  const PieceJob& job = scratch.job;
  const PieceScratch::SortArrays& sort = scratch.sort;
  // The CPU has counted the pieces by now. A GPU sorts as many as there may be.
  const std::uint32_t count = context.backend() == Backend::cpu ? job.piece_count() : job.piece_capacity;
  PieceOrder order{nullptr, sort.moved_from};
  for (std::uint32_t pass = 0; pass < PieceKeysStep::kPasses && count > 1; ++pass) {
    std::uint32_t* const numbers = sort.numbers[pass % 2];
    for_each(context, count, PieceKeysStep{job, pass, order, numbers, sort.keys});
    sort_by_owner(context, {sort.keys, count}, sort.moved_from, sort.scratch);
    order.before = numbers;
  }
  return order;
}

void enqueue_search(const Context& context, const PieceScratch& scratch, const Grid& grid,
                    Adjacency adjacency) {
  const PieceJob& job = scratch.job;
  const TableLimits limits = GridAccess::limits(grid);
  for_each(context, limits.bytes() / sizeof(std::uint64_t), BeginSearchStep{job, GridAccess::header(grid)});
  for_each(context, limits.max_slots(), MarkChildrenStep{job});
  for_each(context, limits.max_slots(), ListRegionsStep{job, adjacency});
  for_each(context, job.region_capacity, JoinTouchingStep{job, adjacency});
  for_each(context, job.region_capacity, NumberRootsStep{job});
  for_each(context, job.region_capacity, FollowRootsStep{{job}});
  reduce_by_key(context, job.region_capacity, TallyPiecesStep{{job}});
  for_each(context, job.region_capacity, FindFirstVoxelStep{{job}});
  const PieceOrder order = enqueue_sort(context, scratch);
  for_each(context, job.piece_capacity, WritePiecesStep{job, order});
  for_each(context, job.region_capacity, FillPieceListsStep{{job}});
  for_each(context, 1, EndSearchStep{job, GridAccess::status(grid)});
}

template <class Scalar>
struct PieceLookupStep {
  PieceView pieces;
  LookupBatch<std::uint32_t> batch;

  VOXHOOD_HD void operator()(std::size_t query) const {
    batch.answers[query] = pieces.piece_of_voxel(batch.voxel<Scalar>(query));
  }
};

void enqueue_lookups(const Context& context, const PieceView& pieces, const Locations& queries,
                     std::span<std::uint32_t> answers) {
  const LookupBatch<std::uint32_t> batch = checked_batch(context, queries, answers);
  queries.with_scalar([&]<class Scalar>(Scalar) {
    for_each(context, queries.array.count, PieceLookupStep<Scalar>{pieces, batch});
  });
}

std::vector<std::uint32_t> look_up_pieces(const PieceScratch& scratch, const PieceView& pieces,
                                          const Locations& queries, Stream stream) {
  const Context context(scratch.place, stream);
  static_cast<void>(scratch.checked_count(context));
  return answers_to<std::uint32_t>(context, queries,
                                   [&](const Locations& local, std::span<std::uint32_t> answers) {
                                     enqueue_lookups(context, pieces, local, answers);
                                   });
}

}  // namespace
}  // namespace detail

using detail::PieceScratch;

PieceFinder::PieceFinder() = default;
PieceFinder::PieceFinder(PieceFinder&& other) noexcept = default;
PieceFinder& PieceFinder::operator=(PieceFinder&& other) noexcept = default;
PieceFinder::~PieceFinder() = default;

std::vector<Piece> PieceFinder::find(const Grid& grid, Adjacency adjacency, Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  context.wait_to("make a blocking search (use find_async)");
  detail::require_not_overflowed(grid, stream);
  while (true) {
    find_async(grid, adjacency, stream);
    if (!status(stream).overflowed) return read(stream);
    // The status must allow for a piece in each region. Here a further try is cheaper than that memory, and
    // the margin spares a crumbling grid a retry in every frame.
    const detail::PieceCounters needed = detail::download_one(context, scratch_->job.counters);
    const auto with_margin = [](std::uint64_t count) {
      return std::max(count, std::min<std::uint64_t>(count + count / 8, kMaxPieces));
    };
    PieceScratch::in(context, scratch_, grid, with_margin(needed.pieces), with_margin(needed.regions));
  }
}

void PieceFinder::find_async(const Grid& grid, Adjacency adjacency, Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  if (adjacency > Adjacency::corners) throw Error("the adjacency must be one of those that Adjacency names");
  PieceScratch& scratch = PieceScratch::in(context, scratch_, grid);
  scratch.has_searched = false;
  detail::enqueue_search(context, scratch, grid, adjacency);
  scratch.searched = {grid.space(), grid.mode(), grid.channels().index};
  scratch.has_searched = true;
}

void PieceFinder::reserve(const Grid& grid, std::uint32_t capacity, Stream stream) {
  PieceScratch::in(detail::context_of(grid, stream), scratch_, grid, capacity);
}

std::size_t PieceFinder::scratch_bytes() const {
  if (!scratch_) return 0;
  return scratch_->block.size() + (scratch_->packing ? scratch_->packing->bytes() : 0);
}

PieceStatus PieceFinder::status(Stream stream) const {
  const PieceScratch& scratch = PieceScratch::after_search(scratch_);
  return detail::download_one(detail::Context(scratch.place, stream), scratch.job.status);
}

void PieceFinder::status_async(PieceStatus* destination, Stream stream) const {
  const PieceScratch& scratch = PieceScratch::after_search(scratch_);
  if (destination == nullptr) throw Error("the status's destination is null");
  detail::Context(scratch.place, stream).copy(destination, scratch.job.status, sizeof(PieceStatus));
}

std::vector<Piece> PieceFinder::read(Stream stream) const {
  const PieceScratch& scratch = PieceScratch::after_search(scratch_);
  const detail::Context context(scratch.place, stream);
  return detail::download(context, scratch.job.pieces, scratch.checked_count(context));
}

PieceView PieceFinder::view() const& {
  const PieceScratch& scratch = PieceScratch::after_search(scratch_);
  return {scratch.job.table, scratch.job.pieces, scratch.job.status, scratch.searched.space};
}

std::vector<std::uint32_t> PieceFinder::pieces_of_voxels(VoxelSpan voxels, Stream stream) const {
  const PieceView pieces = view();
  return detail::look_up_pieces(*scratch_, pieces, detail::locations_of(pieces.space(), voxels), stream);
}

std::vector<std::uint32_t> PieceFinder::pieces_of_points(PointSpan points, Stream stream) const {
  const PieceView pieces = view();
  return detail::look_up_pieces(*scratch_, pieces, detail::locations_of(pieces.space(), points), stream);
}

void PieceFinder::pieces_of_voxels_async(VoxelSpan voxels, std::span<std::uint32_t> answers,
                                         Stream stream) const {
  const PieceView pieces = view();
  detail::enqueue_lookups({scratch_->place, stream}, pieces, detail::locations_of(pieces.space(), voxels),
                          answers);
}

void PieceFinder::pieces_of_points_async(PointSpan points, std::span<std::uint32_t> answers,
                                         Stream stream) const {
  const PieceView pieces = view();
  detail::enqueue_lookups({scratch_->place, stream}, pieces, detail::locations_of(pieces.space(), points),
                          answers);
}

}  // namespace voxhood
