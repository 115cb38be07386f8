#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include "io/loose_colors.hpp"
#include "io/parsers.hpp"
#include "io/text.hpp"

namespace voxhood::detail {

inline bool is_finite_point(const Double3& point) {
  return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

/// Counts the points and colours that are left out because they are not finite. Scanners write NaN for a ray
/// that hit nothing.
class Omissions {
 public:
  /// Whether a cloud keeps the point.
  bool keeps(const Double3& point) {
    if (is_finite_point(point)) return true;
    ++points_;
    return false;
  }

  /// Takes up to four parts. Gives kNoColor unless all are finite.
  LooseColor color(std::span<const double> parts) {
    LooseColor color = kNoColor;
    if (std::ranges::all_of(parts, [](double part) { return std::isfinite(part); })) {
      std::ranges::transform(parts, color.begin(), loose);
    } else {
      skip_color();
    }
    return color;
  }

  void skip_color() { ++colors_; }

  /// Throws if the file is left without a point.
  void report(std::size_t kept_points, const io::ReadSettings& settings) const {
    if (kept_points == 0) {
      throw Error(points_ == 0 ? "it has no vertices" : "it has no vertices that are finite numbers");
    }
    if (points_ > 0) warn(settings, "skipped " + counted(points_, "point") + " whose position is not finite");
    if (colors_ > 0) {
      warn(settings, "skipped " + counted(colors_, "colour") + " whose value is not finite; white stands in");
    }
  }

 private:
  std::size_t points_ = 0;
  std::size_t colors_ = 0;
};

}  // namespace voxhood::detail
