#include "grid/lookup_batch.hpp"
#include "neighbors/answer_steps.hpp"
#include "neighbors/prepare_batch.hpp"

namespace voxhood {

void find_neighbors_async(const NeighborSearch& search, PointSpan positions, std::span<std::uint32_t> counts,
                          std::span<std::uint32_t> points, Stream stream) {
  const detail::Context context = detail::context_of(search.grid(), stream);
  const std::size_t length = detail::row_length(context, points, positions.size(), "neighbours");
  detail::check_answer_count(positions.size(), counts.size());
  const detail::NeighborBatch batch =
      detail::checked_neighbor_batch(context, search, {.positions = positions});
  detail::check_output(context, counts, batch.count, "answers");
  if (length == 0) {
    detail::for_each(context, batch.count, detail::CountNeighborsStep<std::uint32_t>{batch, counts.data()});
  } else {
    detail::for_each(context, batch.count, detail::FillRowsStep{batch, counts.data(), points.data(), length});
  }
}

Neighbors find_neighbors(const NeighborSearch& search, PointSpan positions, Stream stream) {
  return NeighborFinder().list(search, {.positions = positions}, stream);
}

}  // namespace voxhood
