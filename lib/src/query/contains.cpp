#include "grid/grid_access.hpp"
#include "grid/preconditions.hpp"
#include "query/contains_cpu.hpp"
#include "query/contains_job.hpp"
#include "voxhood/queries.hpp"

#ifdef __CUDACC__
#include "query/contains_gpu.cuh"
#endif

namespace voxhood {
namespace {

void enqueue_lookups(const Grid& grid, const detail::Locations& queries, std::span<std::uint8_t> answers,
                     Stream stream) {
  const detail::Context context = detail::context_of(grid, stream);
  const detail::ContainsJob job{detail::checked_batch(context, queries, answers),
                                detail::GridAccess::header(grid)};
  if (queries.array.count > 0) detail::on_backend(context, [&](auto backend) { look_up(backend, job); });
}

std::vector<std::uint8_t> look_up_and_wait(const Grid& grid, const detail::Locations& queries,
                                           Stream stream) {
  detail::require_not_overflowed(grid, stream);
  return detail::answers_to<std::uint8_t>(
      detail::context_of(grid, stream), queries,
      [&](const auto& local, auto answers) { enqueue_lookups(grid, local, answers, stream); });
}

}  // namespace

std::vector<std::uint8_t> contains_voxels(const Grid& grid, VoxelSpan voxels, Stream stream) {
  return look_up_and_wait(grid, detail::locations_of(grid.space(), voxels), stream);
}

void contains_voxels_async(const Grid& grid, VoxelSpan voxels, std::span<std::uint8_t> answers,
                           Stream stream) {
  enqueue_lookups(grid, detail::locations_of(grid.space(), voxels), answers, stream);
}

std::vector<std::uint8_t> contains_points(const Grid& grid, PointSpan points, Stream stream) {
  return look_up_and_wait(grid, detail::locations_of(grid.space(), points), stream);
}

void contains_points_async(const Grid& grid, PointSpan points, std::span<std::uint8_t> answers,
                           Stream stream) {
  enqueue_lookups(grid, detail::locations_of(grid.space(), points), answers, stream);
}

}  // namespace voxhood
