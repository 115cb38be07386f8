#include <algorithm>

#include "grid/grid_access.hpp"
#include "grid/preconditions.hpp"
#include "query/append_buffer.hpp"
#include "query/gather_cpu.hpp"
#include "query/gather_job.hpp"
#include "voxhood/queries.hpp"

#ifdef __CUDACC__
#include "query/gather_gpu.cuh"
#endif

namespace voxhood {

using detail::GridAccess;

void list_shared_voxels_async(const Grid& a, const Grid& b, std::span<Int3> voxels, std::uint64_t* count,
                              Stream stream) {
  detail::require_alike(a, b);
  const detail::Context context = detail::context_of(a, stream);
  const auto list = detail::AppendBuffer<Int3>::cleared(context, voxels, count, "the array of voxels");
  const std::uint32_t max_slots =
      std::max(GridAccess::limits(a).max_slots(), GridAccess::limits(b).max_slots());
  const detail::GatherJob job{GridAccess::header(a), GridAccess::header(b), max_slots,
                              list.elements,         list.capacity,         list.count};
  detail::on_backend(context, [&](auto backend) { gather(backend, job); });
}

void count_shared_voxels_async(const Grid& a, const Grid& b, std::uint64_t* count, Stream stream) {
  list_shared_voxels_async(a, b, {}, count, stream);
}

void list_voxels_async(const Grid& grid, std::span<Int3> voxels, std::uint64_t* count, Stream stream) {
  list_shared_voxels_async(grid, grid, voxels, count, stream);
}

std::uint64_t count_shared_voxels(const Grid& a, const Grid& b, Stream stream) {
  detail::require_not_overflowed(a, stream);
  detail::require_not_overflowed(b, stream);
  const detail::Context context = detail::context_of(a, stream);
  Buffer<std::uint64_t> count(1, a.memory(), stream);
  count_shared_voxels_async(a, b, count.data(), stream);
  return count.download(stream).front();
}

std::vector<Int3> list_shared_voxels(const Grid& a, const Grid& b, Stream stream) {
  detail::require_not_overflowed(a, stream);
  detail::require_not_overflowed(b, stream);
  return detail::listed<Int3>(detail::context_of(a, stream), [&](auto voxels, std::uint64_t* count) {
    list_shared_voxels_async(a, b, voxels, count, stream);
  });
}

std::vector<Int3> list_voxels(const Grid& grid, Stream stream) {
  return list_shared_voxels(grid, grid, stream);
}

}  // namespace voxhood
