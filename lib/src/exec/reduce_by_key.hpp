// A reduce with one total for each key, which stays fast when most indices have the same key. For portable
// sources.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/exec/atomics.hpp"
#include "voxhood/detail/exec/for_each.hpp"
#include "voxhood/detail/exec/team.hpp"

namespace voxhood::detail {

/// Increments one of many counters, of which a few may be heavily contended. Returns its old value.
VOXHOOD_HD inline std::uint32_t increment_together(std::uint32_t& counter) {
#ifdef __CUDA_ARCH__
  const std::uint32_t peers = __match_any_sync(__activemask(), reinterpret_cast<std::uintptr_t>(&counter));
  const std::uint32_t rank = count_bits(peers & ((1U << gpu::lane_index()) - 1));
  const std::uint32_t first = rank == 0 ? atomic_add(counter, count_bits(peers)) : 0;
  return __shfl_sync(peers, first, static_cast<int>(lowest_bit(peers))) + rank;
#else
  return atomic_add(counter, 1U);
#endif
}

/// Of the lanes that arrive together with one key, the first commits the sum of their totals. Each round
/// halves the lanes of all keys at once (Westphal 2015).
template <class Step, class Total>
VOXHOOD_HD void commit_together(const Step& step, std::uint32_t key, Total total) {
#ifdef __CUDA_ARCH__
  const std::uint32_t active = __activemask();
  const std::uint32_t lane = gpu::lane_index();
  const std::uint32_t peers = __match_any_sync(active, key);
  const std::uint32_t rank = count_bits(peers & ((1U << lane) - 1));
  std::uint32_t later = peers & ~1U << lane;
  for (std::uint32_t round = 0; __any_sync(active, later != 0) != 0; ++round) {
    const Total next = Warp::value_at(later != 0 ? lowest_bit(later) : lane, total, active);
    if (later != 0) total = total + next;
    later &= ~__ballot_sync(active, (rank >> round & 1) != 0);
  }
  if (rank != 0) return;
#endif
  step.commit(key, total);
}

/// Gives each thread a run of consecutive indices, and sums those that follow each other with one key.
template <class Step>
struct KeyedRunStep {
  Step step;
  std::size_t count;
  std::uint32_t run_length;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const {
    return divide_up<std::size_t>(limited(count, step), run_length);
  }

  VOXHOOD_HD void operator()(std::size_t run) const {
    const std::size_t end = smaller(limited(count, step), (run + 1) * run_length);
    decltype(step(0)) total{};
    VOXHOOD_NO_UNROLL
    for (std::size_t index = run * run_length; index < end; ++index) {
      const std::uint32_t key = step.key(index);
      total = total + step(index);
      if (index + 1 < end && step.key(index + 1) == key) continue;
      commit_together(step, key, total);
      total = {};
    }
  }
};

template <class Step>
void reduce_by_key(Cpu /*cpu*/, std::size_t count, const Step& step) {
  const KeyedRunStep<Step> runs{step, count, kStepsPerChunk};
  parallel_for(runs.limit(), 1, runs);
}

#ifdef __CUDACC__
template <class Step>
void reduce_by_key(Gpu on, std::size_t count, const Step& step) {
  constexpr std::uint32_t kRunLength = 4;
  for_each(on, divide_up<std::size_t>(count, kRunLength), KeyedRunStep<Step>{step, count, kRunLength});
}
#endif

/// Enqueues step(index) for each index below `count`. Groups of the results with one step.key(index) are
/// joined by +, and each group's total goes to step.commit(key, total), which any number of threads may call
/// at once.
template <class Step>
void reduce_by_key(const Context& context, std::size_t count, const Step& step) {
  if (count > 0) on_backend(context, [&](auto backend) { detail::reduce_by_key(backend, count, step); });
}

}  // namespace voxhood::detail
