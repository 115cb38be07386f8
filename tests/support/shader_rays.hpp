// Voxels and rays to ask a shader about, and the check of its hits against the host's.
#pragma once

#include <climits>

#include "support/catch.hpp"
#include "support/playground.hpp"

namespace voxhood::test {

inline std::vector<Int3> voxels_around(const Point& center) {
  const glm::ivec3 middle = center;
  std::vector<Int3> voxels = voxels_between(middle - 14, middle + 14);
  voxels.insert(voxels.end(), {{INT_MIN, 0, 0}, {0, INT_MAX, 0}, {0, 0, kCoordinateLimit}});
  return voxels;
}

struct ShaderRay {
  glm::vec3 origin;
  float max_distance;
  glm::vec3 direction;
  float unused = 0;
};

struct ShaderHit {
  glm::vec3 point;
  float distance;
  glm::vec3 normal;
  std::uint32_t is_hit;
  Int3 voxel;
  std::uint32_t started_inside;
};

/// The rays start from `base`. Rounding may take one past an edge that the host's clips, or the reverse; so a
/// few may differ, if the host agrees for a ray that is moved a little.
inline void check_against_host(const Grid& grid, const Point& base, const std::vector<ShaderRay>& rays,
                               const std::vector<ShaderHit>& found, double slack) {
  const Grid host = grid.copy_to(default_memory(Backend::cpu));
  std::size_t hits = 0;
  std::size_t grazes = 0;
  for (std::size_t number = 0; number < rays.size(); ++number) {
    const ShaderRay& ray = rays[number];
    const ShaderHit& hit = found[number];
    CAPTURE(number, hit.voxel, hit.distance);
    const auto on_host = [&](const Point& shift) {
      return cast_ray(host.view(), {base + Point(ray.origin) + shift, ray.direction, ray.max_distance});
    };
    const auto agrees = [&](const Hit& expected) {
      return expected.is_hit == (hit.is_hit != 0) && expected.voxel == hit.voxel &&
             expected.started_inside == (hit.started_inside != 0) &&
             point_of(expected.normal) == Point(hit.normal);
    };
    if (const Hit expected = on_host({}); agrees(expected)) {
      if (!expected) continue;
      ++hits;
      const double cosine =
          glm::dot(Point(hit.normal), Point(ray.direction)) / glm::length(Point(ray.direction));
      const double tolerance = slack / (expected.started_inside ? 1 : std::abs(cosine));
      REQUIRE(std::abs(expected.distance - hit.distance) <= tolerance);
      REQUIRE(glm::distance(point_of(expected.point), base + Point(hit.point)) <= tolerance);
      continue;
    }
    ++grazes;
    REQUIRE(std::ranges::any_of(voxels_between({-1, -1, -1}, {1, 1, 1}),
                                [&](Int3 shift) { return agrees(on_host(point_of(shift) * slack)); }));
  }
  CHECK(hits > rays.size() / 10);
  CHECK(grazes <= rays.size() / 200);
}

inline std::vector<ShaderRay> rays_near_origin(Playground& ground, double scale) {
  std::vector<ShaderRay> rays(3000);
  for (std::size_t number = 0; number < rays.size(); ++number) {
    Point direction = ground.offset(1);
    if (number % 5 < 2) direction[static_cast<int>(number % 3)] = 0;
    if (number % 5 < 1) direction[static_cast<int>((number + 1) % 3)] = 0;
    const double back = ground.between(0, 30) * scale;
    rays[number] = {ground.offset(11 * scale) - direction * back,
                    number % 4 == 0 ? static_cast<float>(back) : HUGE_VALF,
                    direction * ground.between(0.01, 100)};
  }
  return rays;
}

}  // namespace voxhood::test
