// Keeps a few well-spread contacts of one patch.
#pragma once

#include <cstdint>

#include "voxhood/detail/field/contact/deepest.hpp"

namespace voxhood::detail::smooth {

class Patch {
 public:
  static constexpr std::uint32_t kMaxSpread = 4;

  /// The contacts are outside the object, because an array member would keep it out of a GPU's registers.
  /// A contact that is no corner must widen the patch by `least_gain`.
  VOXHOOD_HD Patch(Touch (&touches)[kMaxSpread + 1], const Touch& deepest, float least_gain, float margin)
      : touches_(touches), deepest_(deepest), least_gain_(least_gain), margin_(margin) {}

  [[nodiscard]] VOXHOOD_HD bool is_widened_by(const Floats& point) const {
    return distance_outside(point, kNone) > least_gain_;
  }

  VOXHOOD_HD void offer(const Touch& touch) {
    if (distance_outside(touch.point, kNone) <= least_gain_of(touch)) return;
    touches_[size_++] = touch;
    while (size_ > 2) {
      std::uint32_t weakest = 0;
      float least = HUGE_VALF;
      for (std::uint32_t place = 0; place < size_; ++place) {
        // A newcomer must win clearly, or the choice would flicker from frame to frame.
        const float weight = place + 1 == size_ ? 0.8F : 1 - 0.02F * static_cast<float>(place);
        const float gain = weight * distance_outside(touches_[place].point, place);
        if (gain < least) {
          least = gain;
          weakest = place;
        }
      }
      if (size_ <= kMaxSpread && least > 0.5F * least_gain_of(touches_[weakest])) break;
      --size_;
      for (std::uint32_t place = weakest; place < size_; ++place) touches_[place] = touches_[place + 1];
    }
  }

  /// Calls emit(Touch) for the spread contacts, and for the deepest unless one of them stands for it.
  template <class Emit>
  VOXHOOD_HD void finish(Emit emit) {
    if (size_ == 1 && !touches_[0].is_corner()) size_ = 0;
    if (!stands_for_deepest()) touches_[size_++] = deepest_;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t place = 0; place < size_; ++place) emit(touches_[place]);
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;
  static constexpr float kNearlyFlat = 0.04F;

  [[nodiscard]] VOXHOOD_HD float least_gain_of(const Touch& touch) const {
    return touch.is_corner() ? 0.02F : least_gain_;
  }

  /// If the spread contacts can, it gives them the deepest separation.
  VOXHOOD_HD bool stands_for_deepest() {
    if (size_ == 0) return false;
    bool are_corners = true;
    bool has_its_role = false;
    Touch* lowest = touches_;
    for (Touch* touch = touches_; touch < touches_ + size_; ++touch) {
      are_corners = are_corners && touch->is_corner();
      has_its_role = has_its_role || touch->role == deepest_.role;
      if (touch->separation < lowest->separation) lowest = touch;
    }
    if (!has_its_role) {
      if (size_ < kMaxSpread && is_widened_by(deepest_.point)) return false;
      // The separations of corners are exact.
      if (!are_corners) return flatten();
      if (lowest->separation > deepest_.separation + kLevel) return false;
    }
    lowest->separation = smaller(lowest->separation, deepest_.separation);
    return true;
  }

  /// A side that is nearly flat would wobble on its contacts, or rock on its deepest point. So their
  /// separations become those of one plane through that point. False if the side is too round for that.
  VOXHOOD_HD bool flatten() {
    const float share = 1 / static_cast<float>(size_);
    Floats middle{};
    for (std::uint32_t place = 0; place < size_; ++place) {
      middle = middle + way_to(place, deepest_.point) * share;
    }
    // Least squares, along the longest way and across it. The damping covers contacts on one line.
    const Floats along = direction_of(way_to(0, deepest_.point) - middle);
    const Floats across = cross(deepest_.normal, along);
    float uu = 1e-6F;
    float uv = 0;
    float vv = 1e-6F;
    float us = 0;
    float vs = 0;
    for (std::uint32_t place = 0; place < size_; ++place) {
      const Floats way = way_to(place, deepest_.point) - middle;
      const float u = dot(way, along);
      const float v = dot(way, across);
      const float rise = touches_[place].separation - deepest_.separation;
      uu += u * u;
      uv += u * v;
      vv += v * v + 1e-5F * u * u;
      us += u * rise;
      vs += v * rise;
    }
    const Floats slope =
        (along * (us * vv - vs * uv) + across * (vs * uu - us * uv)) * (1 / (uu * vv - uv * uv));
    const auto on_plane = [&, this](std::uint32_t place) {
      return deepest_.separation + dot(way_to(place, deepest_.point), slope);
    };
    for (std::uint32_t place = 0; place < size_; ++place) {
      if (std::fabs(on_plane(place) - touches_[place].separation) > kNearlyFlat) return false;
    }
    for (std::uint32_t place = 0; place < size_; ++place) {
      touches_[place].separation = smaller(on_plane(place), margin_);
    }
    return true;
  }

  /// Within the patch's plane.
  [[nodiscard]] VOXHOOD_HD Floats way_to(std::uint32_t place, const Floats& from) const {
    const Floats way = touches_[place].point - from;
    return way - deepest_.normal * dot(way, deepest_.normal);
  }

  /// From the convex hull of the contacts, but for one, within the patch's plane.
  [[nodiscard]] VOXHOOD_HD float distance_outside(const Floats& point, std::uint32_t left_out) const {
    Floats nearest = Floats::all(1e18F);
    VOXHOOD_NO_UNROLL
    for (std::uint32_t first = 0; first < size_; ++first) {
      VOXHOOD_NO_UNROLL
      for (std::uint32_t second = 0; second <= first; ++second) {
        if (first == left_out || second == left_out) continue;
        const Floats way = way_from_segment(way_to(first, point), way_to(second, point), {}) * -1;
        if (dot(way, way) < dot(nearest, nearest)) nearest = way;
      }
    }
    // From outside, no contact lies before the nearest point.
    VOXHOOD_NO_UNROLL
    for (std::uint32_t place = 0; place < size_; ++place) {
      if (place != left_out && dot(way_to(place, point), nearest) < 0) return 0;
    }
    return nearest.length();
  }

  Touch* touches_;
  std::uint32_t size_ = 0;
  Touch deepest_;
  float least_gain_;
  float margin_;
};

}  // namespace voxhood::detail::smooth
