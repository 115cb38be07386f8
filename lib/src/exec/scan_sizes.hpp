// An exclusive prefix sum in place, for totals that may not fit in 32 bits. For portable sources.
#pragma once

#include <cstddef>
#include <numeric>
#include <span>

#include "voxhood/detail/exec/on_backend.hpp"

#ifdef __CUDACC__
#include <cub/device/device_scan.cuh>
#endif

namespace voxhood::detail {

inline std::size_t scan_sizes_bytes(Cpu /*cpu*/, std::size_t /*count*/) { return 0; }

inline void scan_sizes(Cpu /*cpu*/, std::span<std::size_t> sizes, std::span<std::byte> /*scratch*/) {
  std::exclusive_scan(sizes.begin(), sizes.end(), sizes.begin(), std::size_t{0});
}

#ifdef __CUDACC__
inline std::size_t scan_sizes_bytes(Gpu /*gpu*/, std::size_t count) {
  std::size_t bytes = 0;
  gpu::check(cub::DeviceScan::ExclusiveSum(nullptr, bytes, static_cast<std::size_t*>(nullptr), count),
             "size the scan");
  return bytes;
}

inline void scan_sizes(Gpu on, std::span<std::size_t> sizes, std::span<std::byte> scratch) {
  std::size_t bytes = scratch.size();
  gpu::check(cub::DeviceScan::ExclusiveSum(scratch.data(), bytes, sizes.data(), sizes.size(), on.stream),
             "scan");
}
#endif

inline std::size_t scan_sizes_bytes(const Context& context, std::size_t count) {
  return on_backend(context, [&](auto backend) { return scan_sizes_bytes(backend, count); });
}

/// `scratch` needs scan_sizes_bytes.
inline void scan_sizes(const Context& context, std::span<std::size_t> sizes, std::span<std::byte> scratch) {
  on_backend(context, [&](auto backend) { scan_sizes(backend, sizes, scratch); });
}

}  // namespace voxhood::detail
