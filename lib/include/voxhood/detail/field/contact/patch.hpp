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
  VOXHOOD_HD Patch(Touch (&touches)[kMaxSpread + 1], const Touch& deepest, float least_gain)
      : touches_(touches), deepest_(deepest), least_gain_(least_gain) {}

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
    float deficit = HUGE_VALF;
    bool has_its_role = false;
    for (std::uint32_t place = 0; place < size_; ++place) {
      deficit = smaller(deficit, touches_[place].separation - deepest_.separation);
      has_its_role = has_its_role || touches_[place].role == deepest_.role;
    }
    // A side that is nearly flat would rock on its deepest point, so the others sink to that depth together.
    // That fades out for a rounder side, which keeps the separations continuous.
    const float sinking = has_its_role ? deficit : smaller(deficit, 2 * kNearlyFlat - deficit);
    for (std::uint32_t place = 0; place < size_ && sinking > 0; ++place)
      touches_[place].separation -= sinking;
    if (!has_its_role && (deficit > kNearlyFlat || is_widened_by(deepest_.point)))
      touches_[size_++] = deepest_;
    VOXHOOD_NO_UNROLL
    for (std::uint32_t place = 0; place < size_; ++place) emit(touches_[place]);
  }

 private:
  static constexpr std::uint32_t kNone = ~0U;
  static constexpr float kNearlyFlat = 0.04F;

  [[nodiscard]] VOXHOOD_HD float least_gain_of(const Touch& touch) const {
    return touch.is_corner() ? 0.02F : least_gain_;
  }

  /// From the convex hull of the contacts, but for one, within the patch's plane.
  [[nodiscard]] VOXHOOD_HD float distance_outside(const Floats& point, std::uint32_t left_out) const {
    const auto way_to = [&](std::uint32_t place) {
      const Floats way = touches_[place].point - point;
      return way - deepest_.normal * dot(way, deepest_.normal);
    };
    Floats nearest = Floats::all(1e18F);
    VOXHOOD_NO_UNROLL
    for (std::uint32_t first = 0; first < size_; ++first) {
      VOXHOOD_NO_UNROLL
      for (std::uint32_t second = 0; second <= first; ++second) {
        if (first == left_out || second == left_out) continue;
        const Floats way = way_from_segment(way_to(first), way_to(second), {}) * -1;
        if (dot(way, way) < dot(nearest, nearest)) nearest = way;
      }
    }
    // From outside, no contact lies before the nearest point.
    VOXHOOD_NO_UNROLL
    for (std::uint32_t place = 0; place < size_; ++place) {
      if (place != left_out && dot(way_to(place), nearest) < 0) return 0;
    }
    return nearest.length();
  }

  Touch* touches_;
  std::uint32_t size_ = 0;
  Touch deepest_;
  float least_gain_;
};

}  // namespace voxhood::detail::smooth
