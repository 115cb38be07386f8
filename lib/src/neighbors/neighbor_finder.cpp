#include "voxhood/neighbor_finder.hpp"

#include "neighbors/answer_steps.hpp"
#include "neighbors/nearest_steps.hpp"
#include "neighbors/prepare_batch.hpp"

namespace voxhood {
namespace {

struct SortedBatch {
  detail::NeighborBatch batch;
  std::span<std::byte> scan_scratch;
};

SortedBatch sort_batch(const detail::Context& context, const NeighborSearch& search,
                       const detail::NeighborBatch& batch, Buffer<std::byte>& block) {
  const auto scratch = detail::BatchScratch::in(block, context, search, batch.count, !batch.is_of_own_points);
  return {scratch.sorted(context, batch), scratch.for_scan()};
}

void enqueue_starts(const detail::Context& context, const SortedBatch& sorted, std::size_t* starts) {
  const std::size_t count = sorted.batch.count;
  context.fill(starts + count, 0, sizeof *starts);
  detail::for_each(context, count, detail::CountNeighborsStep<std::size_t>{sorted.batch, starts});
  detail::scan_sizes(context, {starts, count + 1}, sorted.scan_scratch);
}

void enqueue_lists(const detail::Context& context, const detail::NeighborBatch& batch, std::size_t* starts,
                   std::span<std::uint32_t> points, std::uint64_t* needed) {
  detail::for_each(context, batch.count + 1,
                   detail::FillListsStep{batch, starts, points.data(), points.size(), needed});
}

void check_nearest(std::uint32_t k, double radius) {
  if (k == 0) throw Error("k is 0; ask for at least one nearest neighbour");
  if (radius < 1e-15 || radius > 1e15) {
    throw Error("the k nearest need a radius from 1e-15 to 1e15, because they compare squared floats");
  }
}

}  // namespace

Buffer<std::byte>& NeighborFinder::scratch_for(const detail::Context& context) {
  return detail::follow_place(context, place_, scratch_);
}

void NeighborFinder::reserve(const NeighborSearch& search, std::size_t queries, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  detail::BatchScratch::in(scratch_for(context), context, search, queries, /*has_positions=*/true);
}

void NeighborFinder::count_async(const NeighborSearch& search, const NeighborQueries& queries,
                                 std::span<std::uint32_t> counts, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  const detail::NeighborBatch batch = detail::checked_neighbor_batch(context, search, queries);
  detail::check_output(context, counts, batch.count, "counts");
  const SortedBatch sorted = sort_batch(context, search, batch, scratch_for(context));
  detail::for_each(context, batch.count,
                   detail::CountNeighborsStep<std::uint32_t>{sorted.batch, counts.data()});
}

std::vector<std::uint32_t> NeighborFinder::count(const NeighborSearch& search, const NeighborQueries& queries,
                                                 Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  const detail::StagedQueries local(context, search, queries);
  auto counts = detail::make_buffer<std::uint32_t>(context, detail::query_count(search, queries));
  count_async(search, local.get(), counts, stream);
  return counts.download(stream);
}

void NeighborFinder::list_async(const NeighborSearch& search, const NeighborQueries& queries,
                                std::span<std::size_t> starts, std::span<std::uint32_t> points,
                                std::uint64_t* needed, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  const detail::NeighborBatch batch = detail::checked_neighbor_batch(context, search, queries);
  detail::check_output(context, starts, batch.count + 1, "starts");
  detail::check_output(context, points, points.size(), "neighbours");
  context.require_reachable(needed, "the word for the needed capacity");
  const SortedBatch sorted = sort_batch(context, search, batch, scratch_for(context));
  enqueue_starts(context, sorted, starts.data());
  enqueue_lists(context, sorted.batch, starts.data(), points, needed);
}

Neighbors NeighborFinder::list(const NeighborSearch& search, const NeighborQueries& queries, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  const detail::StagedQueries local(context, search, queries);
  const detail::NeighborBatch batch = detail::checked_neighbor_batch(context, search, local.get());
  auto starts = detail::make_buffer<std::size_t>(context, batch.count + 1);
  auto needed = detail::make_buffer<std::uint64_t>(context, 1);
  const SortedBatch sorted = sort_batch(context, search, batch, scratch_for(context));
  enqueue_starts(context, sorted, starts.data());

  Neighbors found{starts.download(stream), {}};
  auto points = detail::make_buffer<std::uint32_t>(context, found.starts.back());
  enqueue_lists(context, sorted.batch, starts.data(), points, needed.data());
  context.synchronize();
  found.points = points.download(stream);
  return found;
}

void NeighborFinder::nearest_async(const NeighborSearch& search, const NeighborQueries& queries,
                                   std::uint32_t k, std::span<std::uint32_t> points,
                                   std::span<float> squared_distances, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  const detail::NeighborBatch batch = detail::checked_neighbor_batch(context, search, queries);
  check_nearest(k, batch.search.space.radius);
  detail::check_output(context, points, batch.count * k, "neighbours");
  float* const distances = squared_distances.empty() ? nullptr : squared_distances.data();
  if (distances != nullptr) detail::check_output(context, squared_distances, batch.count * k, "distances");
  const SortedBatch sorted = sort_batch(context, search, batch, scratch_for(context));
  const detail::NearestNeighborJob job{sorted.batch, k, points.data(), distances};
  if (k <= 8) {
    detail::for_each(context, batch.count, detail::FewNearestStep<8>{job});
  } else if (k <= 128) {
    detail::for_each(context, batch.count, detail::FewNearestStep<16>{job});
  } else {
    detail::for_each(context, batch.count, detail::ManyNearestStep{job});
  }
}

NearestNeighbors NeighborFinder::nearest(const NeighborSearch& search, const NeighborQueries& queries,
                                         std::uint32_t k, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  const detail::StagedQueries local(context, search, queries);
  const std::size_t elements = detail::query_count(search, queries) * k;
  auto points = detail::make_buffer<std::uint32_t>(context, elements);
  auto squared_distances = detail::make_buffer<float>(context, elements);
  nearest_async(search, local.get(), k, points, squared_distances, stream);
  return {points.download(stream), squared_distances.download(stream)};
}

}  // namespace voxhood
