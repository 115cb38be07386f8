// The baselines have 32-bit keys, as in their papers. These functions turn a cell's coordinates into a key.
#pragma once

#include <cstdint>

#include "voxhood/vector.hpp"

namespace voxhood::baselines {

/// On each axis, a cell's coordinate lies in [0, kCellLimit).
inline constexpr Int3 kCellLimit{2048, 2048, 1024};

VOXHOOD_HD constexpr std::uint32_t packed_key(Int3 cell) {
  return static_cast<std::uint32_t>(cell.x) | static_cast<std::uint32_t>(cell.y) << 11 |
         static_cast<std::uint32_t>(cell.z) << 22;
}

VOXHOOD_HD constexpr Int3 packed_cell(std::uint32_t key) {
  return {static_cast<std::int32_t>(key & 2047), static_cast<std::int32_t>(key >> 11 & 2047),
          static_cast<std::int32_t>(key >> 22)};
}

/// Interleaves the bits, with x lowest.
VOXHOOD_HD constexpr std::uint32_t morton_key(Int3 cell) {
  const auto spread = [](std::int32_t coordinate) {
    auto bits = static_cast<std::uint32_t>(coordinate);
    bits = (bits | bits << 16) & 0x070000ffU;
    bits = (bits | bits << 8) & 0x0700f00fU;
    bits = (bits | bits << 4) & 0x430c30c3U;
    return (bits | bits << 2) & 0x49249249U;
  };
  return spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2;
}

}  // namespace voxhood::baselines
