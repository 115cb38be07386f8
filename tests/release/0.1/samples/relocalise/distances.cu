#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <span>

namespace {

constexpr int kThreads = 256;

// A block takes one stored view, 16 pixels at a time.
__global__ void sum_differences(const uint4* views, const uint4* view, std::size_t words,
                                std::uint32_t* distances) {
  std::uint32_t sum = 0;
  for (std::size_t word = threadIdx.x; word < words; word += kThreads) {
    const uint4 a = views[blockIdx.x * words + word];
    const uint4 b = view[word];
    sum += __vsadu4(a.x, b.x) + __vsadu4(a.y, b.y) + __vsadu4(a.z, b.z) + __vsadu4(a.w, b.w);
  }
  sum = cub::BlockReduce<std::uint32_t, kThreads>().Sum(sum);
  if (threadIdx.x == 0) distances[blockIdx.x] = sum;
}

}  // namespace

// NOLINTNEXTLINE(misc-use-internal-linkage): memory.hpp declares it.
void enqueue_distances(const std::uint8_t* views, const std::uint8_t* view, std::size_t pixels,
                       std::span<std::uint32_t> distances) {
  sum_differences<<<static_cast<unsigned>(distances.size()), kThreads>>>(
      reinterpret_cast<const uint4*>(views), reinterpret_cast<const uint4*>(view), pixels / sizeof(uint4),
      distances.data());
}
