// A box in voxel space; see round_shapes.hpp for what its members do.
#pragma once

#include "voxhood/detail/collision/round_shapes.hpp"

namespace voxhood::detail {

struct TurnedBox {
  static constexpr std::uint32_t kMaxContactsInPlane = 4;
  static constexpr int kCorners = 8;

  Vec center;
  Vec half_size;
  Vec axes[3];

  [[nodiscard]] VOXHOOD_HD bool is_valid() const {
    return is_within(center, kFarthest) && smallest(half_size) >= 0;
  }
  [[nodiscard]] VOXHOOD_HD TurnedBox moved(const Vec& offset) const {
    return {center + offset, half_size, {axes[0], axes[1], axes[2]}};
  }

  [[nodiscard]] VOXHOOD_HD Vec middle() const { return center; }
  [[nodiscard]] VOXHOOD_HD Vec corner(int number) const {
    return in_world(Aabb{half_size * -1, half_size}.corner(number));
  }
  [[nodiscard]] VOXHOOD_HD static double corner_radius() { return 0; }
  [[nodiscard]] VOXHOOD_HD double inner_radius() const { return smallest(half_size); }
  [[nodiscard]] VOXHOOD_HD double extent_along(const Vec& normal) const {
    return dot(absolute(in_own_axes(normal)), half_size);
  }

  [[nodiscard]] VOXHOOD_HD TurnedBox shrunk() const {
    return {center,
            Vec::from([&](int axis) { return larger(half_size[axis] - kSkin, kSkin); }),
            {axes[0], axes[1], axes[2]}};
  }

  [[nodiscard]] VOXHOOD_HD double skin_along(const Vec& normal) const {
    return dot(absolute(in_own_axes(normal)), Vec::all(kSkin));
  }

  /// Towards a corner, but not along the axes that are nearly at right angles to the direction.
  [[nodiscard]] VOXHOOD_HD Vec skin_towards(const Vec& direction) const {
    const Vec own = Aabb{Vec::all(-kSkin), Vec::all(kSkin)}.nearest_to(in_own_axes(direction));
    return axes[0] * own[0] + axes[1] * own[1] + axes[2] * own[2];
  }

  [[nodiscard]] VOXHOOD_HD bool contains(const Vec& point) const {
    return largest(absolute(in_own_axes(point - center)) - half_size) <= 0;
  }

  [[nodiscard]] VOXHOOD_HD Aabb bounds() const {
    const Vec extent = absolute(axes[0]) * half_size[0] + absolute(axes[1]) * half_size[1] +
                       absolute(axes[2]) * half_size[2];
    return {center - extent, center + extent};
  }

  [[nodiscard]] VOXHOOD_HD Interval interval_of(const Vec& from, const Vec& to, double slack) const {
    return interval_within({half_size * -1, half_size}, in_own_axes(from - center), in_own_axes(to - center),
                           slack);
  }

  [[nodiscard]] VOXHOOD_HD double gap_along(const Aabb& box, const Vec& normal) const {
    return dot(normal, center - box.center()) - dot(absolute(normal), box.half_size()) - extent_along(normal);
  }

  [[nodiscard]] VOXHOOD_HD Gap gap_to(const Aabb& box) const {
    return widest_gap(box, [](const Vec& /*normal*/) { return true; });
  }

  [[nodiscard]] VOXHOOD_HD Gap separation_from(const Aabb& box) const { return gap_to(box); }

  /// The widest gap along the 15 separating axes of two boxes, counting only normals that `is_allowed`
  /// accepts.
  template <class IsAllowed>
  [[nodiscard]] VOXHOOD_HD Gap widest_gap(const Aabb& box, IsAllowed is_allowed) const {
    Gap widest{-DBL_MAX, {}};
    const auto try_axis = [&, this](const Vec& axis) {
      const Vec normal = axis * std::copysign(1.0, dot(axis, center - box.center()));
      const double distance = gap_along(box, normal);
      if (distance > widest.distance && is_allowed(normal)) widest = {distance, normal};
    };
    VOXHOOD_UNROLL
    for (int fixed = 0; fixed < 3; ++fixed) {
      const Vec unit = Vec::from([&](int axis) { return axis == fixed ? 1.0 : 0.0; });
      try_axis(unit);
      try_axis(axes[fixed]);
      VOXHOOD_UNROLL
      for (const Vec& own : axes) {
        // Nearly parallel edges give no axis that the faces do not.
        const Vec across = cross(unit, own);
        if (const double squared = dot(across, across); squared > 1e-18) {
          try_axis(across * (1 / std::sqrt(squared)));
        }
      }
    }
    return widest;
  }

  /// The mean of the pieces of each box's edges that lie within the other.
  [[nodiscard]] VOXHOOD_HD Vec point_shared_with(const Aabb& box) const {
    constexpr double kSlack = 1e-5;
    Vec sum{};
    double pieces = 0;
    const auto add_piece = [&](const Vec& from, const Vec& to, Interval piece) {
      if (!piece.exist()) return;
      sum = sum + from + (to - from) * ((piece.first + piece.last) / 2);
      ++pieces;
    };
    for (int first = 0; first < 8; ++first) {
      for (int step = 1; step < 8; step *= 2) {
        if ((first & step) != 0) continue;
        const Vec from = corner(first);
        const Vec to = corner(first + step);
        add_piece(from, to, interval_within(box, from, to, kSlack));
        const Vec start = box.corner(first);
        const Vec end = box.corner(first + step);
        add_piece(start, end, interval_of(start, end, kSlack));
      }
    }
    return box.nearest_to(pieces > 0 ? sum / pieces : center);
  }

 private:
  [[nodiscard]] VOXHOOD_HD Vec in_own_axes(const Vec& vector) const {
    return {{dot(vector, axes[0]), dot(vector, axes[1]), dot(vector, axes[2])}};
  }
  [[nodiscard]] VOXHOOD_HD Vec in_world(const Vec& own) const {
    return center + axes[0] * own[0] + axes[1] * own[1] + axes[2] * own[2];
  }
};

}  // namespace voxhood::detail
