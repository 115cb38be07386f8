#pragma once

#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#endif

namespace voxhood::detail {

/// atomic_add for a word that most threads add to at once. A warp whose active lanes all do adds their sum.
VOXHOOD_HD inline void add_together(std::uint64_t& word, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
  namespace groups = cooperative_groups;
  const groups::coalesced_group lanes = groups::coalesced_threads();
  int is_one_word = 0;
  lanes.match_all(reinterpret_cast<std::uintptr_t>(&word), is_one_word);
  if (is_one_word != 0) {
    amount = groups::reduce(lanes, amount, groups::plus<std::uint64_t>());
    if (lanes.thread_rank() != 0) return;
  }
#endif
  if (amount != 0) atomic_add(word, amount);
}

/// The same for a word that all threads add to, when each needs the value that it had before its own
/// addition.
VOXHOOD_HD inline std::uint64_t reserve_together(std::uint64_t& word, std::uint64_t amount) {
#ifdef __CUDA_ARCH__
  const cooperative_groups::coalesced_group lanes = cooperative_groups::coalesced_threads();
  const std::uint64_t through_own = cooperative_groups::inclusive_scan(lanes, amount);
  const std::uint32_t last = lanes.num_threads() - 1;
  return lanes.shfl(lanes.thread_rank() == last ? atomic_add(word, through_own) : 0, last) + through_own -
         amount;
#else
  return atomic_add(word, amount);
#endif
}

}  // namespace voxhood::detail
