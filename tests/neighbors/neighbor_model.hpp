// A neighbour search by brute force.
#pragma once

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "voxhood/neighbor_finder.hpp"

namespace voxhood::test {

using NeighborRows = std::vector<std::vector<std::uint32_t>>;

inline NeighborRows rows_of(const Neighbors& lists) {
  NeighborRows rows;
  for (std::size_t query = 0; query + 1 < lists.starts.size(); ++query) {
    rows.emplace_back(lists.points.data() + lists.starts[query],
                      lists.points.data() + lists.starts[query + 1]);
  }
  return rows;
}

inline NeighborRows ascending_rows_of(const Neighbors& lists) {
  NeighborRows rows = rows_of(lists);
  for (auto& row : rows) std::ranges::sort(row);
  return rows;
}

/// Points at `center + step * i` along each axis, for random i from -steps to steps.
template <class Point>
std::vector<Point> lattice_points(std::size_t count, double center, double step, int steps,
                                  std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto any = [&] {
    return static_cast<decltype(Point::x)>(center +
                                           step * std::uniform_int_distribution(-steps, steps)(random));
  };
  std::vector<Point> points(count);
  for (Point& point : points) point = {any(), any(), any()};
  return points;
}

struct NeighborModel {
  NeighborSettings settings;
  std::vector<Double3> points;
  std::vector<std::uint32_t> groups{};

  /// The shortest way from one position to another.
  [[nodiscard]] Double3 offset(const Double3& from, const Double3& to) const {
    const auto along = [](double length, double period) {
      return period == 0 ? length : length - period * std::round(length / period);
    };
    return {along(to.x - from.x, settings.period.x), along(to.y - from.y, settings.period.y),
            along(to.z - from.z, settings.period.z)};
  }

  [[nodiscard]] double squared_distance(const Double3& from, const Double3& to) const {
    const auto [x, y, z] = offset(from, to);
    return std::fma(x, x, std::fma(y, y, z * z));
  }

  template <class Point>
  [[nodiscard]] NeighborRows neighbors_of(const std::vector<Point>& queries,
                                          std::span<const std::uint32_t> query_groups = {}) const {
    NeighborRows rows(queries.size());
    for (std::size_t query = 0; query < queries.size(); ++query) {
      for (std::uint32_t point = 0; point < points.size(); ++point) {
        if (!groups.empty() && groups[point] != query_groups[query]) continue;
        if (squared_distance(queries[query], points[point]) <= settings.radius * settings.radius) {
          rows[query].push_back(point);
        }
      }
    }
    return rows;
  }
};

}  // namespace voxhood::test
