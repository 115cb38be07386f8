// Writes the found pairs as the caller gets them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "triangles/pairs/narrow_phases.hpp"

namespace voxhood::detail::triangles {

VOXHOOD_HD inline void describe(const IndexArrays& index, const FoundPair& found, TrianglePair& pair) {
  pair = {index.ids[found.first], index.ids[found.second]};
}

VOXHOOD_HD inline Doubles normal_of(const Differences<double>& polygon, const Differences<double>& rates,
                                    const NearestPoint<double>& nearest) {
  // Any nearer, the point's direction would be mostly rounding.
  if (nearest.point.length() > greatest(polygon.magnitudes()) * 0x1p-36) return nearest.point.unit();
  const Doubles normal = cross(polygon.first_side, polygon.second_side).unit();
  const Doubles motion = rates.corner + rates.first_side * nearest.u + rates.second_side * nearest.v;
  return dot(normal, motion) > 0 ? normal * -1 : normal;
}

VOXHOOD_HD inline void describe(const IndexArrays& index, const FoundPair& found, FeaturePair& pair) {
  const Features features = found.features();
  const Pose start = index.start();
  const Pose end = index.end();
  const Differences<double> before = exact_differences(start, features);
  const Differences<double> rates = exact_differences(end, features).plus(before, -1);
  const Differences<double> polygon = before.plus(rates, found.time);
  const NearestPoint<double> nearest = polygon.nearest();
  const auto position_of = [&](CornerName name) {
    const Doubles from = start.exact_corner(name.triangle, name.corner);
    return from + (end.exact_corner(name.triangle, name.corner) - from) * found.time;
  };
  const Doubles first_point =
      position_of(features.first) + polygon.first_side * (features.are_edges() ? nearest.u : 0);
  const auto vertex = [&](int position) {
    return index.topologies[features.vertex(position).triangle].vertices[features.vertex(position).corner];
  };
  const auto weight = [&](double of_edges, double of_face) {
    return static_cast<float>(larger(0.0, features.are_edges() ? of_edges : of_face));
  };
  const auto [point, u, v] = nearest;
  pair = {.kind = features.kind,
          .vertices = {vertex(0), vertex(1), vertex(2), vertex(3)},
          .first = index.ids[features.first.triangle],
          .second = index.ids[features.second.triangle],
          .time = found.time,
          .distance = static_cast<float>(point.length()),
          .first_point = first_point.narrowed(),
          .second_point = (first_point - point).narrowed(),
          .weights = {weight(1 - u, 1), weight(u, 1 - u - v), weight(1 - v, u), weight(v, v)},
          .normal = normal_of(polygon, rates, nearest).narrowed()};
}

template <class Pair>
struct DescribeStep {
  IndexArrays index;
  FoundPairs found;
  Pair* pairs;

  [[nodiscard]] VOXHOOD_HD std::size_t limit() const { return found.listed(); }
  VOXHOOD_HD void operator()(std::size_t task) const { describe(index, found.pairs[task], pairs[task]); }
};

/// For one thread.
struct SafeStepStep {
  const IndexHeader* header;
  EarliestTime earliest;
  float* step;

  VOXHOOD_HD void operator()(std::size_t /*task*/) const { *step = header->overflowed ? 0 : earliest.get(); }
};

}  // namespace voxhood::detail::triangles
