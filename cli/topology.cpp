#include "topology.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace cli {
namespace {

using Corners = std::span<const std::uint32_t, 3>;

Corners triangle_in(std::span<const std::uint32_t> indices, std::size_t triangle) {
  return indices.subspan(3 * triangle).first<3>();
}

/// A sum of directed edges, in which opposite ones cancel.
class EdgeSum {
 public:
  void add(Corners corners, int sign) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t from = corners[corner];
      const std::uint32_t to = corners[(corner + 1) % 3];
      if (from == to) continue;
      const std::pair<std::uint32_t, std::uint32_t> edge = std::minmax(from, to);
      counts_[edge] += from < to ? sign : -sign;
      if (counts_[edge] == 0) counts_.erase(edge);
    }
  }

  [[nodiscard]] bool is_zero() const { return counts_.empty(); }

 private:
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> counts_;
};

/// How many triangles from the start of both lists form the same polygon; zero if none do.
std::size_t triangles_of_same_polygon(std::span<const std::uint32_t> one,
                                      std::span<const std::uint32_t> other) {
  EdgeSum difference;
  std::set<std::uint32_t> corners;
  for (std::size_t count = 1; count <= one.size() / 3; ++count) {
    for (const auto& [indices, sign] : {std::pair(one, 1), std::pair(other, -1)}) {
      const Corners triangle = triangle_in(indices, count - 1);
      difference.add(triangle, sign);
      corners.insert(triangle.begin(), triangle.end());
    }
    // A polygon has two more corners than triangles.
    if (difference.is_zero()) return corners.size() == count + 2 ? count : 0;
  }
  return 0;
}

/// Vertices that may lie at one position.
using Group = std::span<std::uint32_t>;

/// Sorts each group by a coordinate, and cuts it at each gap above the tolerance. Lone vertices are dropped.
template <class CoordinateOf>
std::vector<Group> cut_at_gaps(const std::vector<Group>& groups, double tolerance,
                               CoordinateOf coordinate_of) {
  std::vector<Group> parts;
  for (const Group group : groups) {
    std::ranges::sort(group, {}, coordinate_of);
    std::size_t first = 0;
    for (std::size_t end = 1; end <= group.size(); ++end) {
      if (end < group.size() && coordinate_of(group[end]) - coordinate_of(group[end - 1]) <= tolerance) {
        continue;
      }
      if (end - first > 1) parts.push_back(group.subspan(first, end - first));
      first = end;
    }
  }
  return parts;
}

/// CAD programs write 3e-16 at one corner and 0 at its twin. This covers some dozen roundings of doubles.
double noise_in(std::span<const voxhood::Double3> positions, std::span<const std::uint32_t> used) {
  double largest = 0;
  for (const std::uint32_t vertex : used) {
    const auto [x, y, z] = positions[vertex];
    largest = std::max({largest, std::abs(x), std::abs(y), std::abs(z)});
  }
  return 1e-14 * largest;
}

}  // namespace

std::vector<std::uint32_t> first_coincident_vertices(const voxhood::io::Mesh& mesh,
                                                     std::span<const voxhood::Double3> next_vertices) {
  using voxhood::Double3;
  std::vector<bool> is_used(mesh.vertices.size());
  for (const std::uint32_t vertex : mesh.indices) is_used[vertex] = true;
  std::vector<std::uint32_t> firsts(mesh.vertices.size());
  std::iota(firsts.begin(), firsts.end(), 0U);
  std::vector<std::uint32_t> used = firsts;
  std::erase_if(used, [&](std::uint32_t vertex) { return !is_used[vertex]; });

  std::vector<Group> groups{used};
  for (const std::span<const Double3> frame : {std::span(mesh.vertices), next_vertices}) {
    if (frame.empty()) continue;
    const double tolerance = noise_in(frame, used);
    for (const auto axis : {&Double3::x, &Double3::y, &Double3::z}) {
      groups = cut_at_gaps(groups, tolerance, [&](std::uint32_t vertex) { return frame[vertex].*axis; });
    }
  }
  for (const Group group : groups) {
    const std::uint32_t first = std::ranges::min(group);
    for (const std::uint32_t vertex : group) firsts[vertex] = first;
  }
  return firsts;
}

std::optional<std::size_t> first_different_face(std::span<const std::uint32_t> indices,
                                                std::span<const std::uint32_t> other_indices) {
  for (std::size_t triangle = 0; triangle < indices.size() / 3;) {
    const std::size_t same =
        std::ranges::equal(triangle_in(indices, triangle), triangle_in(other_indices, triangle))
            ? 1
            : triangles_of_same_polygon(indices.subspan(3 * triangle), other_indices.subspan(3 * triangle));
    if (same == 0) return triangle;
    triangle += same;
  }
  return std::nullopt;
}

}  // namespace cli
