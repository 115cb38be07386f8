// A small convex polygon in a plane.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/exec/portable.hpp"

namespace voxhood::detail {

struct Point2 {
  float x;
  float y;

  VOXHOOD_HD friend Point2 operator+(Point2 a, Point2 b) { return {a.x + b.x, a.y + b.y}; }
  VOXHOOD_HD friend Point2 operator-(Point2 a, Point2 b) { return {a.x - b.x, a.y - b.y}; }
  VOXHOOD_HD friend Point2 operator*(Point2 a, float factor) { return {a.x * factor, a.y * factor}; }
  VOXHOOD_HD friend float cross(Point2 a, Point2 b) { return a.x * b.y - a.y * b.x; }
};

/// The function slope . point + offset.
struct LinearForm {
  Point2 slope;
  float offset;

  [[nodiscard]] VOXHOOD_HD float along(Point2 step) const { return slope.x * step.x + slope.y * step.y; }
  [[nodiscard]] VOXHOOD_HD float at(Point2 point) const { return along(point) + offset; }

  /// The same function, seen from another origin.
  [[nodiscard]] VOXHOOD_HD LinearForm from(Point2 origin) const { return {slope, at(origin)}; }

  [[nodiscard]] VOXHOOD_HD float least_in_unit_square() const {
    return offset + smaller(slope.x, 0.0F) + smaller(slope.y, 0.0F);
  }
};

struct Polygon {
  /// A square that six lines have cut.
  static constexpr std::uint32_t kMaxCorners = 10;

  Point2 corners[kMaxCorners];
  std::uint32_t count = 0;

  VOXHOOD_HD void set_rectangle(Point2 low, Point2 high) {
    corners[0] = low;
    corners[1] = {high.x, low.y};
    corners[2] = high;
    corners[3] = {low.x, high.y};
    count = 4;
  }

  /// Keeps the part where the form is not negative (Sutherland and Hodgman, 1974).
  VOXHOOD_HD void clip(const LinearForm& form) {
    if (count == 0) return;
    const std::uint32_t old_count = count;
    const Point2 first = corners[0];
    Point2 from = first;
    Point2 to = old_count > 1 ? corners[1] : first;
    count = 0;
    // It works in place. Writing runs at most one corner ahead, so reading stays two ahead.
    for (std::uint32_t edge = 0; edge < old_count; ++edge) {
      const Point2 after = edge + 2 < old_count ? corners[edge + 2] : first;
      const std::uint32_t end = smaller(edge + 3, kMaxCorners);
      const float start_value = form.at(from);
      const float end_value = form.at(to);
      if (start_value >= 0 && count < end) corners[count++] = from;
      if ((start_value >= 0) != (end_value >= 0) && count < end) {
        corners[count++] = from + (to - from) * (start_value / (start_value - end_value));
      }
      from = to;
      to = after;
    }
  }

  struct Measures {
    float area;  ///< Positive if the corners run anticlockwise.
    Point2 centroid;
  };

  [[nodiscard]] VOXHOOD_HD Measures measures() const {
    float doubled_area = 0;
    Point2 moment{};
    VOXHOOD_NO_UNROLL
    for (std::uint32_t corner = 2; corner < count; ++corner) {
      const Point2 a = corners[corner - 1] - corners[0];
      const Point2 b = corners[corner] - corners[0];
      doubled_area += cross(a, b);
      moment = moment + (a + b) * cross(a, b);
    }
    if (doubled_area == 0) return {};
    return {doubled_area / 2, corners[0] + moment * (1 / (3 * doubled_area))};
  }

  /// Signed as Measures::area. Bit 0 of the index takes the side of greater x, and bit 1 that of greater y.
  struct Quadrants {
    float areas[4];
  };

  /// Integrates x dy and max(x, 0) dy along the outline, and along its part above the point.
  [[nodiscard]] VOXHOOD_HD Quadrants quadrants_around(Point2 point) const {
    const auto doubled_means = [](float from, float to) {
      const float high = upper_of(from, to);
      const float low = lower_of(from, to);
      if (low < 0 && high > 0) return Point2{from + to, high * high / (high - low)};
      return Point2{from + to, upper_of(from + to, 0.0F)};
    };
    Point2 whole{};
    Point2 above{};
    Point2 from = corners[count - 1] - point;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t corner = 0; corner < count; ++corner) {
      const Point2 to = corners[corner] - point;
      const bool crosses = (from.y < 0) != (to.y < 0);
      const float crossing = from.x + (to.x - from.x) * (crosses ? from.y / (from.y - to.y) : 0);
      whole = whole + doubled_means(from.x, to.x) * (to.y - from.y);
      above = above + doubled_means(from.y < 0 ? crossing : from.x, to.y < 0 ? crossing : to.x) *
                          (upper_of(to.y, 0.0F) - upper_of(from.y, 0.0F));
      from = to;
    }
    const Point2 below = whole - above;
    return {{(below.x - below.y) / 2, below.y / 2, (above.x - above.y) / 2, above.y / 2}};
  }
};

}  // namespace voxhood::detail
