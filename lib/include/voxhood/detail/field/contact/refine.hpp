// From a seed to a contact, by projected gradient steps (Macklin et al. 2020): a point slides on one body's
// surface, down the other body's distances.
#pragma once

#include <cstdint>
#include <type_traits>

#include "voxhood/detail/field/contact/ball.hpp"

namespace voxhood::detail::smooth {

/// The cosine of 25 degrees. Normals that are closer than that belong to one patch.
inline constexpr float kSamePatch = 0.906F;

/// Numbers below these are a shape's corners.
enum Role : std::uint16_t { kDeepestRole = 256, kFirstOutlineRole };

/// A contact in local coordinates.
struct Touch {
  Floats point{};   ///< On the field's surface.
  Floats normal{};  ///< From the field to the shape.
  float separation = HUGE_VALF;
  std::uint16_t role = kDeepestRole;

  /// Whether the two surfaces face each other. If not, a deeper contact lies elsewhere or one pierces the
  /// other.
  bool is_facing = false;

  VOXHOOD_HD explicit operator bool() const { return separation < HUGE_VALF; }
  [[nodiscard]] VOXHOOD_HD bool is_corner() const { return role < kDeepestRole; }
};

/// A point of each surface, with its normal.
struct Witnesses {
  float separation;
  Floats on_field;
  Floats field_normal;
  Floats on_core;  ///< `radius` beneath the shape's surface.
  Floats shape_normal;
  float radius;
  float distortion;

  VOXHOOD_HD static Witnesses at(const Floats& point, const Gap& to_field, const Gap& to_shape) {
    return {to_field.distance + to_shape.distance,
            point - to_field.normal * to_field.distance,
            to_field.normal,
            point - to_shape.normal * (to_shape.distance + to_shape.radius),
            to_shape.normal,
            to_shape.radius,
            to_field.distortion};
  }
};

/// The flatter surface has the better normal, since the point's place along it matters less. `field_share` is
/// near 1 if that is the field's.
VOXHOOD_HD inline Touch touch_between(const Witnesses& pair, float field_share) {
  const Floats turn = (pair.field_normal + pair.shape_normal) * field_share;
  // A seed lies within a voxel of the line between the nearest points, which limits the turn on a large
  // curve.
  const float lever = pair.radius + pair.separation;
  const Floats normal = direction_of(turn * (1 / larger(turn.length() * lever, 1.0F)) - pair.shape_normal);
  const float separation = dot(pair.on_core - pair.on_field, normal) - pair.radius;
  return {pair.on_core - normal * (pair.radius + separation), normal, separation, kDeepestRole, true};
}

/// From a point near the contact, and its gaps to the two bodies.
template <class Shape>
VOXHOOD_HD Touch refine(const NearField& field, const Shape& shape, Floats point, const Gap& to_field,
                        const Gap& to_shape) {
  constexpr int kMaxSlides = 4;
  constexpr float kSettled = 0.01F;
  constexpr float kEven = 0.01F;
  constexpr float kMaxDistortion = 0.1F;
  constexpr float kRidge = 0.25F;
  // As far as the band allows, because a sharp feature's distances are smoother farther out.
  const float step = smaller(larger(field.band() - 1.75F, 0.25F), 1.25F);
  const Witnesses seed = Witnesses::at(point, to_field, to_shape);
  // The best seed lies opposite the sharper body. A point on the shape would leave the band if they are
  // apart.
  const bool slides_on_field = to_field.distance > to_shape.distance || std::fabs(seed.separation) > step;

  Witnesses best = seed;
  Witnesses last = seed;
  // How much each normal turns on the way. If neither does, the carrier counts as the sharper, or a round
  // shape does beside an even field.
  const bool is_field_sharper = slides_on_field && (to_shape.radius == 0 || to_field.distortion > kEven);
  float field_turn = is_field_sharper ? 1e-6F : 0;
  float shape_turn = is_field_sharper ? 0 : 1e-6F;
  VOXHOOD_NO_UNROLL
  for (int slide = 0; slide < kMaxSlides; ++slide) {
    Gap carrier = slides_on_field ? to_field : to_shape;
    Gap other{};
    // One place of call for each body keeps the code small.
    VOXHOOD_NO_UNROLL
    for (int half = slide == 0 ? 1 : 0; half < 2; ++half) {
      if (half == 1) point = point - carrier.normal * carrier.distance;
      other = (half == 0) == slides_on_field ? field.gap(point) : shape.gap(point);
      if (half == 0) carrier = other;
    }
    if (!carrier.is_known || carrier.distortion > kMaxDistortion || !other.is_known) break;
    carrier.distance = 0;
    const Witnesses pair =
        Witnesses::at(point, slides_on_field ? carrier : other, slides_on_field ? other : carrier);
    // A step from an even part onto a ridge says nothing about that part.
    const float moved = (pair.field_normal - last.field_normal).length();
    const float turned = (pair.shape_normal - last.shape_normal).length();
    if (slide > 0 && (carrier.distortion < kEven || to_field.distortion > kEven)) {
      field_turn += moved;
      shape_turn += turned;
    }
    if (slide == 0 || pair.separation < best.separation) best = pair;
    if (slide > 0 && moved + turned < kSettled) break;
    last = pair;
    point = point - other.normal * step;
  }

  Touch touch{best.on_field, best.field_normal, best.separation};
  if (dot(best.field_normal, best.shape_normal) < -kSamePatch && best.distortion < kRidge) {
    touch = touch_between(best, shape_turn / (shape_turn + field_turn));
    // A capsule or a cylinder is round only across its axis.
    if (!std::is_same_v<Shape, Ball> && best.radius > 0) {
      touch.separation += shape.gap(touch.point + touch.normal * touch.separation).distance;
    }
  } else if (to_shape.distance < to_field.distance) {
    touch.normal = best.shape_normal * -1;
  }
  // Interpolation rounds a sharp edge off, and the stored distances do not.
  touch.separation = smaller(touch.separation, seed.separation);
  return touch;
}

template <class Shape>
VOXHOOD_HD Touch refine(const NearField& field, const Shape& shape, const BandVoxel& seed) {
  return refine(field, shape, seed.point, field.gap_of(seed), shape.gap(seed.point));
}

}  // namespace voxhood::detail::smooth
