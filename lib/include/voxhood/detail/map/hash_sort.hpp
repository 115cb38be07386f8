// A stable sort of pairs by hash. Hashes spread evenly, so on a GPU two radix passes leave groups that fit
// in shared memory, where other keys need four.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/sort.hpp"

#ifdef __CUDACC__
#include "voxhood/detail/map/group_sort.cuh"
#endif

namespace voxhood::detail {

struct GroupStartStep {
  const std::uint32_t* hashes;
  std::uint32_t count;
  std::uint32_t first_bit;
  std::uint32_t* starts;

  VOXHOOD_HD void operator()(std::size_t group) const {
    starts[group] =
        partition_point(count, [&](std::uint32_t index) { return hashes[index] >> first_bit < group; });
  }
};

inline namespace VOXHOOD_COMPILED {

#ifdef __CUDACC__
inline std::uint32_t group_bits_for(std::uint32_t count) {
  std::uint32_t bits = 1;
  while (count >> bits > gpu::kMostAverageGroup) ++bits;
  return bits;
}

template <class Value>
void sort_groups(Device& device, const SortJob<Value>& job, void* room, Stream stream) {
  const std::uint32_t group_bits = 32 - job.first_bit;
  const std::uint32_t groups = 1U << group_bits;
  auto* const spare_values = static_cast<Value*>(room);
  auto* const spare_hashes = reinterpret_cast<std::uint32_t*>(spare_values + job.count);
  std::uint32_t* const starts = spare_hashes + job.count;
  for_each(device, groups + 1, GroupStartStep{job.sorted_keys, job.count, job.first_bit, starts}, stream);
  gpu::launch<gpu::Start::early>("sort the groups", gpu::sort_groups_kernel<Value>,
                                 {groups, gpu::kGroupThreads}, stream,
                                 gpu::PairArrays<Value>{job.sorted_keys, job.sorted_values},
                                 gpu::PairArrays<Value>{spare_hashes, spare_values},
                                 static_cast<const std::uint32_t*>(starts), group_bits);
}
#endif

template <class Value>
std::size_t hash_sort_bytes(Device& device, std::uint32_t count) {
  const std::size_t spare_bytes = count * (sizeof(Value) + sizeof(std::uint32_t));
#ifdef __CUDACC__
  if (device.backend() == Backend::cuda) {
    const std::size_t start_bytes = ((1U << group_bits_for(count)) + 1) * sizeof(std::uint32_t);
    return larger(sort_bytes<Value>(device, count), spare_bytes + start_bytes);
  }
#endif
  return larger(sort_bytes<Value>(device, count), spare_bytes);
}

/// `room` needs hash_sort_bytes.
template <class Value>
void sort_by_hash(Device& device, const SortJob<Value>& job, void* room, Stream stream) {
#ifdef __CUDACC__
  if (device.backend() == Backend::cuda && job.count > 0) {
    SortJob<Value> by_top_bits = job;
    by_top_bits.first_bit = 32 - group_bits_for(job.count);
    sort_pairs(device, by_top_bits, room, stream);
    sort_groups(device, by_top_bits, room, stream);
    return;
  }
#endif
  sort_pairs(device, job, room, stream);
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
