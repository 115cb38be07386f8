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

/// The points corner + u * first_side + v * second_side.
template <class T>
struct Differences {
  Triple<T> corner;
  Triple<T> first_side;
  Triple<T> second_side;
  bool is_parallelogram;

  /// position_of(CornerName) gives points whose difference is a Triple<T>.
  template <class PositionOf>
  VOXHOOD_HD static Differences of(const Features& features, PositionOf position_of) {
    const auto a = position_of(features.vertex(0));
    const auto b = position_of(features.vertex(1));
    const auto c = position_of(features.vertex(2));
    const auto d = position_of(features.vertex(3));
    if (features.are_edges()) return {a - c, b - a, c - d, true};
    return {a - b, b - c, b - d, false};
  }

  /// A triangle's fourth repeats its third.
  [[nodiscard]] VOXHOOD_HD Triple<T> vertex(int number) const {
    const bool takes_first = number == 1 || (number == 3 && is_parallelogram);
    return corner + (takes_first ? first_side : Triple<T>{}) + (number >= 2 ? second_side : Triple<T>{});
  }

  [[nodiscard]] VOXHOOD_HD Triple<T> magnitudes() const {
    return corner.absolute() + first_side.absolute() + second_side.absolute();
  }

  [[nodiscard]] VOXHOOD_HD NearestPoint<T> nearest() const {
    if (is_parallelogram) return nearest_on_parallelogram(corner, first_side, second_side);
    return nearest_on_triangle<T>({{vertex(0), vertex(1), vertex(2)}});
  }

  [[nodiscard]] VOXHOOD_HD Differences plus(const Differences& other, T factor) const {
    return {corner + other.corner * factor, first_side + other.first_side * factor,
            second_side + other.second_side * factor, is_parallelogram};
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

  [[nodiscard]] VOXHOOD_HD Bounds<float> bounds() const {
    return Bounds<float>::around(polygon_.vertex(0), polygon_.vertex(1))
        .joined(Bounds<float>::around(polygon_.vertex(2), polygon_.vertex(3)))
        .widened(error_);
  }

  [[nodiscard]] VOXHOOD_HD Floats nearest() const { return polygon_.nearest().point; }

  [[nodiscard]] VOXHOOD_HD bool lies_beyond(const Floats& direction, float margin) const {
    const float needed = margin * direction.length() * (1 + 0x1p-20F) + dot(direction.absolute(), error_);
    const auto clears = [&](int vertex) { return dot(direction, polygon_.vertex(vertex)) > needed; };
    return clears(0) && clears(1) && clears(2) && clears(3);
  }

 private:
  Differences<float> polygon_;
  Floats error_;
};

/// Whether floats prove that the features keep more than the margin between them, all through a step.
VOXHOOD_HD inline bool stay_apart(const RoughDifferences& start, const RoughDifferences& end, float margin) {
  if (!start.bounds().joined(end.bounds()).meets({Floats::all(-margin), Floats::all(margin)})) return true;
  const Floats direction = rescaled(start.nearest());
  return start.lies_beyond(direction, margin) && end.lies_beyond(direction, margin);
}

}  // namespace voxhood::detail::triangles
