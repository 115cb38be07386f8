// A GPU hides the latency of memory behind other threads. A CPU has to be told what comes next.
#pragma once

#include <cstddef>

namespace voxhood::detail {

/// On the CPU, `reduce` and `run_stage` call such a step's prefetch_for(index) some steps before that index.
template <class Step>
concept Prefetches = requires(const Step& step) { step.prefetch_for(0U); };

inline constexpr std::size_t kPrefetchDistance = 12;

}  // namespace voxhood::detail
