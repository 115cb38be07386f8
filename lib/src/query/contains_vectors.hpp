// Answers a chunk of lookups with vector instructions.
#pragma once

#include <cstddef>

#include "query/coarse_mask.hpp"
#include "query/contains_job.hpp"

namespace voxhood::detail {

using ContainsRange = void (*)(const ContainsJob& job, const CoarseMask& coarse_mask, std::size_t begin,
                               std::size_t end);

/// Null without vector instructions.
ContainsRange vector_contains_range();

}  // namespace voxhood::detail
