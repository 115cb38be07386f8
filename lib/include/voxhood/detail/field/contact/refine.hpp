// From a seed to a contact, by projected gradient steps (Macklin et al. 2020): a point slides on one body's
// surface, down the other body's distances.
#pragma once

#include <cstdint>
#include <type_traits>

#include "voxhood/detail/field/contact/ball.hpp"

namespace voxhood::detail::smooth {

/// The cosine of 25 degrees. Normals that are closer than that belong to one patch.
inline constexpr float kSamePatch = 0.906F;
inline constexpr float kSamePatchMismatch = 2 * (1 - kSamePatch);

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

/// A point that moves over one body, the carrier, and down the distances of the other.
template <class Shape>
class Slider {
 public:
  /// From a point near the contact, and its gaps to the two bodies.
  VOXHOOD_HD Slider(const NearField& field, const Shape& shape, const Floats& point, const Gap& to_field,
                    const Gap& to_shape)
      : field_(&field),
        shape_(&shape),
        point_(point),
        // As far as the band allows, because a sharp feature's distances are smoother farther out.
        step_(smaller(larger(field.band() - 1.75F, 0.25F), 1.25F)),
        // The best seed lies opposite the sharper body. A point on the shape would leave the band if the
        // bodies are apart.
        is_on_field_(to_field.distance > to_shape.distance ||
                     std::fabs(to_field.distance + to_shape.distance) > step_),
        carrier_(is_on_field_ ? to_field : to_shape) {}

  [[nodiscard]] VOXHOOD_HD bool is_on_field() const { return is_on_field_; }
  [[nodiscard]] VOXHOOD_HD float carrier_distortion() const { return carrier_.distortion; }

  /// Lands on the carrier, describes that place, and steps off it again. False if it has lost the surface.
  VOXHOOD_HD bool slide(bool is_first, Witnesses& pair) {
    constexpr float kMaxDistortion = 0.1F;
    Gap other{};
    // One place of call for each body keeps the code small.
    VOXHOOD_NO_UNROLL
    for (int half = is_first ? 1 : 0; half < 2; ++half) {
      if (half == 1) point_ = point_ - carrier_.normal * carrier_.distance;
      other = (half == 0) == is_on_field_ ? field_->gap(point_) : shape_->gap(point_);
      if (half == 0) carrier_ = other;
    }
    if (!carrier_.is_known || carrier_.distortion > kMaxDistortion || !other.is_known) return false;
    carrier_.distance = 0;
    pair = Witnesses::at(point_, is_on_field_ ? carrier_ : other, is_on_field_ ? other : carrier_);
    point_ = point_ - other.normal * step_;
    return true;
  }

 private:
  const NearField* field_;
  const Shape* shape_;
  Floats point_;
  float step_;
  bool is_on_field_;
  Gap carrier_;
};

/// The deepest place of a slide, and the field's share of the flatness on the way.
struct Slide {
  Witnesses best;
  float field_share;
};

template <class Shape>
VOXHOOD_HD Slide slide_from(Slider<Shape> slider, const Witnesses& seed) {
  constexpr int kMaxSteps = 4;
  constexpr float kSettled = 0.01F;
  constexpr float kEven = 0.01F;
  // How much each normal turns. If neither does, the carrier counts as the sharper, or a round shape does
  // beside an even field.
  const bool is_round = std::is_same_v<Shape, Ball> || seed.radius > 0;
  const bool starts_even = seed.distortion < kEven;
  float field_turn = slider.is_on_field() && !(is_round && starts_even) ? 1e-6F : 0;
  float shape_turn = 1e-6F - field_turn;

  Witnesses best = seed;
  Witnesses pair = seed;
  VOXHOOD_NO_UNROLL
  for (int step = 0; step < kMaxSteps; ++step) {
    const Witnesses last = pair;
    if (!slider.slide(step == 0, pair)) break;
    if (step == 0 || pair.separation < best.separation) best = pair;
    if (step == 0) continue;
    const float field_change = (pair.field_normal - last.field_normal).length();
    const float shape_change = (pair.shape_normal - last.shape_normal).length();
    // A step from an even part onto a ridge says nothing about that part.
    if (slider.carrier_distortion() < kEven || !starts_even) {
      field_turn += field_change;
      shape_turn += shape_change;
    }
    if (field_change + shape_change < kSettled) break;
  }
  return {best, shape_turn / (shape_turn + field_turn)};
}

/// From a point near the contact, and its gaps to the two bodies.
template <class Shape>
VOXHOOD_HD Touch refine(const NearField& field, const Shape& shape, const Floats& point, const Gap& to_field,
                        const Gap& to_shape) {
  constexpr float kRidge = 0.25F;
  const Witnesses seed = Witnesses::at(point, to_field, to_shape);
  const auto [best, field_share] = slide_from(Slider<Shape>(field, shape, point, to_field, to_shape), seed);
  Touch touch{best.on_field, best.field_normal, best.separation};
  if (dot(best.field_normal, best.shape_normal) < -kSamePatch && best.distortion < kRidge) {
    touch = touch_between(best, field_share);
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
