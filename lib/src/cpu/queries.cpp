#include <algorithm>
#include <array>
#include <bit>

#include "cpu/jobs.hpp"
#include "query/contains_job.hpp"
#include "query/gather_job.hpp"
#include "voxhood/detail/atomics.hpp"

namespace voxhood::detail::cpu {
namespace {

/// Fewer elements than this are done before the other threads wake.
constexpr std::size_t kParallelFrom = 4096;
constexpr std::uint32_t kChunkSlots = 1024;

template <class Scalar>
void contains_all(const ContainsJob& job) {
  const BrickTable table(job.table);
  const std::size_t count = job.queries.count;
#pragma omp parallel for schedule(static) firstprivate(table, job) if (count >= kParallelFrom)
  for (std::size_t index = 0; index < count; ++index) {
    job.answers[index] = table.contains(job.voxel<Scalar>(index)) ? 1 : 0;
  }
}

void gather_chunk(const GatherJob& job, const BrickJoin& join, std::uint32_t first) {
  std::array<BrickSlot, kChunkSlots> bricks;
  const std::uint32_t size = std::min(kChunkSlots, join.slot_count() - first);
  std::uint64_t voxels = 0;
  for (std::uint32_t index = 0; index < size; ++index) {
    bricks[index] = join.shared(first + index);
    voxels += count_bits(bricks[index].mask);
  }
  std::uint64_t next = atomic_add(*job.count, voxels);
  for (std::uint32_t index = 0; index < size && next < job.room; ++index) {
    const BrickKey key = BrickKey::of_order(bricks[index].order);
    for (std::uint64_t left = bricks[index].mask; left != 0 && next < job.room; left &= left - 1) {
      job.voxels[next++] = key.voxel(static_cast<std::uint32_t>(std::countr_zero(left)));
    }
  }
}

}  // namespace

void contains(const ContainsJob& job) {
  job.with_scalar([&]<class Scalar>(Scalar) { contains_all<Scalar>(job); });
}

void gather(const GatherJob& job) {
  *job.count = 0;
  const BrickJoin join(job);
  const std::uint32_t slots = join.slot_count();
#pragma omp parallel for schedule(static) if (slots >= kParallelFrom)
  for (std::uint32_t first = 0; first < slots; first += kChunkSlots) gather_chunk(job, join, first);
}

}  // namespace voxhood::detail::cpu
