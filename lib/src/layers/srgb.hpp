// sRGB and linear light. Both ways go through tables, so that every back end rounds alike.
#pragma once

#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

/// Linear light is an integer from 0 to this.
inline constexpr std::uint32_t kFullLight = 65535;

struct SrgbTables {
  std::uint16_t light[256] = {};
  std::uint16_t least_light[256] = {};  ///< The least that rounds to each byte.

  VOXHOOD_HD constexpr SrgbTables() {
    for (int byte = 1; byte < 256; ++byte) {
      // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and std::lround is not constexpr.
      light[byte] = static_cast<std::uint16_t>(decoded(byte) + 0.5);
      least_light[byte] = static_cast<std::uint16_t>(decoded(byte - 0.5) + 1);
    }
  }

 private:
  VOXHOOD_HD static constexpr double decoded(double byte) {
    const double share = byte / 255;
    if (share <= 0.04045) return share / 12.92 * kFullLight;
    // The power 2.4 is the square times the square's fifth root, which Newton's method finds.
    const double base = (share + 0.055) / 1.055;
    const double square = base * base;
    double root = 1;
    for (int step = 0; step < 12; ++step) root = (4 * root + square / (root * root * root * root)) / 5;
    return square * root * kFullLight;
  }
};

// If the function's own copy called the constructor, nvcc 13.0 would fill it with zeros, and 12.4 would
// refuse it.
inline constexpr SrgbTables kSrgbTables;

VOXHOOD_HD inline const SrgbTables& srgb_tables() {
  static constexpr SrgbTables kTables = kSrgbTables;
  return kTables;
}

VOXHOOD_HD inline std::uint32_t light_of(std::uint8_t srgb) { return srgb_tables().light[srgb]; }

VOXHOOD_HD inline std::uint8_t srgb_of(std::uint32_t light) {
  std::uint32_t byte = 0;
  VOXHOOD_UNROLL
  for (std::uint32_t step = 128; step > 0; step /= 2) {
    if (srgb_tables().least_light[byte + step] <= light) byte += step;
  }
  return static_cast<std::uint8_t>(byte);
}

}  // namespace voxhood::detail
