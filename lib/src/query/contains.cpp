#include "backend/executor.hpp"
#include "grid/grid_access.hpp"
#include "query/contains_job.hpp"
#include "query/preconditions.hpp"
#include "voxhood/detail/staging.hpp"
#include "voxhood/queries.hpp"

namespace voxhood {
namespace {

void enqueue(const Grid& grid, const detail::StridedArray& queries, bool are_points,
             std::span<std::uint8_t> answers, Stream stream) {
  detail::Executor& executor = detail::executor_for(grid.backend());
  const detail::LookupBatch batch =
      detail::checked_batch(executor.device(), grid.space(), queries, are_points, answers);
  if (queries.count > 0) executor.run(detail::ContainsJob{batch, detail::GridAccess::header(grid)}, stream);
}

std::vector<std::uint8_t> answer(const Grid& grid, const detail::StridedArray& queries, bool are_points,
                                 Stream stream) {
  detail::require_whole(grid, stream);
  detail::Device& device = detail::device_for(grid.backend());
  Buffer<std::byte> room(detail::staging_bytes(device, queries), grid.memory(), stream);
  Buffer<std::uint8_t> answers(queries.count, grid.memory(), stream);
  enqueue(grid, detail::staged(device, queries, room.data(), stream), are_points, answers, stream);
  return answers.download(stream);
}

}  // namespace

std::vector<std::uint8_t> contains_voxels(const Grid& grid, VoxelSpan voxels, Stream stream) {
  return answer(grid, array_of(voxels), /*are_points=*/false, stream);
}

void contains_voxels_async(const Grid& grid, VoxelSpan voxels, std::span<std::uint8_t> answers,
                           Stream stream) {
  enqueue(grid, array_of(voxels), /*are_points=*/false, answers, stream);
}

std::vector<std::uint8_t> contains_points(const Grid& grid, PointSpan points, Stream stream) {
  return answer(grid, array_of(points), /*are_points=*/true, stream);
}

void contains_points_async(const Grid& grid, PointSpan points, std::span<std::uint8_t> answers,
                           Stream stream) {
  enqueue(grid, array_of(points), /*are_points=*/true, answers, stream);
}

}  // namespace voxhood
