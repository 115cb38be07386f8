// Runs a batch of rays on the CPU.
#pragma once

#include <cstddef>

#include "collision/ray_vectors.hpp"
#include "voxhood/detail/exec/on_backend.hpp"
#include "voxhood/detail/exec/parallel_for.hpp"

namespace voxhood::detail {

template <class Step>
void for_each_ray(Cpu /*cpu*/, std::size_t count, const Step& step) {
  constexpr std::size_t kFewestForLanes = 16;
  const WalkRays<Step> walk_rays = vector_walk_rays<Step>();
  if (walk_rays != nullptr && count >= kFewestForLanes && step.filter.passes_all() &&
      step.can_walk_in_floats()) {
    parallel_chunks(count, 2048, [&](std::size_t begin, std::size_t end) { walk_rays(step, begin, end); });
  } else {
    parallel_for(count, 1024, step);
  }
}

}  // namespace voxhood::detail
