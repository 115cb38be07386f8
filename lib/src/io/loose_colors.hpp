// Colours that run to 1 in some files, and to 255 or 65535 in others.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "voxhood/attributes.hpp"

namespace voxhood::detail {

/// Red, green, blue and alpha. One that is missing is NaN, and counts as full.
using LooseColor = std::array<float, 4>;
inline constexpr LooseColor kNoColor{NAN, NAN, NAN, NAN};

inline float loose(double value) { return static_cast<float>(std::clamp(value, 0.0, 65535.0)); }

inline std::uint8_t byte_of_share(double share) {
  return share < 1 ? static_cast<std::uint8_t>(std::lround(std::max(share, 0.0) * 255)) : 255;
}

/// The largest value tells the scale, which is `least_scale` or more. Alpha has a scale of its own.
inline std::vector<Color> scaled(std::span<const LooseColor> colors, double least_scale = 1) {
  std::array scales{least_scale, least_scale};
  for (const LooseColor& color : colors) {
    for (std::size_t part = 0; part < color.size(); ++part) {
      // Rounding and lighting take some files a little past 1.
      if (color[part] >= 2) {
        scales[part / 3] = std::max(scales[part / 3], color[part] < 256 ? 255.0 : 65535.0);
      }
    }
  }
  std::vector<Color> result;
  result.reserve(colors.size());
  for (const LooseColor& color : colors) {
    const auto byte = [&](std::size_t part) { return byte_of_share(color[part] / scales[part / 3]); };
    result.push_back({byte(0), byte(1), byte(2), byte(3)});
  }
  return result;
}

/// The colours of vertices or faces, of which only some may have one.
struct LooseColors {
  std::vector<LooseColor> values;  ///< Up to the last that has one.
  double least_scale = 1;

  /// The index must be past those that were set before.
  void set(std::size_t index, const LooseColor& color) {
    if (values.size() < index) values.resize(index, kNoColor);
    values.push_back(color);
  }

  /// So many colours, or none if none was set.
  std::vector<Color> finished(std::size_t count) {
    if (!values.empty()) values.resize(count, kNoColor);
    return scaled(values, least_scale);
  }
};

inline constexpr Color kWhite{255, 255, 255, 255};

}  // namespace voxhood::detail
