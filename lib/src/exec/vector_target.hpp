// Which vector instructions the CPU's tuned routines use. All give the same bytes as the shared steps.
#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

namespace voxhood::detail {

enum class VectorTarget : std::uint8_t { none, sse4, avx2, avx512, neon };

/// Those that both the build and the processor have: `none` first, and the fastest last.
std::vector<VectorTarget> usable_vector_targets();

/// The fastest, unless a test has stored another.
std::atomic<VectorTarget>& vector_target();

}  // namespace voxhood::detail
