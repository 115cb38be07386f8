#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"

namespace voxhood::detail {

/// atomic_add for a word that most threads add to at once. A warp whose lanes all do adds only their sum.
VOXHOOD_HD inline void add_together(std::uint64_t& word, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
  constexpr unsigned kWholeWarp = ~0U;
  if (__match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(&word)) == kWholeWarp) {
    for (int lanes = 16; lanes > 0; lanes /= 2) amount += __shfl_xor_sync(kWholeWarp, amount, lanes);
    if (threadIdx.x % 32 != 0) return;
  }
#endif
  if (amount != 0) atomic_add(word, amount);
}

}  // namespace voxhood::detail
