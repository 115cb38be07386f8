#include <algorithm>

#include "backend/executor.hpp"
#include "grid/grid_access.hpp"
#include "query/gather_job.hpp"
#include "query/open_list.hpp"
#include "query/preconditions.hpp"
#include "voxhood/queries.hpp"

namespace voxhood {

using detail::GridAccess;

void list_shared_voxels_async(const Grid& a, const Grid& b, std::span<Int3> voxels, std::uint64_t* count,
                              Stream stream) {
  detail::require_alike(a, b);
  detail::Executor& executor = detail::executor_for(a.backend());
  executor.device().require_reachable(count, "the count");
  if (!voxels.empty()) executor.device().require_reachable(voxels.data(), "the array of voxels");
  const std::uint32_t most_slots =
      std::max(GridAccess::room(a).most_slots(), GridAccess::room(b).most_slots());
  executor.run(detail::GatherJob{GridAccess::header(a), GridAccess::header(b), most_slots, voxels.data(),
                                 voxels.size(), count},
               stream);
}

void count_shared_voxels_async(const Grid& a, const Grid& b, std::uint64_t* count, Stream stream) {
  list_shared_voxels_async(a, b, {}, count, stream);
}

void list_voxels_async(const Grid& grid, std::span<Int3> voxels, std::uint64_t* count, Stream stream) {
  list_shared_voxels_async(grid, grid, voxels, count, stream);
}

std::uint64_t count_shared_voxels(const Grid& a, const Grid& b, Stream stream) {
  detail::require_whole(a, stream);
  detail::require_whole(b, stream);
  Buffer<std::uint64_t> count(1, a.memory(), stream);
  count_shared_voxels_async(a, b, count.data(), stream);
  return count.download(stream).front();
}

std::vector<Int3> list_shared_voxels(const Grid& a, const Grid& b, Stream stream) {
  detail::require_whole(a, stream);
  detail::require_whole(b, stream);
  return detail::listed<Int3>(a.memory(), stream, [&](auto voxels, std::uint64_t* count) {
    list_shared_voxels_async(a, b, voxels, count, stream);
  });
}

std::vector<Int3> list_voxels(const Grid& grid, Stream stream) {
  return list_shared_voxels(grid, grid, stream);
}

}  // namespace voxhood
