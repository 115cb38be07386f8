// On each face, a segment cuts off each run of outside corners. The two cubes at a face see the same corners,
// so they draw the same segments, also where the face is ambiguous. The segments form loops, and each loop
// gets a fan that has no diagonal within a face, which the cube beyond could repeat. So the mesh is a
// manifold.
#include "field/extract/cases.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "voxhood/detail/table/faces.hpp"

namespace voxhood::detail {
namespace {

constexpr std::uint32_t kEdges = 12;

std::uint32_t edge_between(std::uint32_t corner, std::uint32_t other) {
  std::uint32_t number = 4 * ((corner ^ other) / 2);  // The corners differ in bit 0, 1 or 2.
  while (CubeEdge{number}.start() != (corner & other)) ++number;
  return number;
}

/// Anticlockwise, seen from outside the cube.
std::array<std::uint32_t, 4> corners_of_face(int face) {
  const std::uint32_t first = looks_up(face) ? 1U << axis_of(face) : 0;
  std::uint32_t along = 1U << (axis_of(face) + 1) % 3;
  std::uint32_t across = 1U << (axis_of(face) + 2) % 3;
  if (!looks_up(face)) std::swap(along, across);
  return {first, first | along, first | along | across, first | across};
}

/// For each crossed edge, the next in its loop; kEdges for the others.
std::array<std::uint32_t, kEdges> successors(std::uint32_t inside) {
  std::array<std::uint32_t, kEdges> next{};
  next.fill(kEdges);
  for (int face = 0; face < kFaces; ++face) {
    const std::array corners = corners_of_face(face);
    const auto is_inside = [&](std::size_t place) { return (inside >> corners[place % 4] & 1) != 0; };
    const auto edge_after = [&](std::size_t place) {
      return edge_between(corners[place % 4], corners[(place + 1) % 4]);
    };
    for (std::size_t before = 0; before < 4; ++before) {
      if (!is_inside(before) || is_inside(before + 1)) continue;
      std::size_t last = before + 1;
      while (!is_inside(last + 1)) ++last;
      next[edge_after(last)] = edge_after(before);
    }
  }
  return next;
}

bool share_face(CubeEdge a, CubeEdge b) {
  const std::uint32_t varying = 1U << a.axis() | 1U << b.axis() | (a.start() ^ b.start());
  return varying != 7;
}

bool can_fan_from_first(const std::vector<CubeEdge>& loop) {
  return std::none_of(loop.begin() + 2, loop.end() - 1,
                      [&](CubeEdge other) { return share_face(loop.front(), other); });
}

CubeCase case_of(std::uint32_t inside) {
  std::array next = successors(inside);
  std::uint64_t packed = 0;
  std::uint64_t corners = 0;
  for (std::uint32_t first = 0; first < kEdges; ++first) {
    std::vector<CubeEdge> loop;
    for (std::uint32_t edge = first; next[edge] != kEdges; edge = std::exchange(next[edge], kEdges)) {
      loop.push_back({edge});
    }
    for (std::size_t turns = 0; turns < loop.size() && !can_fan_from_first(loop); ++turns) {
      std::ranges::rotate(loop, loop.begin() + 1);
    }
    for (std::size_t third = 2; third < loop.size(); ++third) {
      for (const CubeEdge edge : {loop.front(), loop[third - 1], loop[third]}) {
        packed |= std::uint64_t{edge.number} << 4 * corners++;
      }
    }
  }
  return {packed | corners / 3 << 60};
}

}  // namespace

std::vector<CubeCase> make_cube_cases() {
  std::vector<CubeCase> cases(256);
  for (std::uint32_t inside = 0; inside < cases.size(); ++inside) cases[inside] = case_of(inside);
  return cases;
}

}  // namespace voxhood::detail
