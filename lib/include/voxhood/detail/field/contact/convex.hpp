// All convex shapes but the ball. They are one type, so that each query is compiled once.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/field/contact/hull_view.hpp"
#include "voxhood/detail/field/contact/near_field.hpp"

namespace voxhood::detail::smooth {

/// Three unit vectors at right angles.
struct Axes {
  Floats x{1, 0, 0};
  Floats y{0, 1, 0};
  Floats z{0, 0, 1};

  [[nodiscard]] VOXHOOD_HD Floats into(const Floats& outer) const {
    return {dot(x, outer), dot(y, outer), dot(z, outer)};
  }
  [[nodiscard]] VOXHOOD_HD Floats out_of(const Floats& inner) const {
    return x * inner.x + y * inner.y + z * inner.z;
  }

  /// Half the size of the bounds of a box with these axes.
  [[nodiscard]] VOXHOOD_HD Floats extent_of(const Floats& half_size) const {
    return x.absolute() * half_size.x + y.absolute() * half_size.y + z.absolute() * half_size.z;
  }

  /// An axis, laid into the plane of a normal. The weights keep the choice from changing at round angles.
  [[nodiscard]] VOXHOOD_HD Floats tangent_to(const Floats& normal) const {
    const Floats shares = into(normal).absolute();
    const bool faces_y = 1.13F * shares.y > larger(shares.x, 1.06F * shares.z);
    const bool faces_x = !faces_y && shares.x > 1.06F * shares.z;
    const Floats along = faces_x ? y : x;
    return direction_of(along - normal * dot(along, normal));
  }
};

/// The way to a point from the nearest point of a segment.
VOXHOOD_HD inline Floats way_from_segment(const Floats& from, const Floats& to, const Floats& point) {
  const Floats edge = to - from;
  const Floats away = point - from;
  return away - edge * smaller(larger(dot(away, edge) / larger(dot(edge, edge), 1e-30F), 0.0F), 1.0F);
}

/// The same for a triangle, which may have no area.
VOXHOOD_HD inline Floats way_from_triangle(const Floats& a, const Floats& b, const Floats& c,
                                           const Floats& point) {
  const Floats normal = cross(b - a, c - a).unit();
  const auto is_within = [&](const Floats& from, const Floats& to) {
    return dot(cross(to - from, point - from), normal) > 0;
  };
  if (is_within(a, b) && is_within(b, c) && is_within(c, a)) return normal * dot(point - a, normal);
  const auto shorter = [](const Floats& one, const Floats& other) {
    return dot(other, other) < dot(one, one) ? other : one;
  };
  return shorter(shorter(way_from_segment(a, b, point), way_from_segment(b, c, point)),
                 way_from_segment(c, a, point));
}

/// See Ball for what the members mean.
struct Convex {
  enum class Kind : std::uint8_t { box, capsule, cylinder, hull, triangle };

  Floats center;
  float radius;
  Kind kind;
  Floats half_size;  ///< Of a box with the axes that holds the core. A capsule and a cylinder lie along y.

  /// A triangle's axes are the field's, and this holds its corners instead.
  Axes axes;

  const Floats* hull_corners = nullptr;
  const HullFace* hull_faces = nullptr;
  std::uint32_t hull_corner_count = 0;
  std::uint32_t hull_face_count = 0;
  float hull_scale = 0;  ///< Voxels for each of the hull's units.

  [[nodiscard]] VOXHOOD_HD Floats extent() const {
    return (kind == Kind::triangle ? half_size : axes.extent_of(half_size)) + Floats::all(radius);
  }

  [[nodiscard]] VOXHOOD_HD Floats tangent_to(const Floats& normal) const {
    return (kind == Kind::triangle ? Axes{} : axes).tangent_to(normal);
  }

  [[nodiscard]] VOXHOOD_HD Gap gap(const Floats& point, float limit = HUGE_VALF) const {
    if (kind == Kind::triangle) return rounded(way_from_triangle(axes.x, axes.y, axes.z, point - center));
    const Floats local = axes.into(point - center);
    Gap found{};
    if (kind == Kind::hull) {
      found = gap_to_hull(local, limit);
    } else {
      found = kind == Kind::cylinder ? gap_to_cylinder(local) : gap_to_box(local);
    }
    found.normal = axes.out_of(found.normal);
    return found;
  }

  [[nodiscard]] VOXHOOD_HD std::uint32_t corner_count() const {
    if (kind == Kind::hull) return hull_corner_count;
    if (kind == Kind::triangle) return 3;
    return kind == Kind::capsule ? 2 : 8;
  }

  [[nodiscard]] VOXHOOD_HD Floats corner(std::uint32_t number, const Floats& up) const {
    if (kind == Kind::triangle) return center + axes.out_of(Floats::of(unit_along(static_cast<int>(number))));
    if (kind == Kind::hull) return center + axes.out_of(hull_corners[number] * hull_scale);
    const auto side = [&](std::uint32_t bit) { return (number & bit) != 0 ? 1.0F : -1.0F; };
    Floats local{side(2) * half_size.x, side(1) * half_size.y, side(4) * half_size.z};
    if (kind == Kind::cylinder) {
      // Four to a rim, from its lowest point on. Upright, that point would be noise.
      const Floats own_up = axes.into(up);
      const Floats lean{own_up.x, 0, own_up.z};
      const Floats first = dot(lean, lean) > kUpright * kUpright ? lean.unit() : Floats{1, 0, 0};
      const Floats spoke = (number & 4) != 0 ? Floats{-first.z, 0, first.x} : first;
      local = spoke * local.x + Floats{0, local.y, 0};
    }
    return center + axes.out_of(local);
  }

 private:
  static constexpr float kUpright = 0.02F;

  [[nodiscard]] VOXHOOD_HD Gap rounded(const Floats& from_core) const {
    const float length = from_core.length();
    return {length - radius, direction_of(from_core, length), radius};
  }

  [[nodiscard]] VOXHOOD_HD Gap gap_to_box(const Floats& point) const {
    const Floats past = point.absolute() - half_size;
    const float farthest = larger(past.x, larger(past.y, past.z));
    if (farthest >= 1e-6F) {
      return rounded(
          Floats::from([&](int axis) { return std::copysign(larger(past[axis], 0.0F), point[axis]); }));
    }
    const int y_or_z = past.y == farthest ? 1 : 2;
    const int face = past.x == farthest ? 0 : y_or_z;
    return {farthest - radius, Floats::of(unit_along(face)) * std::copysign(1.0F, point[face]), radius};
  }

  [[nodiscard]] VOXHOOD_HD Gap gap_to_cylinder(const Floats& point) const {
    const Floats spoke{point.x, 0, point.z};
    const float from_axis = spoke.length();
    const Floats outwards = from_axis > 1e-6F ? spoke * (1 / from_axis) : Floats{1, 0, 0};
    const Floats along{0, std::copysign(1.0F, point.y), 0};
    const float past_side = from_axis - half_size.x;
    const float past_cap = std::fabs(point.y) - half_size.y;
    if (past_side > 0 && past_cap > 0) return rounded(outwards * past_side + along * past_cap);
    return past_side > past_cap ? Gap{past_side, outwards, half_size.x} : Gap{past_cap, along};
  }

  [[nodiscard]] VOXHOOD_HD Gap gap_to_hull(const Floats& point, float limit) const {
    const auto height_over = [&, this](const HullFace& face) {
      return dot(face.normal, point) - face.offset * hull_scale;
    };
    Gap highest{-HUGE_VALF, {}};
    for (std::uint32_t face = 0; face < hull_face_count; ++face) {
      const float height = height_over(hull_faces[face]);
      if (height > highest.distance) highest = {height, hull_faces[face].normal};
    }
    if (highest.distance <= 0 || highest.distance > limit) return highest;

    // The nearest point lies on a face that is turned to the point, and most often on the highest.
    constexpr float kTie = 1e-3F;
    Floats nearest = Floats::all(1e18F);
    VOXHOOD_NO_UNROLL
    for (std::uint32_t turn = 0; turn < 2 * hull_face_count; ++turn) {
      const bool takes_highest = turn < hull_face_count;
      const HullFace& face = hull_faces[takes_highest ? turn : turn - hull_face_count];
      const float height = height_over(face);
      if (height <= 0 || (height > highest.distance - kTie) != takes_highest) continue;
      const auto corner_at = [&, this](int place) { return hull_corners[face.corners[place]] * hull_scale; };
      const Floats way = way_from_triangle(corner_at(0), corner_at(1), corner_at(2), point);
      if ((way - highest.normal * highest.distance).length() < kTie) return highest;
      if (dot(way, way) < dot(nearest, nearest)) nearest = way;
    }
    return rounded(nearest);
  }
};

}  // namespace voxhood::detail::smooth
