// The neighbours of a brick's voxels, across faces.
#pragma once

#include <cstdint>

#include "voxhood/detail/table/brick.hpp"

namespace voxhood::detail {

/// Calls visit(key, cells) for the voxels that share a face with some of a level-0 brick's, brick by brick.
template <class Visit>
VOXHOOD_HD void for_each_beside(BrickKey key, std::uint64_t cells, Visit visit) {
  constexpr std::uint32_t kLastBrick = kCoordinateLimit / 2 - 1;
  std::uint64_t within = 0;
  const auto along = [&](std::uint32_t BrickKey::* coordinate, int stride, std::uint64_t lowest_layer) {
    const std::uint64_t low = cells & lowest_layer;
    const std::uint64_t high = cells & lowest_layer << 3 * stride;
    within |= (cells ^ high) << stride | (cells ^ low) >> stride;
    BrickKey other = key;
    other.*coordinate = key.*coordinate - 1;
    if (low != 0 && key.*coordinate > 0) visit(other, low << 3 * stride);
    other.*coordinate = key.*coordinate + 1;
    if (high != 0 && key.*coordinate < kLastBrick) visit(other, high >> 3 * stride);
  };
  along(&BrickKey::x, kStride<0>, cells_between<0>(0, 0));
  along(&BrickKey::y, kStride<1>, cells_between<1>(0, 0));
  along(&BrickKey::z, kStride<2>, cells_between<2>(0, 0));
  if (within != 0) visit(key, within);
}

}  // namespace voxhood::detail
