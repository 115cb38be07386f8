// A stable sort of pairs by hash. Hashes spread evenly, so on a GPU two radix passes leave groups that fit
// in shared memory, where other keys need four.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/sort.hpp"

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

// sort_by_hash needs hash_sort_bytes of scratch.

template <class Value>
std::size_t hash_sort_bytes(Cpu on, std::uint32_t count) {
  return sort_bytes<Value>(on, count);
}

template <class Value>
void sort_by_hash(Cpu on, const SortJob<Value>& job, void* scratch) {
  sort_pairs(on, job, scratch);
}

#ifdef __CUDACC__
inline std::uint32_t group_bits_for(std::uint32_t count) {
  std::uint32_t bits = 1;
  while (count >> bits > gpu::kMaxAverageGroup) ++bits;
  return bits;
}

template <class Value>
std::size_t hash_sort_bytes(Gpu on, std::uint32_t count) {
  const std::size_t spare_bytes = count * (sizeof(Value) + sizeof(std::uint32_t));
  const std::size_t start_bytes = ((1U << group_bits_for(count)) + 1) * sizeof(std::uint32_t);
  return larger(sort_bytes<Value>(on, count), spare_bytes + start_bytes);
}

template <class Value>
void sort_by_hash(Gpu on, SortJob<Value> job, void* scratch) {
  if (job.count == 0) return;
  const std::uint32_t group_bits = group_bits_for(job.count);
  job.first_bit = 32 - group_bits;
  sort_pairs(on, job, scratch);

  const std::uint32_t groups = 1U << group_bits;
  auto* const spare_values = static_cast<Value*>(scratch);
  auto* const spare_hashes = reinterpret_cast<std::uint32_t*>(spare_values + job.count);
  std::uint32_t* const starts = spare_hashes + job.count;
  for_each(on, groups + 1, GroupStartStep{job.sorted_keys, job.count, job.first_bit, starts});
  gpu::launch<gpu::Start::early>("sort the groups", gpu::sort_groups_kernel<Value>,
                                 {groups, gpu::kGroupThreads}, on.stream,
                                 gpu::PairArrays<Value>{job.sorted_keys, job.sorted_values},
                                 gpu::PairArrays<Value>{spare_hashes, spare_values},
                                 static_cast<const std::uint32_t*>(starts), group_bits);
}
#endif

}  // namespace voxhood::detail
