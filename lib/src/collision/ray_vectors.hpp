// Walks a chunk of rays with vector instructions.
#pragma once

#include <cstddef>

#include "collision/ray_steps.hpp"

namespace voxhood::detail {

/// The step must walk in floats, and have no filter.
template <class Step>
using WalkRays = void (*)(const Step& step, std::size_t begin, std::size_t end);

/// Null without vector instructions. It exists for the four kinds of step in ray_steps.hpp.
template <class Step>
WalkRays<Step> vector_walk_rays();

}  // namespace voxhood::detail
