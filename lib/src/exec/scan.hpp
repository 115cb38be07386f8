// An exclusive prefix sum. A step's value(index) gives a term, and its sum(index) is the word that receives
// the sum of the earlier terms. For portable sources.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "voxhood/detail/exec/for_each.hpp"

#ifdef __CUDACC__
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_scan.cuh>
#endif

namespace voxhood::detail {

template <class Step>
std::size_t scan_bytes(Cpu /*cpu*/, std::uint32_t /*count*/) {
  return 0;
}

template <class Step>
void scan(Cpu /*cpu*/, std::uint32_t count, const Step& step, std::span<std::byte> /*scratch*/) {
  const auto end = static_cast<std::uint32_t>(limited(count, step));
  std::uint32_t before = 0;
  for (std::uint32_t index = 0; index < end; ++index) {
    const std::uint32_t value = step.value(index);
    step.sum(index) = before;
    before += value;
  }
}

#ifdef __CUDACC__
template <class Step>
struct ScanValue {
  Step step;

  VOXHOOD_HD std::uint32_t operator()(std::uint32_t index) const { return step.value(index); }
};

template <class Step>
struct ScanSum {
  Step step;

  VOXHOOD_HD std::uint32_t& operator()(std::uint32_t index) const { return step.sum(index); }
};

/// Without scratch, CUB only returns how much it needs.
template <class Step>
std::size_t scan_with_cub(Gpu on, std::uint32_t count, const Step& step, std::span<std::byte> scratch) {
  const thrust::counting_iterator<std::uint32_t> indices(0);
  std::size_t bytes = scratch.size();
  gpu::check(cub::DeviceScan::ExclusiveSum(
                 scratch.data(), bytes, thrust::make_transform_iterator(indices, ScanValue<Step>{step}),
                 thrust::make_transform_iterator(indices, ScanSum<Step>{step}), count, on.stream),
             "scan");
  return bytes;
}

template <class Step>
std::size_t scan_bytes(Gpu on, std::uint32_t count) {
  return scan_with_cub(on, count, Step{}, {});
}

template <class Step>
void scan(Gpu on, std::uint32_t count, const Step& step, std::span<std::byte> scratch) {
  scan_with_cub(on, count, step, scratch);
}
#endif

template <class Step>
std::size_t scan_bytes(const Context& context, std::uint32_t count) {
  return on_backend(context, [&](auto backend) { return scan_bytes<Step>(backend, count); });
}

/// `scratch` needs scan_bytes. A GPU's scan does not heed the step's limit(), so the step must take any index
/// below `count`.
template <class Step>
void scan(const Context& context, std::uint32_t count, const Step& step, std::span<std::byte> scratch) {
  if (count > 0) on_backend(context, [&](auto backend) { scan(backend, count, step, scratch); });
}

/// Replaces counts with their sums.
struct SumInPlace {
  std::uint32_t* counts;

  [[nodiscard]] VOXHOOD_HD std::uint32_t value(std::uint32_t index) const { return counts[index]; }
  [[nodiscard]] VOXHOOD_HD std::uint32_t& sum(std::uint32_t index) const { return counts[index]; }
};

}  // namespace voxhood::detail
