// How the CPU back end spreads work over its threads.
#pragma once

#include <cstddef>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// Calls body(begin, end) for consecutive chunks of the indices below `count`, on OpenMP's threads if the
/// caller is compiled with them. A single chunk wakes no other thread.
template <class Body>
void parallel_chunks(std::size_t count, std::size_t chunk, const Body& body) {
  // MSVC's OpenMP takes only signed indices.
  const auto chunks = static_cast<std::ptrdiff_t>(divide_up(count, chunk));
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) if (chunks > 1)
#endif
  for (std::ptrdiff_t next = 0; next < chunks; ++next) {
    const std::size_t begin = static_cast<std::size_t>(next) * chunk;
    body(begin, smaller(begin + chunk, count));
  }
}

/// The same with body(index) for each index.
template <class Body>
void parallel_for(std::size_t count, std::size_t chunk, const Body& body) {
  parallel_chunks(count, chunk, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) body(index);
  });
}

}  // namespace voxhood::detail
