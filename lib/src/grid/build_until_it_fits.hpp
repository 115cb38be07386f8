#pragma once

#include <algorithm>

#include "voxhood/grid.hpp"

namespace voxhood::detail {

/// The blocking form of a build. Throws on any failure that growing cannot cure.
template <class Enqueue>
void build_until_it_fits(Grid& grid, Stream stream, Enqueue enqueue,
                         std::uint32_t max_capacity = kMaxCapacity) {
  const Context context = context_of(grid, stream);
  context.wait_to("make a blocking build (use build_async)");
  while (true) {
    enqueue();
    const BuildStatus status = grid.status(stream);
    const bool must_grow = status.overflowed || (status.lacks_shared_ids && grid.capacity() < max_capacity);
    if (status.ok() && !must_grow) return;
    if (!must_grow || status.too_large) throw Error(status.message());
    // Geometric growth bounds the retries, and spares a swelling mesh a retry in every frame.
    const std::uint32_t grown = std::min(grid.capacity() + grid.capacity() / 4, max_capacity);
    grid.reserve(std::max(status.needed_capacity, grown), stream);
  }
}

}  // namespace voxhood::detail
