#include <numeric>

#include "grid/lookup_batch.hpp"
#include "grid/preconditions.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/neighbors.hpp"

namespace voxhood {
namespace {

/// Where each query's neighbours go: from its start if there are starts, and else in rows of one length.
struct Rows {
  std::uint32_t* points;
  const std::size_t* starts;
  std::size_t length;
};

template <class Scalar>
struct FindNeighborsStep {
  NeighborView view;
  detail::LookupBatch<std::uint32_t> batch;
  Rows rows;

  VOXHOOD_HD void operator()(std::size_t query) const {
    const std::size_t start = rows.starts != nullptr ? rows.starts[query] : query * rows.length;
    const std::size_t capacity = rows.starts != nullptr ? rows.starts[query + 1] - start : rows.length;
    std::uint32_t count = 0;
    view.for_each_neighbor(batch.position<Scalar>(query),
                           [&](std::uint32_t point, double /*squared_distance*/) {
                             if (count < capacity) rows.points[start + count] = point;
                             ++count;
                           });
    batch.answers[query] = count;
  }
};

void enqueue_search(const NeighborSearch& search, const detail::Locations& queries,
                    std::span<std::uint32_t> counts, Rows rows, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  const auto batch = detail::checked_batch(context, queries, counts);
  queries.with_scalar([&]<class Scalar>(Scalar) {
    detail::for_each(context, queries.array.count, FindNeighborsStep<Scalar>{search.view(), batch, rows});
  });
}

}  // namespace

void find_neighbors_async(const NeighborSearch& search, PointSpan positions, std::span<std::uint32_t> counts,
                          std::span<std::uint32_t> points, Stream stream) {
  const std::size_t length =
      detail::row_length(detail::context_of(search.grid(), stream), points, positions.size(), "neighbours");
  enqueue_search(search, detail::locations_of(search.grid().space(), positions), counts,
                 {points.data(), nullptr, length}, stream);
}

Neighbors find_neighbors(const NeighborSearch& search, PointSpan positions, Stream stream) {
  detail::require_not_overflowed(search.grid(), stream);
  const detail::Context context = detail::context_of(search.grid(), stream);
  MemoryResource& memory = context.memory();
  const detail::StagedLocations queries(context, detail::locations_of(search.grid().space(), positions),
                                        "the array of positions");
  Buffer<std::uint32_t> counts(positions.size(), memory, stream);
  enqueue_search(search, queries.get(), counts, {}, stream);

  const std::vector<std::uint32_t> host_counts = counts.download(stream);
  std::vector<std::size_t> starts(positions.size() + 1);
  std::inclusive_scan(host_counts.begin(), host_counts.end(), starts.begin() + 1, std::plus{},
                      std::size_t{0});
  const Buffer<std::size_t> local_starts(starts, memory, stream);
  Buffer<std::uint32_t> points(starts.back(), memory, stream);
  enqueue_search(search, queries.get(), counts, {points.data(), local_starts.data(), 0}, stream);
  context.synchronize();
  return {std::move(starts), points.download(stream)};
}

}  // namespace voxhood
