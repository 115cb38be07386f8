#include "grid/index.hpp"

#include "grid/grid_access.hpp"
#include "grid/preconditions.hpp"
#include "voxhood/attribute_queries.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood {
namespace {

template <class Scalar>
struct IndexStep {
  const detail::TableHeader* table;
  detail::LookupBatch<std::uint32_t> batch;

  VOXHOOD_HD void operator()(std::size_t index) const {
    batch.answers[index] = detail::BrickTable(table).index_of(batch.voxel<Scalar>(index));
  }
};

std::vector<std::uint32_t> answer(const Grid& grid, const detail::Locations& queries, Stream stream) {
  detail::require_not_overflowed(grid, stream);
  return detail::answers_to<std::uint32_t>(
      detail::context_of(grid, stream), queries,
      [&](const auto& local, auto indices) { detail::index_async(grid, local, indices, stream); });
}

}  // namespace

void detail::index_async(const Grid& grid, const Locations& queries, std::span<std::uint32_t> indices,
                         Stream stream) {
  require_index(grid);
  const Context context = context_of(grid, stream);
  const LookupBatch<std::uint32_t> batch = checked_batch(context, queries, indices);
  queries.with_scalar([&]<class Scalar>(Scalar) {
    for_each(context, queries.array.count, IndexStep<Scalar>{GridAccess::header(grid), batch});
  });
}

std::vector<std::uint32_t> index_voxels(const Grid& grid, VoxelSpan voxels, Stream stream) {
  return answer(grid, detail::locations_of(grid.space(), voxels), stream);
}

void index_voxels_async(const Grid& grid, VoxelSpan voxels, std::span<std::uint32_t> indices, Stream stream) {
  detail::index_async(grid, detail::locations_of(grid.space(), voxels), indices, stream);
}

std::vector<std::uint32_t> index_points(const Grid& grid, PointSpan points, Stream stream) {
  return answer(grid, detail::locations_of(grid.space(), points), stream);
}

void index_points_async(const Grid& grid, PointSpan points, std::span<std::uint32_t> indices, Stream stream) {
  detail::index_async(grid, detail::locations_of(grid.space(), points), indices, stream);
}

}  // namespace voxhood
