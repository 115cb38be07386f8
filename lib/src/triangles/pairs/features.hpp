// A vertex and a face, or two edges. All differences between a point of one and a point of the other form a
// triangle or a parallelogram, and the features' distance is that polygon's from the origin.
#pragma once

#include <cstdint>

#include "voxhood/detail/triangles/index_arrays.hpp"
#include "voxhood/detail/triangles/nearest.hpp"
#include "voxhood/detail/triangles/separation.hpp"

namespace voxhood::detail::triangles {

struct CornerName {
  std::uint32_t triangle;
  std::uint32_t corner;

  [[nodiscard]] VOXHOOD_HD CornerName next() const { return {triangle, corner == 2 ? 0 : corner + 1}; }
};

/// An edge is named by the corner at which it starts, and a face by its corner 0.
struct Features {
  FeatureKind kind;
  CornerName first;
  CornerName second;

  [[nodiscard]] VOXHOOD_HD bool are_edges() const { return kind == FeatureKind::edge_edge; }

  /// In the order of FeaturePair::vertices.
  [[nodiscard]] VOXHOOD_HD CornerName vertex(int position) const {
    if (position == 0) return first;
    if (are_edges() && position == 1) return first.next();
    const int steps = position - (are_edges() ? 2 : 1);
    return steps == 0 ? second
                      : CornerName{second.triangle, (second.corner + static_cast<std::uint32_t>(steps)) % 3};
  }
};

template <class T>
struct Differences {
  Triple<T>
      corners[4];  ///< A parallelogram's fourth lies opposite the first. A triangle's repeats the third.
  bool is_parallelogram;

  /// position_of(CornerName) gives points whose difference is a Triple<T>.
  template <class PositionOf>
  VOXHOOD_HD static Differences of(const Features& features, PositionOf position_of) {
    const auto a = position_of(features.vertex(0));
    const auto b = position_of(features.vertex(1));
    const auto c = position_of(features.vertex(2));
    const auto d = position_of(features.vertex(3));
    if (features.are_edges()) return {{a - c, b - c, a - d, b - d}, true};
    return {{a - b, a - c, a - d, a - d}, false};
  }

  [[nodiscard]] VOXHOOD_HD Triple<T> first_side() const { return corners[1] - corners[0]; }
  [[nodiscard]] VOXHOOD_HD Triple<T> second_side() const { return corners[2] - corners[0]; }

  [[nodiscard]] VOXHOOD_HD Triple<T> magnitudes() const {
    return Bounds<T>::around(corners[0], corners[1])
        .joined(Bounds<T>::around(corners[2], corners[3]))
        .magnitudes();
  }

  [[nodiscard]] VOXHOOD_HD int nearest_corner() const {
    int nearest = 0;
    for (int corner = 1; corner < 4; ++corner) {
      if (corners[corner].manhattan_length() < corners[nearest].manhattan_length()) nearest = corner;
    }
    return nearest;
  }

  /// The rounding in nearest() is in proportion to this.
  [[nodiscard]] VOXHOOD_HD T least_corner() const { return greatest(corners[nearest_corner()].absolute()); }

  /// The same polygon. Its sides are the most precise from its nearest corner.
  [[nodiscard]] VOXHOOD_HD Differences starting_at(int first) const {
    if (is_parallelogram) {
      return {{corners[first], corners[first ^ 1], corners[first ^ 2], corners[first ^ 3]}, true};
    }
    return {{corners[first], corners[(first + 1) % 3], corners[(first + 2) % 3], corners[(first + 2) % 3]},
            false};
  }

  [[nodiscard]] VOXHOOD_HD NearestPoint<T> nearest() const {
    if (is_parallelogram) return nearest_on_parallelogram(corners);
    return nearest_on_triangle<T>({{corners[0], corners[1], corners[2]}});
  }

  [[nodiscard]] VOXHOOD_HD Differences plus(const Differences& other, T factor) const {
    const auto sum = [&](int corner) { return corners[corner] + other.corners[corner] * factor; };
    return {{sum(0), sum(1), sum(2), sum(3)}, is_parallelogram};
  }
};

VOXHOOD_HD inline Differences<double> exact_differences(const Pose& pose, const Features& features) {
  return Differences<double>::of(
      features, [&](CornerName name) { return pose.exact_corner(name.triangle, name.corner); });
}

/// In floats, with a bound on their error.
class RoughDifferences {
 public:
  VOXHOOD_HD RoughDifferences(const Pose& pose, const Features& features)
      : polygon_(Differences<float>::of(
            features, [&](CornerName name) { return pose.corner(name.triangle, name.corner); })),
        error_(polygon_.magnitudes() * 0x1p-20F +
               pose.corner(features.first.triangle, features.first.corner).noise()) {}

  [[nodiscard]] VOXHOOD_HD Floats nearest() const { return polygon_.nearest().point; }

  [[nodiscard]] VOXHOOD_HD bool lies_beyond(const Floats& direction, float margin) const {
    const float needed = margin * direction.length() * (1 + 0x1p-20F) + dot(direction.absolute(), error_);
    const auto clears = [&](int corner) { return dot(direction, polygon_.corners[corner]) > needed; };
    return clears(0) && clears(1) && clears(2) && clears(3);
  }

 private:
  Differences<float> polygon_;
  Floats error_;
};

/// Whether floats prove that the features keep more than the margin between them, all through a step.
VOXHOOD_HD inline bool stay_apart(const RoughDifferences& start, const RoughDifferences& end, float margin) {
  const Floats direction = rescaled(start.nearest());
  return start.lies_beyond(direction, margin) && end.lies_beyond(direction, margin);
}

}  // namespace voxhood::detail::triangles
