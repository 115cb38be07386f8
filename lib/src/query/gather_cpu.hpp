#pragma once

#include <algorithm>
#include <array>

#include "query/gather_job.hpp"
#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/for_each.hpp"

namespace voxhood::detail {

inline constexpr std::size_t kChunkItems = 1024;

inline void gather_chunk(const GatherJob& job, const BrickJoin& join, std::size_t first) {
  const std::size_t size = std::min(kChunkItems, join.item_count() - first);
  std::uint64_t voxels = 0;
  if (job.capacity == 0) {
    for (std::size_t index = 0; index < size; ++index) voxels += join.voxels_of(first + index);
    atomic_add(*job.count, voxels);
    return;
  }
  std::array<Block, kChunkItems> blocks{};
  for (std::size_t index = 0; index < size; ++index) {
    blocks[index] = join.block_of(first + index);
    voxels += blocks[index].voxel_count();
  }
  std::uint64_t next = atomic_add(*job.count, voxels);
  for (const Block& block : blocks) {
    for (std::uint64_t left = block.cells; left != 0; left &= left - 1) {
      const Int3 corner = block.key.voxel(lowest_bit(left));
      for (std::uint64_t index = 0; index < voxels_in_cell(block.key.level) && next < job.capacity; ++index) {
        job.voxels[next++] = voxel_in_cell(corner, block.key.level, index);
      }
    }
  }
}

inline void gather(Cpu /*cpu*/, const GatherJob& job) {
  const BrickJoin join(job);
  parallel_chunks(join.item_count(), kStepsPerChunk, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += kChunkItems) gather_chunk(job, join, first);
  });
}

}  // namespace voxhood::detail
