#include "triangles/triangle_reference.hpp"

#include <algorithm>

namespace voxhood::test {
namespace {

Real squared(const RealPoint& vector) { return glm::dot(vector, vector); }

RealPoint shorter(const RealPoint& a, const RealPoint& b) { return squared(b) < squared(a) ? b : a; }

/// Puts the corner nearest to the point first. Offsets from it keep their digits if another is very far away.
RealTriangle anchored(RealTriangle triangle, const RealPoint& point) {
  for (const std::size_t corner : {1U, 2U}) {
    if (squared(triangle[corner] - point) < squared(triangle[0] - point)) {
      std::swap(triangle[0], triangle[corner]);
    }
  }
  return triangle;
}

RealPoint gap_to_edge(const RealPoint& point, RealPoint a, RealPoint b) {
  if (squared(b - point) < squared(a - point)) std::swap(a, b);
  const Real along = glm::dot(point - a, b - a);
  return along <= 0 ? point - a : point - a - (b - a) * (along / squared(b - a));
}

Real distance_from_edges(const RealTriangle& edges, const RealTriangle& triangle) {
  Real least = HUGE_VALL;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    RealPoint from = edges[corner];
    RealPoint to = edges[(corner + 1) % 3];
    least = std::min(least, squared(gap_to_triangle(from, triangle)));
    if (squared(to) < squared(from)) std::swap(from, to);
    if (ray_parameter(from, to - from, triangle).value_or(2) <= 1) return 0;
    for (std::size_t other = 0; other < 3; ++other) {
      least =
          std::min(least, squared(gap_between_edges(from, to, triangle[other], triangle[(other + 1) % 3])));
    }
  }
  return std::sqrt(least);
}

__extension__ using Int128 = __int128;

constexpr std::size_t kWeights = 6;
constexpr std::size_t kEquations = 5;

/// A row has a factor for each weight, and then its right side. The last row is the sum of those that are
/// not yet solved for a weight.
using Tableau = std::array<std::array<Int128, kWeights + 1>, kEquations + 1>;

Tableau tableau_of(const LatticeTriangle& first, const LatticeTriangle& second) {
  Tableau rows{{{}, {}, {}, {1, 1, 1, 0, 0, 0, 1}, {0, 0, 0, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 2}}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t weight = 0; weight < kWeights; ++weight) {
      rows[axis][weight] = weight < 3 ? first[weight][axis] : -second[weight - 3][axis];
      rows.back()[weight] += rows[axis][weight];
    }
  }
  return rows;
}

/// Bareiss's step: the division is exact, and all entries stay determinants of the input.
void pivot_on(Tableau& rows, std::size_t pivot_row, std::size_t column, Int128 last_pivot) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (row == pivot_row) continue;
    const Int128 factor = rows[row][column];
    for (std::size_t entry = 0; entry <= kWeights; ++entry) {
      rows[row][entry] =
          (rows[row][entry] * rows[pivot_row][column] - factor * rows[pivot_row][entry]) / last_pivot;
    }
  }
}

}  // namespace

std::optional<Real> ray_parameter(const RealPoint& origin, const RealPoint& direction,
                                  RealTriangle triangle) {
  const auto [a, b, c] = anchored(triangle, origin);
  const RealPoint normal = glm::cross(b - a, c - a);
  const Real slope = glm::dot(normal, direction);
  if (slope == 0) return {};
  const RealPoint moment = glm::cross(a - origin, direction) * (slope > 0 ? 1.0L : -1.0L);
  const Real of_b = glm::dot(c - a, moment);
  const Real of_c = -glm::dot(b - a, moment);
  const Real parameter = glm::dot(normal, a - origin) / slope;
  if (of_b < 0 || of_c < 0 || of_b + of_c > std::abs(slope) || parameter < 0) return {};
  return parameter;
}

RealPoint gap_to_triangle(const RealPoint& point, const RealTriangle& triangle) {
  const auto [a, b, c] = anchored(triangle, point);
  const RealPoint normal = glm::cross(b - a, c - a);
  const Real of_b = glm::dot(glm::cross(point - a, c - a), normal);
  const Real of_c = glm::dot(glm::cross(b - a, point - a), normal);
  if (of_b > 0 && of_c > 0 && of_b + of_c < squared(normal)) {
    return normal * (glm::dot(point - a, normal) / squared(normal));
  }
  return shorter(gap_to_edge(point, a, b), shorter(gap_to_edge(point, b, c), gap_to_edge(point, c, a)));
}

RealPoint gap_between_edges(RealPoint a, RealPoint b, RealPoint c, RealPoint d) {
  if (squared(b) < squared(a)) std::swap(a, b);
  if (squared(d) < squared(c)) std::swap(c, d);
  const RealPoint normal = glm::cross(b - a, d - c);
  const Real on_first = glm::dot(glm::cross(c - a, d - c), normal);
  const Real on_second = glm::dot(glm::cross(c - a, b - a), normal);
  if (std::min(on_first, on_second) > 0 && std::max(on_first, on_second) < squared(normal)) {
    return normal * (glm::dot(a - c, normal) / squared(normal));
  }
  return shorter(shorter(gap_to_edge(a, c, d), gap_to_edge(b, c, d)),
                 -shorter(gap_to_edge(c, a, b), gap_to_edge(d, a, b)));
}

Real distance_between(const RealTriangle& first, const RealTriangle& second) {
  return std::min(distance_from_edges(first, second), distance_from_edges(second, first));
}

bool have_common_point(const LatticeTriangle& first, const LatticeTriangle& second) {
  Tableau rows = tableau_of(first, second);
  std::array<std::size_t, kEquations> solved_for{6, 7, 8, 9, 10};
  Int128 last_pivot = 1;
  while (rows.back().back() != 0) {
    // Bland's rule cannot cycle: the first column that helps, and of equal rows that of the first unknown.
    std::size_t column = 0;
    while (column < kWeights && rows.back()[column] <= 0) ++column;
    if (column == kWeights) return false;
    const auto is_tighter = [&](std::size_t row, std::size_t other) {
      return std::pair(rows[row].back() * rows[other][column], solved_for[row]) <
             std::pair(rows[other].back() * rows[row][column], solved_for[other]);
    };
    std::size_t tightest = kEquations;
    for (std::size_t row = 0; row < kEquations; ++row) {
      if (rows[row][column] > 0 && (tightest == kEquations || is_tighter(row, tightest))) tightest = row;
    }
    pivot_on(rows, tightest, column, last_pivot);
    last_pivot = rows[tightest][column];
    solved_for.at(tightest) = column;
  }
  return true;
}

}  // namespace voxhood::test
