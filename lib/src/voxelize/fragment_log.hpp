// The cells that each triangle has in each brick, as a GPU's surface pass found them. The paint pass can then
// do without the tests. Each block of the launch has an equal segment.
#pragma once

#include <cstddef>
#include <cstdint>

#include "voxhood/detail/table/brick.hpp"

namespace voxhood::detail {

struct FragmentLog {
  static constexpr std::uint32_t kMaxSegments = 2048;

  std::uint32_t capacity = 0;  ///< Zero if there is no log.
  BrickSlot* bricks = nullptr;
  std::uint32_t* numbers = nullptr;  ///< As in FootprintOrigin.

  /// For each segment. A block whose fragments did not fit makes its tests again.
  std::uint32_t* counts = nullptr;

  [[nodiscard]] VOXHOOD_HD std::uint32_t segment_length(std::uint32_t segments) const {
    return capacity / segments;
  }

  /// Enough for an ordinary mesh, or zero if that would take too much memory.
  static constexpr std::uint32_t capacity_for(std::uint32_t bricks, std::uint32_t triangles) {
    constexpr std::size_t kMostFragments = std::size_t{1} << 22;
    const std::size_t wanted = 3 * (std::size_t{bricks} + triangles);
    return wanted <= kMostFragments ? static_cast<std::uint32_t>(wanted) : 0;
  }
};

}  // namespace voxhood::detail
