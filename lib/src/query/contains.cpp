#include "backend/executor.hpp"
#include "grid/grid_access.hpp"
#include "query/contains_job.hpp"
#include "query/preconditions.hpp"
#include "voxhood/queries.hpp"

namespace voxhood {
namespace {

void enqueue(const Grid& grid, const detail::Locations& queries, std::span<std::uint8_t> answers,
             Stream stream) {
  detail::Executor& executor = detail::executor_for(grid.backend());
  const detail::ContainsJob job{detail::checked_batch(executor.device(), queries, answers),
                                detail::GridAccess::header(grid)};
  if (queries.array.count > 0) executor.run(job, stream);
}

std::vector<std::uint8_t> answer(const Grid& grid, const detail::Locations& queries, Stream stream) {
  detail::require_whole(grid, stream);
  return detail::answers_to<std::uint8_t>(
      queries, grid.memory(), stream,
      [&](const auto& local, auto answers) { enqueue(grid, local, answers, stream); });
}

}  // namespace

std::vector<std::uint8_t> contains_voxels(const Grid& grid, VoxelSpan voxels, Stream stream) {
  return answer(grid, detail::locations_of(grid.space(), voxels), stream);
}

void contains_voxels_async(const Grid& grid, VoxelSpan voxels, std::span<std::uint8_t> answers,
                           Stream stream) {
  enqueue(grid, detail::locations_of(grid.space(), voxels), answers, stream);
}

std::vector<std::uint8_t> contains_points(const Grid& grid, PointSpan points, Stream stream) {
  return answer(grid, detail::locations_of(grid.space(), points), stream);
}

void contains_points_async(const Grid& grid, PointSpan points, std::span<std::uint8_t> answers,
                           Stream stream) {
  enqueue(grid, detail::locations_of(grid.space(), points), answers, stream);
}

}  // namespace voxhood
