#pragma once

#include <cstdint>

namespace voxhood::detail {

/// What the patches in one voxel add up to. Integers make the order of the additions irrelevant. They hold
/// two million patches of a whole square voxel.
struct ColorSum {
  std::uint64_t red;  ///< These three are light times weight.
  std::uint64_t green;
  std::uint64_t blue;
  std::uint64_t weight;        ///< Area times opacity.
  std::uint64_t transparency;  ///< Area times what the opacity lacks. Most patches need not add to it.
};

}  // namespace voxhood::detail
