// Componentwise arithmetic for the triangle index.
#pragma once

#include <cmath>

#include "voxhood/detail/triple.hpp"

namespace voxhood::detail::triangles {

using detail::lower_of;
using detail::upper_of;

template <class T>
VOXHOOD_HD T clamped(T value, T low, T high) {
  return lower_of(upper_of(value, low), high);
}

template <class T>
VOXHOOD_HD Triple<T> lower_of(const Triple<T>& a, const Triple<T>& b) {
  return {lower_of(a.x, b.x), lower_of(a.y, b.y), lower_of(a.z, b.z)};
}

template <class T>
VOXHOOD_HD Triple<T> upper_of(const Triple<T>& a, const Triple<T>& b) {
  return {upper_of(a.x, b.x), upper_of(a.y, b.y), upper_of(a.z, b.z)};
}

template <class T>
VOXHOOD_HD Triple<T> scaled(const Triple<T>& a, const Triple<T>& factors) {
  return {a.x * factors.x, a.y * factors.y, a.z * factors.z};
}

template <class T>
VOXHOOD_HD T least(const Triple<T>& a) {
  return lower_of(a.x, lower_of(a.y, a.z));
}

template <class T>
VOXHOOD_HD T greatest(const Triple<T>& a) {
  return upper_of(a.x, upper_of(a.y, a.z));
}

template <class T>
VOXHOOD_HD int axis_of_greatest(const Triple<T>& a) {
  if (a.x == greatest(a)) return 0;
  return a.y >= a.z ? 1 : 2;
}

template <class T>
VOXHOOD_HD bool all_at_most(const Triple<T>& a, const Triple<T>& b) {
  return a.x <= b.x && a.y <= b.y && a.z <= b.z;
}

inline float rounded_up(double value) {
  const float nearest = rounded_to_float(value);
  return nearest < value ? std::nextafter(nearest, HUGE_VALF) : nearest;
}

/// Closed on all sides.
template <class T>
struct Bounds {
  Triple<T> low;
  Triple<T> high;

  VOXHOOD_HD static Bounds around(const Triple<T>& a, const Triple<T>& b) {
    return {lower_of(a, b), upper_of(a, b)};
  }

  VOXHOOD_HD static Bounds around(const Triple<T> (&corners)[3]) {
    return around(corners[0], corners[1]).joined({corners[2], corners[2]});
  }

  [[nodiscard]] VOXHOOD_HD Bounds joined(const Bounds& other) const {
    return {lower_of(low, other.low), upper_of(high, other.high)};
  }

  [[nodiscard]] VOXHOOD_HD Bounds within(const Bounds& other) const {
    return {upper_of(low, other.low), lower_of(high, other.high)};
  }

  [[nodiscard]] VOXHOOD_HD Bounds widened(const Triple<T>& margin) const {
    return {low - margin, high + margin};
  }

  [[nodiscard]] VOXHOOD_HD bool meets(const Bounds& other) const {
    return all_at_most(low, other.high) && all_at_most(other.low, high);
  }

  [[nodiscard]] VOXHOOD_HD bool contains(const Bounds& other) const {
    return all_at_most(low, other.low) && all_at_most(other.high, high);
  }

  [[nodiscard]] VOXHOOD_HD Triple<T> extent() const { return high - low; }

  /// The largest magnitude on each axis.
  [[nodiscard]] VOXHOOD_HD Triple<T> magnitudes() const { return upper_of(low.absolute(), high.absolute()); }
};

}  // namespace voxhood::detail::triangles
