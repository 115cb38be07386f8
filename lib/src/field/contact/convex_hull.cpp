// Adds the farthest point to a hull until none is left outside (Barber et al. 1996). The points are snapped
// to integers, so that the tests are exact however many lie in one plane.
#include "voxhood/convex_hull.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "exec/buffers.hpp"
#include "grid/location_input.hpp"
#include "voxhood/detail/moved_from.hpp"

namespace voxhood {
namespace {

using detail::Doubles;
using detail::Floats;
using Lattice = detail::Triple<std::int64_t>;

/// Along the points' longest side. Six times the volume of a tetrahedron then fits in 63 bits.
constexpr double kLatticeSteps = 1 << 20;

/// Adds corners until it has too many.
class HullBuilder {
 public:
  struct Face {
    std::array<std::size_t, 3> corners;
    Lattice normal;
  };

  explicit HullBuilder(std::vector<Lattice> points) : points_(std::move(points)) {
    start();
    // A corner that was added may end up inside, but few do.
    for (std::size_t added = 4; add_farthest(); ++added) {
      if (added > std::size_t{4} * kMaxHullCorners) break;
    }
    // A triangulated sphere has twice as many faces as corners, less four.
    if (faces_.size() / 2 + 2 > kMaxHullCorners || add_farthest()) {
      throw Error("the hull has more than " + std::to_string(kMaxHullCorners) +
                  " corners; give it fewer points");
    }
  }

  [[nodiscard]] const std::vector<Face>& faces() const { return faces_; }
  [[nodiscard]] const Lattice& point(std::size_t number) const { return points_[number]; }

 private:
  [[nodiscard]] Face face_of(std::size_t a, std::size_t b, std::size_t c) const {
    return {{a, b, c}, cross(points_[b] - points_[a], points_[c] - points_[a])};
  }

  [[nodiscard]] std::int64_t height_over(const Face& face, const Lattice& point) const {
    return dot(face.normal, point - points_[face.corners[0]]);
  }

  /// Of points that tie, the one that is farthest from the lattice's origin is a corner.
  template <class Measure>
  [[nodiscard]] std::size_t greatest(Measure measure) const {
    const auto rank = [&](const Lattice& point) { return std::pair(measure(point), dot(point, point)); };
    return static_cast<std::size_t>(std::ranges::max_element(points_, {}, rank) - points_.begin());
  }

  void start() {
    const std::size_t a = greatest([](const Lattice& point) { return point.x; });
    std::size_t b =
        greatest([&](const Lattice& point) { return dot(point - points_[a], point - points_[a]); });
    std::size_t c = greatest([&](const Lattice& point) {
      return Doubles::of(cross(points_[b] - points_[a], point - points_[a])).length();
    });
    const Face base = face_of(a, b, c);
    const std::size_t top =
        greatest([&](const Lattice& point) { return std::abs(height_over(base, point)); });
    const std::int64_t height = height_over(base, points_[top]);
    // Snapping lifts the points of a slanted plane by up to a step.
    if (static_cast<double>(std::abs(height)) <= 4 * Doubles::of(base.normal).length()) {
      throw Error("the points of a convex hull lie in one plane; use triangles, or give it a thickness");
    }
    if (height > 0) std::swap(b, c);
    faces_ = {face_of(a, b, c), face_of(b, a, top), face_of(c, b, top), face_of(a, c, top)};
  }

  /// False if no point lies outside. The faces before `settled_` have none above them.
  bool add_farthest() {
    for (; settled_ < faces_.size(); ++settled_) {
      const Face& face = faces_[settled_];
      const std::size_t top = greatest([&](const Lattice& point) { return height_over(face, point); });
      if (height_over(face, points_[top]) <= 0) continue;
      add(top);
      return true;
    }
    return false;
  }

  void add(std::size_t top) {
    std::set<std::pair<std::size_t, std::size_t>> horizon;
    std::erase_if(faces_, [&](const Face& face) {
      if (height_over(face, points_[top]) <= 0) return false;
      for (std::size_t edge = 0; edge < 3; ++edge) {
        const std::size_t from = face.corners[edge];
        const std::size_t to = face.corners[(edge + 1) % 3];
        if (horizon.erase({to, from}) == 0) horizon.emplace(from, to);
      }
      return true;
    });
    for (const auto& [from, to] : horizon) faces_.push_back(face_of(from, to, top));
  }

  std::vector<Lattice> points_;
  std::vector<Face> faces_;
  std::size_t settled_ = 0;
};

std::vector<Doubles> hull_points_in(PointSpan span) {
  if (span.size() < 4) {
    throw Error("a convex hull needs at least 4 points, but has " + std::to_string(span.size()));
  }
  const detail::Locations locations = detail::locations_of({}, span);
  detail::Context(detail::place_for(Backend::cpu), nullptr)
      .check_copyable(locations.array.first, "the array of points");
  std::vector<Doubles> points;
  locations.with_scalar([&]<class Scalar>(Scalar /*type*/) {
    for (std::size_t index = 0; index < span.size(); ++index) {
      if (points.emplace_back(Doubles::of(locations.position<Scalar>(index))).manhattan_length() < 1e30) {
        continue;
      }
      throw Error("point " + std::to_string(index) + " of the convex hull is not finite, or is past 1e30");
    }
  });
  return points;
}

}  // namespace

ConvexHull::ConvexHull(PointSpan points, MemoryResource& memory, Stream stream) {
  const std::vector<Doubles> given = hull_points_in(points);
  const auto along = [](int axis) { return [axis](const Doubles& point) { return point[axis]; }; };
  const auto low = Doubles::from([&](int axis) { return std::ranges::min(given, {}, along(axis))[axis]; });
  const Doubles size =
      Doubles::from([&](int axis) { return std::ranges::max(given, {}, along(axis))[axis]; }) - low;
  const double step = std::max({size.x, size.y, size.z, 1e-30}) / kLatticeSteps;
  std::vector<Lattice> snapped(given.size());
  std::ranges::transform(given, snapped.begin(), [&](const Doubles& point) {
    return Lattice::from([&](int axis) { return std::llround((point[axis] - low[axis]) / step); });
  });
  const HullBuilder hull(std::move(snapped));

  // Corners keep the order of the points, and so do the features of their contacts.
  std::map<std::size_t, std::uint8_t> places;
  for (const HullBuilder::Face& face : hull.faces()) {
    for (const std::size_t corner : face.corners) places[corner] = 0;
  }
  Doubles center{};
  for (const auto& [corner, place] : places) center = center + Doubles::of(hull.point(corner));
  center = center * (1 / static_cast<double>(places.size()));

  std::vector<Floats> corners;
  for (auto& [corner, place] : places) {
    place = static_cast<std::uint8_t>(corners.size());
    const Floats own = corners.emplace_back(Floats::of((Doubles::of(hull.point(corner)) - center) * step));
    view_.half_size =
        Floats::from([&](int axis) { return std::max(view_.half_size[axis], std::abs(own[axis])); });
  }
  std::vector<detail::HullFace> faces;
  for (const auto& [ends, normal] : hull.faces()) {
    const Doubles unit = Doubles::of(normal).unit();
    faces.push_back({Floats::of(unit),
                     static_cast<float>(dot(unit, Doubles::of(hull.point(ends[0])) - center) * step),
                     {places[ends[0]], places[ends[1]], places[ends[2]]}});
  }

  corners_ = Buffer<Floats>(corners, memory, stream);
  faces_ = Buffer<detail::HullFace>(faces, memory, stream);
  view_ = {corners_.data(),
           faces_.data(),
           static_cast<std::uint32_t>(corners.size()),
           static_cast<std::uint32_t>(faces.size()),
           low + center * step,
           view_.half_size,
           memory.backend() == Backend::cpu};
}

PlacedHull ConvexHull::placed(Double3 position, Rotation rotation) const& {
  if (corners_.size() == 0) detail::refuse_moved_from("the convex hull");
  return {view_, position, rotation};
}

}  // namespace voxhood
