// Where a ray crosses one triangle, after Woop, Benthin and Wald (2013): the corners are sheared so that the
// ray is an axis, and each edge's side of that axis is judged alike in both of its triangles.
//
// Doubles define the answer. Floats with a bound on their error give it for all but the rays near an edge.
#pragma once

#include <cmath>
#include <cstdint>

#include "voxhood/detail/triangles/poses.hpp"
#include "voxhood/shapes.hpp"

namespace voxhood::detail::triangles {

/// Rotates the components so that this axis is z.
template <class T>
VOXHOOD_HD Triple<T> with_last(int axis, const Triple<T>& vector) {
  if (axis == 0) return {vector.y, vector.z, vector.x};
  return axis == 1 ? Triple<T>{vector.z, vector.x, vector.y} : vector;
}

/// a.x * b.y - a.y * b.x with the exact sign, by Kahan's method. No compiler can fuse it differently.
VOXHOOD_HD inline double edge_side(const Doubles& a, const Doubles& b) {
  const double product = a.y * b.x;
  return std::fma(a.x, b.y, -product) + std::fma(-a.y, b.x, product);
}

/// To 44 bits, so that rounding errors do not break ties.
VOXHOOD_HD inline double rounded_for_ties(double distance) {
  return with_same_bits<double>((with_same_bits<std::uint64_t>(distance) + 0x100) & ~std::uint64_t{0x1ff});
}

struct ExactCrossing {
  double distance;  ///< Negative for a miss.
  Float3 point;
  float u;
  float v;
};

VOXHOOD_HD VOXHOOD_NO_INLINE inline ExactCrossing cross_in_doubles(Pose pose, const Ray& ray,
                                                                   std::uint32_t triangle) {
  constexpr ExactCrossing kMiss{-1, {}, 0, 0};
  const Doubles given = Doubles::of(ray.direction);
  const int exponent = std::ilogb(greatest(given.absolute()));
  const Doubles direction = Doubles::from([&](int axis) { return std::scalbn(given[axis], -exponent); });
  const int axis = axis_of_greatest(direction.absolute());
  const Doubles along = with_last(axis, direction);

  // Without a division, a ray through an edge of a mesh on a lattice stays exactly on it.
  CornersOf<double> corners = pose.exactly_from(Doubles::of(ray.origin), triangle);
  for (Doubles& corner : corners.at) {
    const auto [x, y, z] = with_last(axis, corner);
    corner = {std::fma(x, along.z, -(z * along.x)), std::fma(y, along.z, -(z * along.y)), z};
  }
  const auto& [a, b, c] = corners.at;
  const Doubles weights{edge_side(b, c), edge_side(c, a), edge_side(a, b)};
  const double total = weights.x + weights.y + weights.z;
  if ((least(weights) < 0 && greatest(weights) > 0) || total == 0) return kMiss;

  const double steps = dot(weights, {a.z, b.z, c.z}) / (total * along.z);
  const double distance = rounded_for_ties(std::fabs(steps) * direction.length());
  const bool is_on_ray = steps >= 0 && distance <= rounded_for_ties(ray.max_distance);
  if (!is_on_ray) return kMiss;
  return {distance, (Doubles::of(ray.origin) + direction * steps).narrowed(),
          static_cast<float>(std::fabs(weights.y / total)), static_cast<float>(std::fabs(weights.z / total))};
}

enum class Verdict : std::uint8_t { misses, crosses, unsure };

/// Of the ray's whole line. The rest holds only if it `crosses`.
struct Crossing {
  Verdict verdict;
  float distance = 0;  ///< From the base, within `error`.
  float error = 0;
  float u = 0;
  float v = 0;
};

/// A ray in floats, around a base point on it that lies near the triangles.
class ShearedRay {
 public:
  /// The base lies `advance` along the unit direction.
  VOXHOOD_HD ShearedRay(const Doubles& origin, const Doubles& direction, double advance)
      : base_(SplitPoint::of(origin + direction * advance)),
        axis_(axis_of_greatest(Floats::of(direction).absolute())),
        noise_(greatest(base_.noise()) + static_cast<float>(advance) * 0x1p-44F) {
    const Floats along = with_last(axis_, Floats::of(direction));
    shear_ = {along.x / along.z, along.y / along.z, 1 / along.z};
  }

  [[nodiscard]] VOXHOOD_HD Crossing cross(const Pose& pose, std::uint32_t triangle) const {
    Corners corners = pose.seen_from(base_, triangle);
    const float drift = greatest(Bounds<float>::around(corners.at).magnitudes()) * 0x1p-20F + noise_;
    if (const bool fits_floats = drift < 0x1p30F; !fits_floats) return {Verdict::unsure};
    VOXHOOD_UNROLL
    for (Floats& corner : corners.at) {
      const auto [x, y, z] = with_last(axis_, corner);
      corner = {x - z * shear_.x, y - z * shear_.y, z * shear_.z};
    }
    const auto& [a, b, c] = corners.at;
    const Floats weights{b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
    const Bounds<float> sheared = Bounds<float>::around(corners.at);
    const float width = larger(sheared.magnitudes().x, sheared.magnitudes().y);
    const float doubt = 5 * (width + drift) * drift + 0x1p-120F;
    if (least(weights) < -doubt && greatest(weights) > doubt) return {Verdict::misses};
    if (least(weights) <= doubt && greatest(weights) >= -doubt) return {Verdict::unsure};

    const float inverse = 1 / (weights.x + weights.y + weights.z);
    const Floats shares = weights * inverse;
    const float error = 3 * doubt * std::fabs(inverse) * sheared.extent().z + 16 * drift;
    return {Verdict::crosses, dot(shares, {a.z, b.z, c.z}), error, shares.y, shares.z};
  }

  [[nodiscard]] VOXHOOD_HD Float3 point_of(const Pose& pose, std::uint32_t triangle,
                                           const Crossing& crossing) const {
    const Corners corners = pose.seen_from(base_, triangle);
    const auto& [a, b, c] = corners.at;
    return base_.moved_by(a + (b - a) * crossing.u + (c - a) * crossing.v);
  }

 private:
  SplitPoint base_;
  int axis_;
  float noise_;
  Floats shear_;
};

}  // namespace voxhood::detail::triangles
