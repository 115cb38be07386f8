#pragma once

#include <cstdint>

#include "voxhood/detail/triple.hpp"

namespace voxhood::detail {

struct HullFace {
  Floats normal;  ///< Of unit length, outwards.
  float offset;   ///< The plane's distance from the hull's centre.
  std::uint8_t corners[3];
};

/// A convex hull in world units. Its corners are relative to its centre, which lies inside it.
struct HullView {
  const Floats* corners = nullptr;
  const HullFace* faces = nullptr;
  std::uint32_t corner_count = 0;
  std::uint32_t face_count = 0;
  Double3 center{};
  Floats half_size{};  ///< Of a box around the centre that holds the hull.
  bool is_on_host = true;

  /// Whether the calling thread can read it.
  [[nodiscard]] VOXHOOD_HD bool is_usable() const {
#ifdef __CUDA_ARCH__
    return corner_count > 0 && !is_on_host;
#else
    return corner_count > 0 && is_on_host;
#endif
  }
};

}  // namespace voxhood::detail
