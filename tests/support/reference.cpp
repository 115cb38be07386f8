#include "support/reference.hpp"

#include <algorithm>

#include "voxhood/grid_space.hpp"

namespace voxhood::test {
namespace {

__extension__ using Wide = __int128;

/// factor[0] * s + factor[1] * t + constant >= 0, or > 0 if strict.
struct Inequality {
  std::array<Wide, 2> factor;
  Wide constant;
  bool strict;
};

std::vector<Inequality> eliminate(const std::vector<Inequality>& system, std::size_t unknown) {
  std::vector<Inequality> rest;
  rest.reserve(system.size() * system.size() / 4 + system.size());
  for (const Inequality& lower : system) {
    if (lower.factor[unknown] == 0) rest.push_back(lower);
    if (lower.factor[unknown] <= 0) continue;
    for (const Inequality& upper : system) {
      if (upper.factor[unknown] >= 0) continue;
      const auto blend = [&](Wide of_lower, Wide of_upper) {
        return of_upper * lower.factor[unknown] - of_lower * upper.factor[unknown];
      };
      rest.push_back({{blend(lower.factor[0], upper.factor[0]), blend(lower.factor[1], upper.factor[1])},
                      blend(lower.constant, upper.constant),
                      lower.strict || upper.strict});
    }
  }
  return rest;
}

std::vector<Int3> sorted_once(std::vector<Int3> voxels) {
  std::sort(voxels.begin(), voxels.end());
  voxels.erase(std::unique(voxels.begin(), voxels.end()), voxels.end());
  return voxels;
}

void descend(const LatticeTriangle& triangle, std::vector<Int3>& voxels) {
  std::vector open{
      std::pair(Int3{-kCoordinateLimit, -kCoordinateLimit, -kCoordinateLimit}, 2 * kCoordinateLimit)};
  while (!open.empty()) {
    const auto [lowest, side] = open.back();
    open.pop_back();
    if (!meets(triangle, lowest, side)) continue;
    if (side == 1) voxels.push_back(lowest);
    const std::int32_t half = side / 2;
    for (int child = 0; child < 8 && half > 0; ++child) {
      open.emplace_back(
          Int3{lowest.x + child % 2 * half, lowest.y + child / 2 % 2 * half, lowest.z + child / 4 * half},
          half);
    }
  }
}

using WideVector = std::array<Wide, 3>;

WideVector difference(const LatticePoint& a, const LatticePoint& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}
Wide dot(const WideVector& a, const WideVector& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

WideVector cross(const WideVector& a, const WideVector& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The sign of normal . (offset + (e, e^2, e^3)).
int side(const WideVector& normal, const WideVector& offset) {
  for (const Wide term : {dot(normal, offset), normal[0], normal[1], normal[2]}) {
    if (term != 0) return term > 0 ? 1 : -1;
  }
  return 0;
}

}  // namespace

bool meets(const LatticeTriangle& triangle, Int3 lowest, std::int32_t side) {
  // The triangle is corner 0 + s * (corner 1 - corner 0) + t * (corner 2 - corner 0).
  std::vector<Inequality> system{{{1, 0}, 0, false}, {{0, 1}, 0, false}, {{-1, -1}, 1, false}};
  const LatticePoint from{lowest.x * kUnits, lowest.y * kUnits, lowest.z * kUnits};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Wide start = triangle[0][axis];
    const Wide along_s = triangle[1][axis] - start;
    const Wide along_t = triangle[2][axis] - start;
    system.push_back({{along_s, along_t}, start - from[axis], false});
    system.push_back({{-along_s, -along_t}, from[axis] + side * kUnits - start, true});
  }
  return std::ranges::all_of(eliminate(eliminate(system, 0), 1),
                             [](const Inequality& left) { return left.constant >= (left.strict ? 1 : 0); });
}

std::vector<Int3> brute_force_voxels(std::span<const LatticeTriangle> triangles) {
  std::vector<Int3> voxels;
  for (const LatticeTriangle& triangle : triangles) {
    const auto range = [&](std::size_t axis) {
      const auto [low, high] = std::minmax({triangle[0][axis], triangle[1][axis], triangle[2][axis]});
      return std::pair(static_cast<int>(low / kUnits) - 1, static_cast<int>(high / kUnits));
    };
    for (auto [x, last_x] = range(0); x <= last_x; ++x) {
      for (auto [y, last_y] = range(1); y <= last_y; ++y) {
        for (auto [z, last_z] = range(2); z <= last_z; ++z) {
          if (meets(triangle, {x, y, z})) voxels.emplace_back(x, y, z);
        }
      }
    }
  }
  return sorted_once(voxels);
}

std::vector<Int3> octree_voxels(std::span<const LatticeTriangle> triangles) {
  std::vector<Int3> voxels;
  for (const LatticeTriangle& triangle : triangles) descend(triangle, voxels);
  return sorted_once(voxels);
}

int winding_number(std::span<const LatticeTriangle> triangles, Int3 voxel) {
  constexpr WideVector kRay{-3, 5, 7};
  const LatticePoint center{voxel.x * kUnits + kUnits / 2, voxel.y * kUnits + kUnits / 2,
                            voxel.z * kUnits + kUnits / 2};
  int winding = 0;
  for (const auto& [a, b, c] : triangles) {
    const WideVector normal = cross(difference(b, a), difference(c, a));
    if (dot(normal, kRay) == 0) continue;
    const int facing = dot(normal, kRay) > 0 ? 1 : -1;
    const auto passes = [&](const LatticePoint& from, const LatticePoint& to) {
      return side(cross(kRay, difference(to, from)), difference(center, from)) == facing;
    };
    if (side(normal, difference(center, a)) == -facing && passes(a, b) && passes(b, c) && passes(c, a)) {
      winding += facing;
    }
  }
  return winding;
}

}  // namespace voxhood::test
