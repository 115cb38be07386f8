#include "common/probes.hpp"

#include <algorithm>
#include <cmath>

namespace voxhood::test {
namespace {

using Point = glm::dvec3;

// All for a size of 1.
constexpr double kRoundRadius = 0.4;
constexpr double kCapsuleCore = 1 - kRoundRadius;
constexpr Point kBoxHalfSize{0.7, 1, 0.4};
constexpr std::array<Point, 3> kTriangleCorners{{{0, 1, 0}, {-0.7, -0.5, 0}, {0.5, -0.6, 0}}};

/// The hull is an octahedron with these corners on the axes.
constexpr Point kHullHigh{0.7, 1, 0.5};
constexpr Point kHullLow{-0.4, -0.8, -0.6};

std::array<Point, 3> hull_face(int octant) {
  std::array<Point, 3> corners{};
  for (int axis = 0; axis < 3; ++axis) {
    corners.at(static_cast<std::size_t>(axis))[axis] =
        (octant >> axis & 1) != 0 ? kHullHigh[axis] : kHullLow[axis];
  }
  return corners;
}

std::vector<Double3> hull_points(double size) {
  std::vector<Double3> points;
  for (const int octant : {0, 7}) {
    for (const Point& corner : hull_face(octant)) points.emplace_back(corner * size);
  }
  return points;
}

double distance_to_hull(const Point& point) {
  double least = HUGE_VAL;
  for (int octant = 0; octant < 8; ++octant) {
    least = std::min(least, distance_to_triangle(point, hull_face(octant)));
  }
  const Point shares = glm::max(point / kHullHigh, point / kHullLow);
  return shares.x + shares.y + shares.z < 1 ? -least : least;
}

/// From how far a point lies past each pair of sides.
double distance_past(const Point& past) {
  return glm::length(glm::max(past, 0.0)) + std::min(std::max({past.x, past.y, past.z}), 0.0);
}

template <class Shape>
std::vector<Shape> shapes_at(std::span<const ProbePose> poses, auto shape_at) {
  std::vector<Shape> shapes;
  shapes.reserve(poses.size());
  for (const auto& [center, turn] : poses) {
    shapes.push_back(shape_at(center, turn, Rotation{turn.x, turn.y, turn.z, turn.w}));
  }
  return shapes;
}

/// Marsaglia's polar method. std::normal_distribution gives other numbers with each standard library.
glm::dvec2 normal_pair(std::mt19937& random) {
  std::uniform_real_distribution<double> within(-1, 1);
  while (true) {
    const glm::dvec2 point{within(random), within(random)};
    const double square = glm::dot(point, point);
    if (square > 0 && square <= 1) return point * std::sqrt(-2 * std::log(square) / square);
  }
}

}  // namespace

glm::dquat random_rotation(std::mt19937& random) {
  const glm::dvec2 first = normal_pair(random);
  const glm::dvec2 second = normal_pair(random);
  return glm::normalize(glm::dquat{first.y, first.x, second.y, second.x});
}

Probe::Probe(ProbeKind kind, double size, MemoryResource& memory)
    : kind_(kind), size_(size), hull_(hull_points(kind == ProbeKind::hull ? size : 1), memory) {}

std::string_view Probe::name() const {
  constexpr std::array<std::string_view, kProbeKinds.size()> kNames{
      "points", "spheres", "capsules", "boxes", "cylinders", "hulls", "triangles"};
  return kNames.at(static_cast<std::size_t>(kind_));
}

Probe::Shapes Probe::placed(std::span<const ProbePose> poses) const {
  using Turn = glm::dquat;
  switch (kind_) {
    case ProbeKind::point:
      return shapes_at<Double3>(poses, [](Point center, Turn, Rotation) { return center; });
    case ProbeKind::sphere:
      return shapes_at<Sphere>(poses, [&](Point center, Turn, Rotation) { return Sphere{center, size_}; });
    case ProbeKind::capsule:
      return shapes_at<Capsule>(poses, [&](Point center, Turn turn, Rotation) {
        const Point half = turn * Point(0, kCapsuleCore * size_, 0);
        return Capsule{center - half, center + half, kRoundRadius * size_};
      });
    case ProbeKind::box:
      return shapes_at<OrientedBox>(poses, [&](Point center, Turn, Rotation rotation) {
        return OrientedBox{center, kBoxHalfSize * size_, rotation};
      });
    case ProbeKind::cylinder:
      return shapes_at<Cylinder>(poses, [&](Point center, Turn, Rotation rotation) {
        return Cylinder{center, kRoundRadius * size_, size_, rotation};
      });
    case ProbeKind::hull:
      return shapes_at<PlacedHull>(
          poses, [&](Point center, Turn, Rotation rotation) { return hull_.placed(center, rotation); });
    default:
      return shapes_at<Triangle>(poses, [&](Point center, Turn turn, Rotation) {
        const auto corner = [&](std::size_t number) {
          return center + turn * kTriangleCorners.at(number) * size_;
        };
        return Triangle{corner(0), corner(1), corner(2)};
      });
  }
}

double Probe::distance_to(const ProbePose& pose, const Point& point) const {
  const Point own = glm::conjugate(pose.rotation) * (point - pose.center) / size_;
  switch (kind_) {
    case ProbeKind::point:
      return size_ * glm::length(own);
    case ProbeKind::sphere:
      return size_ * (glm::length(own) - 1);
    case ProbeKind::capsule:
      return size_ *
             (glm::distance(own, Point(0, std::clamp(own.y, -kCapsuleCore, kCapsuleCore), 0)) - kRoundRadius);
    case ProbeKind::box:
      return size_ * distance_past(glm::abs(own) - kBoxHalfSize);
    case ProbeKind::cylinder:
      return size_ * distance_past({std::hypot(own.x, own.z) - kRoundRadius, std::abs(own.y) - 1, -1});
    case ProbeKind::hull:
      return size_ * distance_to_hull(own);
    default:
      return size_ * distance_to_triangle(own, kTriangleCorners);
  }
}

double Probe::reach_along(const ProbePose& pose, const Point& direction) const {
  const Point own = glm::conjugate(pose.rotation) * direction * size_;
  const Point to_hull_corners = glm::max(own * kHullHigh, own * kHullLow);
  switch (kind_) {
    case ProbeKind::point:
      return 0;
    case ProbeKind::sphere:
      return size_;
    case ProbeKind::capsule:
      return kCapsuleCore * std::abs(own.y) + kRoundRadius * size_;
    case ProbeKind::box:
      return glm::dot(glm::abs(own), kBoxHalfSize);
    case ProbeKind::cylinder:
      return std::abs(own.y) + kRoundRadius * std::hypot(own.x, own.z);
    case ProbeKind::hull:
      return std::max({to_hull_corners.x, to_hull_corners.y, to_hull_corners.z});
    default:
      return std::max({glm::dot(own, kTriangleCorners[0]), glm::dot(own, kTriangleCorners[1]),
                       glm::dot(own, kTriangleCorners[2])});
  }
}

FieldShapeSpan span_of(const Probe::Shapes& shapes) {
  return std::visit([](const auto& typed) -> FieldShapeSpan { return typed; }, shapes);
}

double distance_to_triangle(const Point& point, const std::array<Point, 3>& corners) {
  const Point normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  bool is_over = glm::length(normal) > 1e-9;
  double least = HUGE_VAL;
  for (std::size_t from = 0; from < 3; ++from) {
    const Point edge = corners[(from + 1) % 3] - corners[from];
    const Point away = point - corners[from];
    const double share = std::clamp(glm::dot(away, edge) / std::max(glm::dot(edge, edge), 1e-300), 0.0, 1.0);
    least = std::min(least, glm::length(away - share * edge));
    is_over = is_over && glm::dot(glm::cross(edge, away), normal) >= 0;
  }
  return is_over ? std::min(least, std::abs(glm::dot(point - corners[0], glm::normalize(normal)))) : least;
}

}  // namespace voxhood::test
