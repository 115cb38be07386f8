// Collision queries work in voxel space, where voxel (i, j, k) is the unit cube from that point.
#pragma once

#include <cfloat>
#include <cmath>

#include "voxhood/grid_space.hpp"

namespace voxhood::detail {

struct Vec {
  double along[3];

  VOXHOOD_HD static Vec of(const Double3& vector) { return {{vector.x, vector.y, vector.z}}; }
  VOXHOOD_HD static Vec all(double value) { return {{value, value, value}}; }

  /// The vector whose components are value_on(axis).
  template <class ValueOn>
  VOXHOOD_HD static Vec from(ValueOn value_on) {
    return {{value_on(0), value_on(1), value_on(2)}};
  }

  VOXHOOD_HD double operator[](int axis) const { return along[axis]; }
};

VOXHOOD_HD inline Vec operator+(const Vec& a, const Vec& b) {
  return {{a[0] + b[0], a[1] + b[1], a[2] + b[2]}};
}
VOXHOOD_HD inline Vec operator-(const Vec& a, const Vec& b) {
  return {{a[0] - b[0], a[1] - b[1], a[2] - b[2]}};
}
VOXHOOD_HD inline Vec operator*(const Vec& a, double factor) {
  return {{a[0] * factor, a[1] * factor, a[2] * factor}};
}
VOXHOOD_HD inline Vec operator/(const Vec& a, double divisor) {
  return {{a[0] / divisor, a[1] / divisor, a[2] / divisor}};
}
VOXHOOD_HD inline double dot(const Vec& a, const Vec& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
VOXHOOD_HD inline Vec absolute(const Vec& a) { return {{std::fabs(a[0]), std::fabs(a[1]), std::fabs(a[2])}}; }
VOXHOOD_HD inline double largest(const Vec& a) { return larger(a[0], larger(a[1], a[2])); }
VOXHOOD_HD inline double smallest(const Vec& a) { return smaller(a[0], smaller(a[1], a[2])); }

VOXHOOD_HD inline Vec cross(const Vec& a, const Vec& b) {
  return {{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]}};
}

/// False if a component is NaN.
VOXHOOD_HD inline bool is_within(const Vec& a, double limit) {
  return std::fabs(a[0]) <= limit && std::fabs(a[1]) <= limit && std::fabs(a[2]) <= limit;
}

/// Farther away than this, in voxels, a double cannot tell one voxel from the next.
inline constexpr double kFarthest = 0x1p52;

/// A vector split into a unit vector and a length, without overflow. Zero stays zero, and a vector that is
/// not finite gives NaN.
struct Heading {
  Vec unit;
  double length;

  VOXHOOD_HD static Heading of(Vec vector) {
    double squared = dot(vector, vector);
    double scale = 1;
    if (const bool is_moderate = squared >= 1e-200 && squared <= 1e200; !is_moderate) {
      if (is_within(vector, 0)) return {};
      scale = largest(absolute(vector));
      vector = vector / scale;
      squared = dot(vector, vector);
    }
    const double length = std::sqrt(squared);
    return {vector * (1 / length), length * scale};
  }
};

struct Aabb {
  Vec low;
  Vec high;

  [[nodiscard]] VOXHOOD_HD Vec center() const { return (low + high) * 0.5; }
  [[nodiscard]] VOXHOOD_HD Vec half_size() const { return (high - low) * 0.5; }

  [[nodiscard]] VOXHOOD_HD Vec nearest_to(const Vec& point) const {
    return Vec::from([&, this](int axis) { return smaller(larger(point[axis], low[axis]), high[axis]); });
  }

  /// Bit k of the number takes the high end on axis k.
  [[nodiscard]] VOXHOOD_HD Vec corner(int number) const {
    return Vec::from([&, this](int axis) { return (number >> axis & 1) != 0 ? high[axis] : low[axis]; });
  }

  [[nodiscard]] VOXHOOD_HD Aabb widened(double margin) const {
    return {low - Vec::all(margin), high + Vec::all(margin)};
  }

  [[nodiscard]] VOXHOOD_HD Aabb joined(const Aabb& other) const {
    return {Vec::from([&, this](int axis) { return smaller(low[axis], other.low[axis]); }),
            Vec::from([&, this](int axis) { return larger(high[axis], other.high[axis]); })};
  }

  /// The voxel of this box that is nearest to a point. The box's corners must be integers.
  [[nodiscard]] VOXHOOD_HD Int3 voxel_near(const Vec& point) const {
    const Vec within = Aabb{low, high - Vec::all(1)}.nearest_to(point);
    const auto cell = [&](int axis) { return static_cast<std::int32_t>(std::floor(within[axis])); };
    return {cell(0), cell(1), cell(2)};
  }
};

/// A part of a segment, as parameters from 0 to 1.
struct Interval {
  double first;
  double last;

  [[nodiscard]] VOXHOOD_HD bool exist() const { return first <= last; }
};

/// The part of a segment that lies in a box, or within `slack` of it.
VOXHOOD_HD inline Interval interval_within(const Aabb& box, const Vec& from, const Vec& to, double slack) {
  Interval interval{0, 1};
  VOXHOOD_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const double below = box.low[axis] - from[axis] - slack;
    const double above = box.high[axis] - from[axis] + slack;
    const double run = to[axis] - from[axis];
    if (run == 0 && (below > 0 || above < 0)) return {1, 0};
    if (run == 0) continue;
    interval.first = larger(interval.first, smaller(below / run, above / run));
    interval.last = smaller(interval.last, larger(below / run, above / run));
  }
  return interval;
}

VOXHOOD_HD inline Vec corner_of(Int3 voxel) {
  return {{static_cast<double>(voxel.x), static_cast<double>(voxel.y), static_cast<double>(voxel.z)}};
}

/// Rounds as GridSpace::voxel_at does.
VOXHOOD_HD inline Vec to_voxels(const GridSpace& space, const Double3& point) {
  return (Vec::of(point) - Vec::of(space.origin)) / space.voxel_size;
}

VOXHOOD_HD inline Double3 to_world(const GridSpace& space, const Vec& point) {
  const Vec world = Vec::of(space.origin) + point * space.voxel_size;
  return {world[0], world[1], world[2]};
}

VOXHOOD_HD inline Float3 narrowed(const Vec& vector) {
  return {static_cast<float>(vector[0]), static_cast<float>(vector[1]), static_cast<float>(vector[2])};
}

}  // namespace voxhood::detail
