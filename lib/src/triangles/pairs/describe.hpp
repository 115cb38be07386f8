// Writes the found pairs as the caller gets them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "triangles/pairs/narrow_phases.hpp"

namespace voxhood::detail::triangles {

VOXHOOD_HD inline void describe(const IndexArrays& index, const FoundPair& found, TrianglePair& pair) {
  pair = {index.ids[found.first], index.ids[found.second]};
}

VOXHOOD_HD inline Doubles towards_first(const Differences<double>& polygon, const Differences<double>& rates,
                                        const NearestPoint<double>& nearest) {
  const double distance = nearest.point.length();
  const double rounding = polygon.least_corner() * 0x1p-49;
  if (distance > rounding * 0x1p14) return nearest.point.unit();

  // Any nearer, the point's direction may be mostly rounding, but it can still tell the side.
  const Doubles normal = cross(polygon.first_side(), polygon.second_side()).unit();
  const double height = dot(normal, nearest.point);
  if (distance > 2 * larger(std::fabs(height), 16 * rounding)) return nearest.point.unit();
  const Doubles motion = rates.corners[0] + rates.first_side() * nearest.u + rates.second_side() * nearest.v;
  const bool is_behind = std::fabs(height) > rounding ? height < 0 : dot(normal, motion) > 0;
  return is_behind ? normal * -1 : normal;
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
  const auto [point, u, v] = nearest;
  Doubles first_point = position_of(features.first);
  if (features.are_edges()) {
    // A share of the shorter edge is the more precise.
    const Doubles second_start = position_of(features.second);
    const Doubles first_edge = position_of(features.first.next()) - first_point;
    const Doubles second_edge = position_of(features.second.next()) - second_start;
    first_point = first_edge.manhattan_length() <= second_edge.manhattan_length()
                      ? first_point + first_edge * u
                      : second_start + second_edge * v + point;
  }
  const auto vertex = [&](int position) {
    return index.topologies[features.vertex(position).triangle].vertices[features.vertex(position).corner];
  };
  const auto weight = [&](double of_edges, double of_face) {
    return static_cast<float>(larger(0.0, features.are_edges() ? of_edges : of_face));
  };
  pair = {.kind = features.kind,
          .vertices = {vertex(0), vertex(1), vertex(2), vertex(3)},
          .first = index.ids[features.first.triangle],
          .second = index.ids[features.second.triangle],
          .time = found.time,
          .distance = static_cast<float>(point.length()),
          .first_point = first_point.narrowed(),
          .second_point = (first_point - point).narrowed(),
          .weights = {weight(1 - u, 1), weight(u, 1 - u - v), weight(1 - v, u), weight(v, v)},
          .normal = (Doubles{} - towards_first(polygon, rates, nearest)).narrowed()};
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

  VOXHOOD_HD void operator()(std::size_t /*task*/) const {
    *step = header->lacks_triangles ? 0 : earliest.get();
  }
};

}  // namespace voxhood::detail::triangles
