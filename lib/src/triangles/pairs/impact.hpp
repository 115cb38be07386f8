// The first time at which two moving features come within a margin, by conservative advancement.
//
// While all of their differences lie beyond the margin along some direction, the features are apart. That
// holds for any direction, so an inaccurate one only shortens an advance, and no time is ever late. A fixed
// direction would creep where features turn at a small gap, so it also tries directions that turn with them.
#pragma once

#include <cmath>
#include <cstdint>

#include "triangles/pairs/features.hpp"

namespace voxhood::detail::triangles {

inline constexpr float kNoImpact = 2;

/// The direction constant + linear * h + quadratic * h^2, at a time h from now.
struct TurningDirection {
  Doubles constant;
  Doubles linear;
  Doubles quadratic;

  /// cross(a, b) of two vectors that change at a steady rate, towards a point, and of unit length now.
  VOXHOOD_HD static TurningDirection across(const Doubles& a, const Doubles& rate_of_a, const Doubles& b,
                                            const Doubles& rate_of_b, const Doubles& towards) {
    const Doubles now = cross(a, b);
    const double factor = (dot(now, towards) < 0 ? -1 : 1) / now.length();
    return {now * factor, (cross(a, rate_of_b) + cross(rate_of_a, b)) * factor,
            cross(rate_of_a, rate_of_b) * factor};
  }
};

class ImpactSearch {
 public:
  VOXHOOD_HD ImpactSearch(const Differences<double>& start, const Differences<double>& end, double margin)
      : start_(start), rates_(end.plus(start, -1)), margin_(margin) {}

  /// Rounded down. It is kNoImpact if there is none up to `latest`.
  [[nodiscard]] VOXHOOD_HD float run(double latest) const {
    // A pair that is still undecided then counts as an impact.
    constexpr std::uint32_t kMaxAdvances = 1000;
    double time = 0;
    for (std::uint32_t count = 0; count < kMaxAdvances; ++count) {
      const Differences<double> now = start_.plus(rates_, time);
      const NearestPoint<double> nearest = now.nearest();
      const double advance = longest_advance(now, nearest, 1 - time);
      if (time + advance > 1) return kNoImpact;
      const bool has_arrived =
          nearest.point.length() <= margin_ * (1 + 0x1p-24) + now.least_corner() * 0x1p-40;
      if (has_arrived || advance <= time * 0x1p-50) break;
      time += advance;
      if (time > latest) return kNoImpact;
    }
    const float rounded = rounded_to_float(time);
    return rounded > time ? with_same_bits<float>(with_same_bits<std::uint32_t>(rounded) - 1) : rounded;
  }

 private:
  [[nodiscard]] VOXHOOD_HD double longest_advance(const Differences<double>& now,
                                                  const NearestPoint<double>& nearest, double rest) const {
    // The tilt lifts a very far corner clear of its own rounding.
    const Doubles tilt = (now.corners[0] + now.corners[1] + now.corners[2] + now.corners[3]).unit() * 0x1p-41;
    double longest = 0;
    VOXHOOD_NO_UNROLL
    for (int choice = 0; choice < 3 && longest <= rest; ++choice) {
      TurningDirection tilted = direction(choice, now, nearest);
      tilted.constant = (tilted.constant + tilt).unit();
      longest = larger(longest, advance_along(tilted, now, rest));
    }
    return longest;
  }

  /// Choice 0 is fixed, 1 is the polygon's normal, and 2 stays across the polygon's nearest edge.
  [[nodiscard]] VOXHOOD_HD TurningDirection direction(int choice, const Differences<double>& now,
                                                      const NearestPoint<double>& nearest) const {
    const Doubles& point = nearest.point;
    if (choice == 0) return {point.unit(), {}, {}};
    if (choice == 1) {
      return TurningDirection::across(now.first_side(), rates_.first_side(), now.second_side(),
                                      rates_.second_side(), point);
    }
    const auto edge_of = [&](const Differences<double>& polygon) {
      if (nearest.v == 0 || (polygon.is_parallelogram && nearest.v == 1)) return polygon.first_side();
      return nearest.u == 0 || polygon.is_parallelogram ? polygon.second_side()
                                                        : polygon.second_side() - polygon.first_side();
    };
    return TurningDirection::across(edge_of(now), edge_of(rates_), cross(point.unit(), edge_of(now)), {},
                                    point);
  }

  /// For how long the polygon surely stays beyond the margin. Each corner's clearance is a polynomial in
  /// time, which up to `rest` lies above a parabola. The direction's length is at most (1 + length^2) / 2.
  [[nodiscard]] VOXHOOD_HD double advance_along(const TurningDirection& direction,
                                                const Differences<double>& now, double rest) const {
    const auto& [constant, linear, quadratic] = direction;
    const double turning = linear.manhattan_length();
    const double bending = turning * turning + 2 * quadratic.manhattan_length();
    const double higher_growth =
        rest * (std::fabs(dot(linear, quadratic)) + rest * dot(quadratic, quadratic) / 2);
    const double margin_slope = margin_ * dot(constant, linear);
    const double margin_bend = margin_ * (dot(constant, quadratic) + dot(linear, linear) / 2 + higher_growth);
    double shortest = HUGE_VAL;
    VOXHOOD_NO_UNROLL
    for (int corner = 0; corner < (now.is_parallelogram ? 4 : 3); ++corner) {
      const Doubles position = now.corners[corner];
      const Doubles rate = rates_.corners[corner];
      const double error = (start_.corners[corner].manhattan_length() + rate.manhattan_length()) * 0x1p-47;
      const double clearance = dot(constant, position) - margin_ - error;
      const double slope = dot(constant, rate) + dot(linear, position) - margin_slope - error * turning;
      const double bend = dot(linear, rate) + dot(quadratic, position) - margin_bend - error * bending +
                          smaller(dot(quadratic, rate), 0.0) * rest;
      const double sag = bend >= 0 ? 0 : -bend;
      const double root = std::sqrt(slope * slope + 4 * sag * clearance);
      const double time = slope > 0 ? (slope + root) / (2 * sag) : 2 * clearance / (root - slope);
      // A direction without a length gives NaN.
      if (const bool is_clear = clearance > 0 && time > 0; !is_clear) return 0;
      shortest = smaller(shortest, time);
    }
    return shortest;
  }

  Differences<double> start_;
  Differences<double> rates_;
  double margin_;
};

VOXHOOD_HD VOXHOOD_NO_INLINE inline float time_of_impact(Pose start, Pose end, Features features,
                                                         double margin, float latest) {
  const Differences<double> before = exact_differences(start, features);
  const int first = before.nearest_corner();
  return ImpactSearch(before.starting_at(first), exact_differences(end, features).starting_at(first), margin)
      .run(latest);
}

}  // namespace voxhood::detail::triangles
