// Runs a batch of rays on the CPU.
#pragma once

#include <cstddef>

#include "voxhood/detail/exec/on_backend.hpp"
#include "voxhood/detail/exec/parallel_for.hpp"

namespace voxhood::detail {

template <class Step>
void for_each_ray(Cpu /*cpu*/, std::size_t count, const Step& step) {
  parallel_for(count, 1024, step);
}

}  // namespace voxhood::detail
