// Ear clipping (Meisters 1975), in the coordinate plane that the polygon faces most.
#include "io/triangulate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/limits.hpp"

namespace voxhood::detail {
namespace {

/// Some seconds of work, which a face of 30,000 corners may take.
constexpr std::uint64_t kMaxClippingSteps = 1'000'000'000;

struct Corner {
  double u;
  double v;
  std::size_t before;
  std::size_t after;
  bool clipped = false;

  [[nodiscard]] bool coincides(const Corner& other) const { return u == other.u && v == other.v; }
};

/// Positive for a left turn.
double turn(const Corner& a, const Corner& b, const Corner& c) {
  return (b.u - a.u) * (c.v - a.v) - (b.v - a.v) * (c.u - a.u);
}

/// A ring of the polygon's corners, anticlockwise.
std::vector<Corner> flatten(std::span<const std::uint32_t> polygon, std::span<const Double3> vertices) {
  // Offsets from one corner keep their precision far from the origin.
  const auto offset = [&](std::size_t corner) {
    const Double3& at = vertices[polygon[corner]];
    const Double3& first = vertices[polygon.front()];
    return std::array{at.x - first.x, at.y - first.y, at.z - first.z};
  };
  std::array<double, 3> normal{};
  for (std::size_t corner = 2; corner < polygon.size(); ++corner) {
    const std::array a = offset(corner - 1);
    const std::array b = offset(corner);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      normal[axis] += a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
    }
  }
  const auto depth = static_cast<std::size_t>(
      std::ranges::max_element(normal, {}, [](double along) { return std::abs(along); }) - normal.begin());
  const double flip = normal[depth] < 0 ? -1 : 1;

  std::vector<Corner> ring;
  ring.reserve(polygon.size());
  for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
    const std::array at = offset(corner);
    ring.push_back({flip * at[(depth + 1) % 3], at[(depth + 2) % 3],
                    (corner + polygon.size() - 1) % polygon.size(), (corner + 1) % polygon.size()});
  }
  return ring;
}

/// Only corners that are not convex can lie in an ear, so only those are tried.
bool is_ear(const std::vector<Corner>& ring, const Corner& tip, std::span<const std::size_t> dents,
            std::uint64_t& steps) {
  const Corner& a = ring[tip.before];
  const Corner& c = ring[tip.after];
  // Clipping a flat corner takes no area away.
  if (const double bend = turn(a, tip, c); bend <= 0) return bend == 0;
  return std::ranges::none_of(dents, [&](std::size_t index) {
    const Corner& dent = ring[index];
    ++steps;
    // The two sides of a bridge to a hole share their ends.
    if (dent.clipped || dent.coincides(a) || dent.coincides(tip) || dent.coincides(c)) return false;
    return turn(a, tip, dent) >= 0 && turn(tip, c, dent) >= 0 && turn(c, a, dent) >= 0;
  });
}

}  // namespace

void triangulate(std::span<const std::uint32_t> polygon, std::span<const std::uint32_t> tex_polygon,
                 io::Mesh& mesh) {
  check_limit(mesh.indices.size() / 3 + polygon.size() - 2, kMaxFileTriangles, "or more triangles");
  const auto add_triangle = [&](const std::array<std::size_t, 3>& corners) {
    for (const std::size_t corner : corners) {
      mesh.indices.push_back(polygon[corner]);
      if (!tex_polygon.empty()) mesh.appearance.tex_coord_indices.push_back(tex_polygon[corner]);
    }
  };
  if (polygon.size() == 3) {
    add_triangle({0, 1, 2});
    return;
  }
  std::vector<Corner> ring = flatten(polygon, mesh.vertices);
  std::vector<std::size_t> dents;
  for (std::size_t index = 0; index < ring.size(); ++index) {
    const Corner& corner = ring[index];
    if (turn(ring[corner.before], corner, ring[corner.after]) <= 0) dents.push_back(index);
  }

  std::size_t tip = 1;
  bool has_ears = true;
  std::uint64_t steps = 0;
  const auto can_clip = [&] {
    const bool is_clear = is_ear(ring, ring[tip], dents, steps);
    if (++steps > kMaxClippingSteps) {
      throw Error("a concave face of " + std::to_string(ring.size()) +
                  " corners is past the limit; export it as triangles");
    }
    return is_clear;
  };
  for (std::size_t left = ring.size(); left > 2; --left) {
    for (std::size_t tried = 1; has_ears && !can_clip(); ++tried) {
      tip = ring[tip].after;
      has_ears = tried < left;
    }
    Corner& ear = ring[tip];
    add_triangle({ear.before, tip, ear.after});
    ear.clipped = true;
    ring[ear.before].after = ear.after;
    ring[ear.after].before = ear.before;
    tip = ear.after;
  }
}

}  // namespace voxhood::detail
