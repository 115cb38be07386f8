// The CPU back end's jobs. Each spreads its elements over OpenMP's threads and returns when it is done.
#pragma once

#include "backend/executor.hpp"

namespace voxhood::detail::cpu {

/// Fewer elements than this are done before the other threads wake.
inline constexpr std::size_t kParallelFrom = 4096;

void prepare(const BuildJob& job);
void rasterize(const AnyPass& pass);
void pack(const BuildJob& job);
void contains(const ContainsJob& job);
void gather(const GatherJob& job);

}  // namespace voxhood::detail::cpu
