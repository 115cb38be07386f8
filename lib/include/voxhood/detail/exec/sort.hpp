// A stable radix sort of pairs by 32-bit key.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "voxhood/detail/exec/for_each.hpp"

#ifdef __CUDACC__
#include <cub/device/device_radix_sort.cuh>
#endif

namespace voxhood::detail {

template <class Value>
struct SortJob {
  const std::uint32_t* keys;
  const Value* values;
  std::uint32_t* sorted_keys;
  Value* sorted_values;
  std::uint32_t count;
  std::uint32_t first_bit = 0;  ///< A GPU may ignore the bits below.
};

/// Orders by the digit at `shift`.
template <class Value>
void radix_pass_on_host(const SortJob<Value>& pass, std::uint32_t shift) {
  constexpr std::size_t kDigits = 1 << 11;
  constexpr std::size_t kChunk = 1 << 17;
  std::vector<std::array<std::uint32_t, kDigits>> next(divide_up<std::size_t>(pass.count, kChunk));
  const auto for_each_pair = [&](auto visit) {
    parallel_for(next.size(), 1, [&](std::size_t chunk) {
      const std::size_t end = smaller<std::size_t>((chunk + 1) * kChunk, pass.count);
      for (std::size_t index = chunk * kChunk; index < end; ++index) {
        visit(index, next[chunk][(pass.keys[index] >> shift) % kDigits]);
      }
    });
  };
  for_each_pair([](std::size_t /*index*/, std::uint32_t& count) { ++count; });
  std::uint32_t before = 0;
  for (std::size_t digit = 0; digit < kDigits; ++digit) {
    for (auto& counts : next) {
      const std::uint32_t count = std::exchange(counts[digit], before);
      before += count;
    }
  }
  for_each_pair([&](std::size_t index, std::uint32_t& position) {
    pass.sorted_keys[position] = pass.keys[index];
    pass.sorted_values[position++] = pass.values[index];
  });
}

template <class Value>
std::size_t sort_bytes(Cpu /*cpu*/, std::uint32_t count) {
  return count * (sizeof(Value) + sizeof(std::uint32_t));
}

template <class Value>
void sort_pairs(Cpu /*cpu*/, const SortJob<Value>& job, void* scratch) {
  auto* const spare_values = static_cast<Value*>(scratch);
  auto* const spare_keys = reinterpret_cast<std::uint32_t*>(spare_values + job.count);
  radix_pass_on_host(job, 0);
  radix_pass_on_host<Value>({job.sorted_keys, job.sorted_values, spare_keys, spare_values, job.count}, 11);
  radix_pass_on_host<Value>({spare_keys, spare_values, job.sorted_keys, job.sorted_values, job.count}, 22);
}

#ifdef __CUDACC__
template <class Value>
std::size_t sort_bytes(Gpu /*gpu*/, std::uint32_t count) {
  const SortJob<Value> job{};
  std::size_t bytes = 0;
  gpu::check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, job.keys, job.sorted_keys, job.values,
                                             job.sorted_values, count),
             "size the sort");
  return bytes;
}

template <class Value>
void sort_pairs(Gpu on, const SortJob<Value>& job, void* scratch) {
  std::size_t bytes = sort_bytes<Value>(on, job.count);
  gpu::check(cub::DeviceRadixSort::SortPairs(scratch, bytes, job.keys, job.sorted_keys, job.values,
                                             job.sorted_values, job.count, static_cast<int>(job.first_bit),
                                             32, on.stream),
             "sort");
}
#endif

inline namespace VOXHOOD_COMPILED {

template <class Value>
std::size_t sort_bytes(const Context& context, std::uint32_t count) {
  return on_backend(context, [&](auto backend) { return sort_bytes<Value>(backend, count); });
}

/// `scratch` needs sort_bytes.
template <class Value>
void sort_pairs(const Context& context, const SortJob<Value>& job, void* scratch) {
  if (job.count > 0) on_backend(context, [&](auto backend) { sort_pairs(backend, job, scratch); });
}

}  // namespace VOXHOOD_COMPILED
}  // namespace voxhood::detail
