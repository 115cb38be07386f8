// Spheres and capsules in voxel space. They and TurnedBox have the same members:
//   is_valid()                 whether it can meet anything
//   bounds(), contains(point), moved(offset)
//   middle(), extent_along(n)  its centre, and its extent from there in a direction
//   gap_to(box)                how far it is from a box
//   separation_from(box)       the same, but with the whole depth of a penetration
//   corner(number)             one of kCorners points, whose hull it surrounds by corner_radius()
//   inner_radius()             of the largest ball around its centre
//   shrunk(), skin_along(n)    it without its skin, and how thick that is in a direction
//   skin_towards(n)            how far shrunk() can move in a direction and stay within it
//   point_shared_with(box)     a point of a box that it meets
#pragma once

#include <cstdint>

#include "voxhood/detail/collision/vec.hpp"

namespace voxhood::detail {

/// How deep a swept shape may lie, in voxels.
inline constexpr double kSkin = 1.0 / 256;

/// The distance is positive exactly if the two are apart, and then at most the true one. It is convex in the
/// shape's position, and the normal, from the box to the shape, is its gradient.
struct Gap {
  double distance;
  Vec normal;
};

struct PointCore {
  static constexpr std::uint32_t kMaxContactsInPlane = 1;
  static constexpr int kCorners = 1;

  Vec center;

  [[nodiscard]] VOXHOOD_HD bool is_valid() const { return is_within(center, kFarthest); }
  [[nodiscard]] VOXHOOD_HD Aabb bounds() const { return {center, center}; }
  [[nodiscard]] VOXHOOD_HD static Vec half_run() { return {}; }
  [[nodiscard]] VOXHOOD_HD PointCore moved(const Vec& offset) const { return {center + offset}; }
  [[nodiscard]] VOXHOOD_HD Vec nearest_to(const Aabb& /*box*/) const { return center; }
};

/// The point of a segment that is nearest to a box. The squared distance's slope along the segment rises, and
/// is linear between the planes of the box's faces.
template <class Vector, class Bounds>
VOXHOOD_HD Vector nearest_on_segment(const Vector& start, const Vector& end, const Bounds& box) {
  using Real = decltype(dot(start, end));
  const Vector run = end - start;
  const auto slope_at = [&](Real share) {
    const Vector point = start + run * share;
    return dot(run, point - box.nearest_to(point));
  };
  Real shares[2] = {0, 1};
  Real slopes[2] = {slope_at(0), slope_at(1)};
  if (slopes[0] >= 0) return start;
  if (slopes[1] <= 0) return end;
  VOXHOOD_UNROLL
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    if (run[axis] == 0) continue;
    const Real share = ((face % 2 == 0 ? box.low[axis] : box.high[axis]) - start[axis]) / run[axis];
    if (share <= shares[0] || share >= shares[1]) continue;
    const Real slope = slope_at(share);
    (slope < 0 ? shares[0] : shares[1]) = share;
    (slope < 0 ? slopes[0] : slopes[1]) = slope;
  }
  return start + run * (shares[0] + (shares[1] - shares[0]) * slopes[0] / (slopes[0] - slopes[1]));
}

struct SegmentCore {
  static constexpr std::uint32_t kMaxContactsInPlane = 2;
  static constexpr int kCorners = 2;

  Vec start;
  Vec end;

  [[nodiscard]] VOXHOOD_HD bool is_valid() const {
    return is_within(start, kFarthest) && is_within(end, kFarthest);
  }
  [[nodiscard]] VOXHOOD_HD Aabb bounds() const { return Aabb{start, start}.joined({end, end}); }
  [[nodiscard]] VOXHOOD_HD Vec corner(int number) const { return number == 0 ? start : end; }
  [[nodiscard]] VOXHOOD_HD Vec half_run() const { return (end - start) * 0.5; }
  [[nodiscard]] VOXHOOD_HD SegmentCore moved(const Vec& offset) const {
    return {start + offset, end + offset};
  }

  [[nodiscard]] VOXHOOD_HD Vec nearest_to(const Aabb& box) const {
    return nearest_on_segment(start, end, box);
  }
};

/// All points within a radius of a core.
template <class Core>
struct Round {
  static constexpr std::uint32_t kMaxContactsInPlane = Core::kMaxContactsInPlane;
  static constexpr int kCorners = Core::kCorners;

  Core core;
  double radius;

  [[nodiscard]] VOXHOOD_HD bool is_valid() const { return core.is_valid() && radius >= 0; }
  [[nodiscard]] VOXHOOD_HD Round moved(const Vec& offset) const { return {core.moved(offset), radius}; }
  [[nodiscard]] VOXHOOD_HD Vec middle() const { return core.bounds().center(); }
  [[nodiscard]] VOXHOOD_HD Vec corner(int number) const { return core.corner(number); }
  [[nodiscard]] VOXHOOD_HD double corner_radius() const { return radius; }
  [[nodiscard]] VOXHOOD_HD double inner_radius() const { return radius; }
  [[nodiscard]] VOXHOOD_HD double extent_along(const Vec& normal) const {
    return std::fabs(dot(core.half_run(), normal)) + radius;
  }
  [[nodiscard]] VOXHOOD_HD Round shrunk() const { return {core, larger(radius - kSkin, kSkin)}; }
  [[nodiscard]] VOXHOOD_HD double skin_along(const Vec& /*normal*/) const { return kSkin; }
  [[nodiscard]] VOXHOOD_HD Vec skin_towards(const Vec& direction) const { return direction * kSkin; }
  [[nodiscard]] VOXHOOD_HD bool contains(const Vec& point) const {
    return gap_to({point, point}).distance <= 0;
  }
  [[nodiscard]] VOXHOOD_HD Vec point_shared_with(const Aabb& box) const {
    return box.nearest_to(core.nearest_to(box));
  }

  [[nodiscard]] VOXHOOD_HD Aabb bounds() const { return core.bounds().widened(radius); }

  /// The normal is zero if the core meets the box.
  [[nodiscard]] VOXHOOD_HD Gap gap_to(const Aabb& box) const {
    const Vec nearest = core.nearest_to(box);
    const Vec away = nearest - box.nearest_to(nearest);
    const double length = std::sqrt(dot(away, away));
    return {length - radius, length > 0 ? away * (1 / length) : away};
  }

  [[nodiscard]] VOXHOOD_HD Gap separation_from(const Aabb& box) const {
    const Gap apart = gap_to(box);
    // Rounding can leave a little distance to a core that passes through the box.
    if (apart.distance + radius > 1e-3) return apart;
    Gap widest{-DBL_MAX, {}};
    const auto try_axis = [&, this](const Vec& axis) {
      const double offset = dot(axis, middle() - box.center());
      const double distance =
          std::fabs(offset) - dot(absolute(axis), box.half_size()) - std::fabs(dot(core.half_run(), axis));
      if (distance > widest.distance) widest = {distance, axis * std::copysign(1.0, offset)};
    };
    for (int fixed = 0; fixed < 3; ++fixed) {
      const Vec unit = Vec::from([&](int axis) { return axis == fixed ? 1.0 : 0.0; });
      try_axis(unit);
      if (const Heading across = Heading::of(cross(unit, core.half_run())); across.length > 0) {
        try_axis(across.unit);
      }
    }
    const bool is_apart = widest.distance > 0 && !is_within(apart.normal, 0);
    return is_apart ? apart : Gap{smaller(widest.distance - radius, apart.distance), widest.normal};
  }
};

}  // namespace voxhood::detail
