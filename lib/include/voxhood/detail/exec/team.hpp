// The threads that work on one element together: one on the CPU, and a warp on a GPU.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

struct Solo {
  static constexpr std::uint32_t kSize = 1;
  static constexpr std::uint32_t kBurst = 1;

  VOXHOOD_HD static std::uint32_t rank() { return 0; }
  VOXHOOD_HD static void sync() {}

  /// A bit for each rank at which it holds.
  VOXHOOD_HD static std::uint32_t ranks_where(bool holds) { return holds ? 1 : 0; }

  /// The lowest rank at which it holds; kSize if there is none.
  VOXHOOD_HD static std::uint32_t first_where(bool holds) { return holds ? 0 : 1; }

  /// The sum of the values of the ranks up to its own.
  VOXHOOD_HD static std::uint32_t inclusive_sum(std::uint32_t own) { return own; }

  /// The value that the thread of this rank has.
  template <class T>
  VOXHOOD_HD static T value_at(std::uint32_t /*rank*/, const T& own) {
    return own;
  }
};

#ifdef __CUDACC__
/// A warp reads and moves slots in whole memory sectors. Smaller teams are slower, because teams within one
/// warp are serialised.
struct Warp {
  static constexpr std::uint32_t kSize = 32;

  /// How many slots a lane loads at once. Edits in one long run of slots are serialised, so the longest run
  /// sets a batch's time.
  static constexpr std::uint32_t kBurst = 4;

  __device__ static std::uint32_t rank() { return threadIdx.x % kSize; }
  __device__ static void sync() { __syncwarp(); }

  __device__ static std::uint32_t ranks_where(bool holds) {
    return __ballot_sync(~0U, static_cast<int>(holds));
  }

  __device__ static std::uint32_t first_where(bool holds) {
    return static_cast<std::uint32_t>(__clz(static_cast<int>(__brev(ranks_where(holds)))));
  }

  __device__ static std::uint32_t inclusive_sum(std::uint32_t own) {
    VOXHOOD_UNROLL
    for (std::uint32_t distance = 1; distance < kSize; distance *= 2) {
      const std::uint32_t earlier = __shfl_up_sync(~0U, own, distance);
      if (rank() >= distance) own += earlier;
    }
    return own;
  }

  template <class T>
  __device__ static T value_at(std::uint32_t rank, T own, std::uint32_t lanes = ~0U) {
    std::uint32_t words[sizeof(T) / 4];
    memcpy(words, &own, sizeof own);
    VOXHOOD_UNROLL
    for (std::uint32_t& word : words) word = __shfl_sync(lanes, word, static_cast<int>(rank));
    memcpy(static_cast<void*>(&own), words, sizeof own);
    return own;
  }
};
#endif

}  // namespace voxhood::detail
